# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

refused() {
	! perf record -e cpu-clock:u -b -o /dev/null true
}

call_stacks() {
	perf record -q -B -e cpu-clock:u --call-graph lbr -o perf.data -- \
		bash -c 'for ((i = 0; i < 20000; i++)); do :; done' &&
		perf script -i perf.data -F ip,sym >stacks && grep -m 1 -w execute_command stacks
}

dmesg >log
check "the self-test says so" grep 'software branch stack off' log
check "there is no sysctl to turn it on" test ! -e /proc/sys/kernel/perf_sw_branch_depth
check "a branch stack is refused" refused
check "the clock still samples" perf record -q -B -e cpu-clock:u -o /dev/null true
check "call-stack mode needs no traps" call_stacks
ktap_done
