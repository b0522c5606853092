#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

scan_mode=/proc/sys/kernel/unwind_user_scan
echo 2 >/proc/sys/kernel/perf_event_paranoid

# Each run gets copies that no sample has met. They are made first, so as to be a few seconds old.
mkdir {chain,lbr}-{0,50,312}
tee {chain,lbr}-{0,50,312}/{1..20}.so <deep.so >/dev/null
sleep 3

# each_way WHERE [new]: the clocks fire together, one just after another, and evenly spread
each_way() {
	local reader gap
	for reader in chain lbr; do
		for gap in 0 50 312; do
			check "$reader: 32 events, $gap us apart, in $1" \
				./wake "$reader" 32 "$gap" ${2:+"./$reader-$gap"/*.so}
		done
	done
}

ktap_print_header
for reader in chain lbr; do
	check "$reader: one event, in a recursion" ./wake "$reader" 1 0
done
each_way "a recursion"
check "32 events at each page fault, in a recursion" ./wake faults 32 0
if [[ -e $scan_mode ]]; then
	default=$(<"$scan_mode")
	echo 0 >"$scan_mode"
	check "chain: 32 events, 0 us apart, in a recursion, in mode 0" ./wake chain 32 0
	echo "$default" >"$scan_mode"
fi
# These come last. When timers fire back to back, 7.3 pauses them for as long as the longest such
# interrupt since boot.
each_way "new code" new
ktap_done
