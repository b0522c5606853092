# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The tests of the ppc-callchain suites. Those whose names start with "live" harm no kernel.

QUERY="with recursive c(x) as (select 1 union all select x + 1 from c
	where x < 10000 * ${WORK_SCALE:-1}) select sum(length(printf('%d', x))) from c"

# judge FLOOR KEY CMD...: FLOOR% of all samples are exact, and at least 20 are of the kind KEY.
# explain.py fails on any wrong stack, and on any short one that is not a documented limit.
judge() {
	local floor=$1 key=$2 status
	shift 2
	rm -f report
	stackcheck run -F 1999 --stack-size 16384 --min-samples 500 --min-exact "$floor" \
		--max-wrong 0 --examples 20 --top 20 --json -o report -- "$@" >/dev/null
	status=$?
	python3 explain.py report "$key" && ((status == 0))
}

# exact FLOOR NAME KEY MODE
exact() {
	check "$1% exact: $2" judge "$1" "$3" ./workload "$4" long
}

live_signal_tests() {
	exact 90 "a handler and its callees" in_a_signal_handler handler
	exact 90 "a handler with no frame" in_a_signal_handler leaf-handler
	exact 90 "nested handlers" in_a_signal_handler nested
	exact 90 "signal delivery and return" in_the_kernel trampoline
	exact 90 "the vDSO, interrupted by a handler that calls it" in_a_signal_handler timer
}

live_tests() {
	live_signal_tests
	exact 99 "prologues and epilogues" exact epilogues
	exact 99 "wrappers in scv" in_the_kernel scv
	exact 99 "clock_gettime()" in_the_vdso clock_gettime
	exact 99 "a system call from the vDSO" in_the_kernel cpu-clock
	exact 99 "the vDSO with no wrapper" in_the_vdso gettimeofday
	exact 99 "a vDSO function with no frame" in_the_vdso getcpu
	check "99% exact: Debian's sqlite3" judge 99 exact sqlite3 :memory: "$QUERY"
}

single_chains() {
	subtest ppc64_test /opt/selftests/perf_events/callchain/ppc64_test
	subtest forged_signal_test /opt/selftests/perf_events/callchain/forged_signal_test
}
