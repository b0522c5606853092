# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=/dev/null
source "$KTAP_HELPERS"
PATH=/opt/perf/bin:$PATH

# The sampler refuses every branch stack. POWER10 has -b, but no returns or call stacks.
case $(uname -m) in
s390x) pmu=cpum_sf refused=3 ;;
*) pmu=cpu refused=2 ;;
esac

fallback_test() {
	/opt/perf/libexec/perf-core/tests/shell/record_branch_fallback.sh | tee log
}

fails_without_software_branches() {
	echo 0 >/proc/sys/kernel/perf_sw_branch_depth || return
	perf record -B -N -j any_ret -o /dev/null true >log 2>&1 && return 1
	grep "doesn't support branch stack" log && ! grep clock log
}

check "there is a hardware PMU" test -d "/sys/bus/event_source/devices/$pmu"
check "perf's test of the fallback" fallback_test
check "the clock took just the requests that the PMU refuses" grep "^$refused of 3 " log
check "with software branches off, the PMU's refusal stands" fails_without_software_branches
ktap_done
