#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

scan_mode=/proc/sys/kernel/unwind_user_scan
echo 2 >/proc/sys/kernel/perf_event_paranoid

# Each run gets copies that no sample has met. They are made first, so as to be a few seconds old,
# and written out, since that too would delay the task.
mkdir {chain,lbr}-{0,50,312}
tee {chain,lbr}-{0,50,312}/{1..20}.so <deep.so >/dev/null
sync
sleep 3

ktap_print_header
for reader in chain lbr; do
	check "$reader: one event, in a recursion" ./wake "$reader" 1 0
	# The clocks fire together, each just after the last, and evenly over their period.
	for gap in 0 50 312; do
		events="$reader: 32 events, $gap us apart"
		check "$events, in a recursion" ./wake "$reader" 32 "$gap"
		check "$events, in new code" ./wake "$reader" 32 "$gap" "./$reader-$gap"/*.so
	done
done
check "32 events at each page fault, in a recursion" ./wake faults 32 0
if [[ -e $scan_mode ]]; then
	echo 0 >"$scan_mode"
	check "chain: 32 events, 0 us apart, in a recursion, in mode 0" ./wake chain 32 0
fi
ktap_done
