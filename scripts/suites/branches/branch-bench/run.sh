# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# measure NAME WHAT: like check, but a cost that this machine does not let us measure is a skip
measure() {
	local output status
	output=$(./cost "$2" 2>&1)
	status=$?
	if ((status == KSFT_SKIP)); then
		__ktap_test ok "$1" "SKIP $output"
		KTAP_CNT_SKIP=$((KTAP_CNT_SKIP + 1))
	else
		awk '{ print "# " $0 }' <<<"$output"
		ktap_verdict $status "$1"
	fi
}

measure "a system call, with no event open" call
measure "a context switch, with no event open" switch
measure "ptrace" step
measure "the software branch stack" branches
ktap_done
