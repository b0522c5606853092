# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What a suite's run.sh sources: kselftest's KTAP helpers, and a few on top of them.

# shellcheck source=/dev/null # the lab puts the kernel's file here
source "${BASH_SOURCE[0]%/*}/ktap_helpers.sh"
set -o pipefail

ktap_verdict() {
	# The kernel's helpers leave the name unquoted.
	local -
	set -f
	if (($1)); then ktap_test_fail "$2"; else ktap_test_pass "$2"; fi
}

# check NAME CMD...: one test, which passes if CMD does. CMD's output becomes diagnostics.
check() {
	local name=$1
	shift
	"$@" 2>&1 | awk '{ print "# " $0 }'
	ktap_verdict "${PIPESTATUS[0]}" "$name"
}

# subtest NAME CMD...: nest the KTAP that CMD prints, so that each of its results counts
subtest() {
	local name=$1
	shift
	printf '  %s\n' "KTAP version 1" "# Subtest: $name"
	"$@" 2>&1 | sed -E '0,/^K?TAP version [0-9]+$/{//d}; s/^/  /'
	ktap_verdict "${PIPESTATUS[0]}" "$name"
}

run_kselftest() {
	# The runner also appends to /dev/stdout, which is the same file at another position.
	rm -f /tmp/kselftest.log
	/opt/selftests/run_kselftest.sh -t "$1" >>/tmp/kselftest.log 2>&1
	sed -n 's/^# //p' /tmp/kselftest.log
	grep -q '^ok 1 ' /tmp/kselftest.log
}

# kselftests COLLECTION [CMD]: run an installed collection with the kernel's own runner.
# CMD is called in place of run_kselftest.
kselftests() {
	local test found=1
	while read -r test; do
		subtest "${test#*:}" "${2:-run_kselftest}" "$test"
		found=0
	done < <(grep "^$1:" /opt/selftests/kselftest-list.txt)
	((found == 0)) || ktap_test_fail "$1 is installed"
}

ktap_done() {
	ktap_set_plan $((KTAP_TESTNO - 1))
	ktap_finished
}
