# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/stackcheck.sh disable=SC2034,SC2154
# Debian's unmodified perf 6.1 records and reports branches on x86-64 and arm64, with no PMU.
source "$SUITE/../stackcheck.sh"
arches=("${LOOK_AHEAD_ARCHES[@]}")
tier=check
options=(--icount)

prepare() {
	provide_stackcheck "$1"
}
