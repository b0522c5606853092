# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/accuracy.sh
# Asking for branches moves no time from one function to another.
source "$SUITE/../accuracy.sh"

prepare() {
	choose_cases "$1" cpu shape float sys atomic fault phases threads pingpong sqlite3
	compile "$1/modes" -pthread -fno-optimize-sibling-calls "$TOP/scripts/workloads/modes.c"
	cp "$TOP/scripts/workloads/queries.sql" "$1"
	echo $((8 >> ${icount_shift:-3})) >"$1/speed"
}
