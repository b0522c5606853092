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

check test_brstack.sh run
check "the user part ran" grep -F 'user branch stack sampling [Passed]' log
check "all 7 filters ran" test "$(grep -cF 'filtering [Passed]' log)" = 7
ktap_done
