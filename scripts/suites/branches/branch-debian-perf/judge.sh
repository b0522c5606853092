# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

judge=(stackcheck check --sysroot "$SYSROOT" --min-branches 500 --top 2)

# The program computed the right sum, and the entries are true.
recorded() {
	cat "$OUT/$1.log"
	grep -qx "sum|$((8000 * 8001 / 2))" "$OUT/$1.log" && grep -qx 'status 0' "$OUT/$1.log" &&
		"${judge[@]}" --examples 2 "$OUT/$1.data"
}

reported() {
	grep -m 1 'VdbeExec.*VdbeExec' "$OUT/report.log" && grep -qx 'status 0' "$OUT/report.log"
}

refused() {
	cat "$OUT/$1.log"
	grep -qi 'support' "$OUT/$1.log" && ! grep -qx -e 'status 0' -e 'sum|.*' "$OUT/$1.log"
}

# caught WHY SED-SCRIPT: stackcheck calls the recording wrong after that edit of its samples
caught() {
	perf script -i "$OUT/types.data" --header --show-mmap-events -F pid,ip,brstack |
		sed -E "$2" >damaged || return
	"${judge[@]}" damaged >verdict
	(($? == 1)) && grep -m 1 -F "$1" verdict
}

check "the guest has no PMU" grep -F '<not supported>' "$OUT/cycles"
check "perf record -b" recorded plain
check "perf report shows the branches" reported
check "-j any,save_type" recorded types
check "-j any_call,save_type" recorded calls
check "history placement" recorded history
check "call-stack mode is refused" refused stack
check "a dropped entry would be caught" caught "no straight-line code" 's| +0x[^ ]*/0x[^ ]*||2'
check "a changed type would be caught" caught "the type is not" 's|/COND\b|/UNCOND|'
ktap_done
