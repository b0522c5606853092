# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The kernel's user stacks against libdw's. Counting instructions lets a sample fall on any of
# them; otherwise QEMU interrupts only at the target of a branch.

arches=(ppc64le)
options=(--with "selftests,stackcheck" --icount --cpus 1)

prepare() {
	# shellcheck source=scripts/suites/stacks/ppc-callchain/build.sh
	source "$TOP/scripts/suites/stacks/ppc-callchain/build.sh"
	build_workload "$1/workload"
	"$CC" -O2 -o "$1/traced" "$SUITE/traced.c"
}
