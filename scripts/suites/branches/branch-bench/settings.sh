# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154 # shared with the lab
# What the software branch stack costs, in guest instructions.
arches=(host)
tier=bench

compile() {
	local tests=$TOP/selftests/perf_events
	need_compiler
	"${cross}gcc" -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -I"$tests/lib" -I"$tests/branch_stack" \
		-o "$1/cost-$arch" "$SUITE/cost.c" "$tests"/{lib/sampler.c,branch_stack/branches.c} \
		"$tests/branch_stack/workload_$2.S"
	build_all
	flavour=stock build_all
}

prepare() {
	(arch=s390x && load_arch && compile "$1" s390)
	(arch=ppc64le && load_arch && compile "$1" ppc64)
}
