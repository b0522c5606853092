# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab
# What the software branch stack costs: in instructions under --icount, or else in time.

tier=bench
options=(--icount)

prepare() {
	local from=$TOP/scripts/suites/branches/branch-bench tests=$TOP/selftests/perf_events
	local -A assembly=([s390x]=workload_s390.S [ppc64le]=workload_ppc64.S)
	"$CC" -O2 -Wall -Wextra -Werror -D_GNU_SOURCE ${icount:+-DNS_PER_INSN=8} -I"$tests/lib" \
		-I"$tests/branch_stack" -o "$1/cost" "$from/cost.c" "$tests/lib/sampler.c" \
		"$tests"/branch_stack/{branches.c,"${assembly[$arch]}"}
	cp "$from/run.sh" "$1"
}
