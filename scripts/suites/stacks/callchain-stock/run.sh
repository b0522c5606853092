# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# gives VERDICT PROGRAM CASE
gives() {
	"/opt/selftests/perf_events/callchain/$2" -r "$3" >log 2>&1
	grep -E "^$1 1 $3$" log
}

if [[ $(uname -m) == s390x ]]; then
	check "plain calls pass" gives ok calls_test calls.system_depth_limit
else
	check "a stale link register fails" gives "not ok" ppc64_test chain.framed
	check "so does one in the kernel" \
		gives "not ok" ppc64_kernel_test kernel.interrupted_function_has_its_caller
fi
for variant in plain rt rt_nested higher_stack; do
	check "signals.$variant fails" gives "not ok" signals_test "signals.$variant.interrupted_code"
done
for variant in self_loop long_loop; do
	check "bad_stack.$variant fails" gives "not ok" bad_stack_test "bad_stack.$variant.stops_cleanly"
done
ktap_done
