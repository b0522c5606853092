# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=/dev/null
source "$KTAP_HELPERS"
PATH=/opt/perf/bin:$PATH

# How many of the test's three requests each PMU refuses. s390's sampler has no branch stack.
# POWER10's has -b, but no returns or call stacks.
declare -A refusals=([cpum_sf]=3 [cpu]=2)
refused=
for pmu in "${!refusals[@]}"; do
	[[ ! -d /sys/bus/event_source/devices/$pmu ]] || refused=${refusals[$pmu]}
done

fallback_test() {
	/opt/perf/libexec/perf-core/tests/shell/record_branch_fallback.sh | tee log
}

fails_without_software_branches() {
	echo 0 >/proc/sys/kernel/perf_sw_branch_depth || return
	perf record -B -N -j any_ret -o /dev/null true >log 2>&1 && return 1
	grep "doesn't support branch stack" log && ! grep clock log
}

check "there is a hardware PMU" test -n "$refused"
check "perf's test of the fallback" fallback_test
check "the clock took just the requests that the PMU refuses" grep "^$refused of 3 " log
check "with software branches off, the PMU's refusal stands" fails_without_software_branches
ktap_done
