# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/accuracy.sh
# One event's branch stacks change nothing of what another event records.
source "$SUITE/../accuracy.sh"

prepare() {
	local lib=$TOP/selftests/perf_events/lib
	choose_cases "$1" system user group refused
	compile "$1/modes" -pthread "$TOP/scripts/workloads/modes.c"
	compile "$1/events" -I"$lib" "$SUITE/events.c" "$lib/sampler.c"
}
