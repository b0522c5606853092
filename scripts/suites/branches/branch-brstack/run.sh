# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# POWER10's PMU would take the default event, so there a wrapper names the clock.
PATH=/opt/perf/bin:$PATH
if [[ -d /sys/bus/event_source/devices/cpu ]]; then
	cat >perf <<-'EOF'
		#!/bin/bash
		[[ $1 == record ]] && set -- record -e cpu-clock "${@:2}"
		exec /opt/perf/bin/perf "$@"
	EOF
	chmod +x perf
	PATH=$PWD:$PATH
fi

run() {
	/opt/perf/libexec/perf-core/tests/shell/test_brstack.sh | tee log
}

# On arm64 the script also wants BRBE's records of exceptions, and never skips that part.
only_exceptions_fail() {
	run
	grep -F '[Failed' log | diff - <(echo 'Testing trap & eret branches [Failed]')
}

if [[ $(uname -m) == aarch64 ]]; then
	check "test_brstack.sh, but for its part on exceptions" only_exceptions_fail
else
	check test_brstack.sh run
fi
check "the user part ran" grep -F 'user branch stack sampling [Passed]' log
check "all 7 filters ran" test "$(grep -cF 'filtering [Passed]' log)" = 7
ktap_done
