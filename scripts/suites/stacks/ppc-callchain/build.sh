# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The workload of the ppc-callchain suites, for their prepare()

SOURCES=$TOP/scripts/suites/stacks/ppc-callchain

# build_workload FILE FLAG...
build_workload() {
	"$CC" --sysroot="$SYSROOT" -O2 -Wall -Werror -o "$@" "$SOURCES/workload.c"
}
