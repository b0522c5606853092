# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

in_scan_mode() {
	echo "$1" >"$scan"
	KTAP_TESTNO=1
	ktap_set_plan "$(grep -c ^perf_events/callchain: /opt/selftests/kselftest-list.txt)"
	kselftests perf_events/callchain
}

scan=/proc/sys/kernel/unwind_user_scan
if [[ -e $scan ]]; then
	for mode in 0 1 2; do
		subtest "unwind_user_scan=$mode" in_scan_mode "$mode"
	done
else
	kselftests perf_events/callchain
fi
ktap_done
