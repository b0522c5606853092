# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # the lab sets $arch
# The program of the stress suites, for their prepare()

# build_stress DIR
build_stress() {
	local here=$TOP/tools/stress tests=$TOP/selftests/perf_events
	local sources=("$here"/*.c "$here"/members/*.c
		"$tests"/{lib/sampler.c,branch_stack/branches.c,callchain/chain.c})
	# At one address in every process, and clear of the kernel's image on s390 in 6.1
	local flags=(-static "-Wl,-Ttext-segment=0x10000000")
	if [[ $arch == s390x ]]; then
		flags+=(-mbackchain)
		sources+=("$here"/members/s390x/*.c
			"$tests"/{branch_stack/workload_s390.S,unwind_scan/shapes.S,cpum_sf/workload.c})
	else
		sources+=("$tests/branch_stack/workload_ppc64.S")
	fi
	"$CC" -O1 -g -fno-optimize-sibling-calls -fno-stack-protector -D_GNU_SOURCE -pthread \
		-Wall -Wextra -Werror -Wno-unused-parameter -Wno-missing-field-initializers \
		-I"$here" -I"$tests" -I"$tests/lib" "${flags[@]}" -o "$1/stress" "${sources[@]}"
}
