# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/speed.sh disable=SC2034,SC2154 # shared with the lab
# What the software branch stack costs: in instructions under --icount, or else in time.

arches=("${ALL_ARCHES[@]}")
tier=bench
options=(--icount)
source "$SUITE/../speed.sh"

prepare() {
	local from=$TOP/scripts/suites/branches/branch-bench tests=$TOP/selftests/perf_events
	local assembly
	# shellcheck disable=SC2016 # make expands it
	assembly=$(make -s -C "$tests/branch_stack" -f ../lib/arch.mk ARCH="$KARCH" \
		CROSS_COMPILE="$cross" --eval 'name: ; @echo workload_$(TEST_ARCH).S' name)
	"$CC" -O2 -Wall -Wextra -Werror -D_GNU_SOURCE \
		${icount:+-DNS_PER_INSN=$((1 << ${icount_shift:-3}))} -I"$tests/lib" \
		-I"$tests/branch_stack" -o "$1/cost" "$from/cost.c" "$tests/lib/sampler.c" \
		"$tests"/branch_stack/{branches.c,"$assembly"}
	cp "$from/run.sh" "$1"
}
