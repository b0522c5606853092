# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # subtest calls the functions
source "$KTAP_HELPERS"

all_tests() {
	kselftests perf_events/callchain
	subtest forged_signal_test /opt/selftests/perf_events/callchain/forged_signal_test
}

in_scan_mode() {
	echo "$1" >"$scan"
	KTAP_TESTNO=1
	ktap_set_plan $(($(grep -c ^perf_events/callchain: /opt/selftests/kselftest-list.txt) + 1))
	all_tests
}

# Prints the installed programs that the runner would run although they are marked as disruptive.
listed_though_disruptive() {
	(cd /opt/selftests && ls perf_events/*/*.disruptive) |
		sed -E 's|/([^/]*)\.disruptive$|:\1|' | grep -Fxf - /opt/selftests/kselftest-list.txt
}

check "the runner leaves out the disruptive programs" test -z "$(listed_though_disruptive)" \
	-a -s /opt/selftests/perf_events/callchain/forged_signal_test.disruptive

scan=/proc/sys/kernel/unwind_user_scan
if [[ -e $scan ]]; then
	for mode in 0 1 2; do
		subtest "unwind_user_scan=$mode" in_scan_mode "$mode"
	done
else
	all_tests
fi
ktap_done
