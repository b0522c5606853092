# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The programs of the ppc-callchain suites, for their prepare()

SOURCES=$TOP/scripts/suites/stacks/ppc-callchain

# build_workload FILE FLAG...
build_workload() {
	"$CC" --sysroot="$SYSROOT" -O2 -Wall -Werror -o "$@" "$SOURCES/workload.c"
}

# build_kernel_tests DIR
build_kernel_tests() {
	local lib=$TOP/selftests/perf_events/lib tools
	tools=$(newest_tree)/tools
	build_workload "$1/workload"
	"$CC" --sysroot="$SYSROOT" -O2 -Wall -Werror -I"$lib" -I"$tools/testing/selftests" \
		-iquote "$tools" -idirafter "$tools/include" -o "$1/chains" \
		"$SOURCES/chains.c" "$SOURCES/bpf_stack.c" "$SOURCES/frames.S" "$lib/sampler.c"
	cp "$SOURCES/tests.sh" "$1"
}
