# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The tests of the ppc-callchain suites. Those whose names start with "live" harm no kernel.

QUERY="with recursive c(x) as (select 1 union all select x + 1 from c
	where x < 2000 * ${WORK_SCALE:-1}) select sum(length(printf('%d', x))) from c"

# figure KEY: from the report
figure() {
	sed -n "s/^ *\"$1\": \([0-9.]*\),\{0,1\}$/\1/p" report
}

# judge FLOOR KEY CMD...: no stack is wrong, FLOOR% of all samples are exact, and at least 20 are
# of the kind KEY
judge() {
	local floor=$1 key=$2 name
	shift 2
	stackcheck run -F 4999 --stack-size 16384 --min-samples 300 --min-exact "$floor" \
		--max-wrong 0 --examples 2 --top 3 --json -o report -- "$@" >/dev/null ||
		{ cat report; return 1; }
	for name in taken exact_percent short wrong unjudged ending_in_zero "$key"; do
		echo -n "$name: $(figure "$name") "
	done
	(($(figure "$key") >= 20 && $(figure ending_in_zero) == 0))
}

# exact FLOOR NAME KEY MODE
exact() {
	check "none wrong, $1% exact: $2" judge "$1" "$3" ./workload "$4"
}

live_signal_tests() {
	exact 99 "a handler and its callees" in_a_signal_handler handler
	exact 99 "a handler with no frame" in_a_signal_handler leaf-handler
	exact 99 "nested handlers" in_a_signal_handler nested
	exact 99 "signal delivery and return" in_the_kernel trampoline
	exact 99 "the vDSO, interrupted by a handler that calls it" in_a_signal_handler timer
}

live_tests() {
	live_signal_tests
	exact 99 "prologues and epilogues" exact epilogues
	exact 99 "wrappers in scv" in_the_kernel scv
	exact 99 "clock_gettime()" in_the_vdso clock_gettime
	exact 99 "a system call from the vDSO" in_the_kernel cpu-clock
	exact 99 "the vDSO with no wrapper" in_the_vdso gettimeofday
	exact 99 "a vDSO function with no frame" in_the_vdso getcpu
	check "none wrong, 99% exact: Debian's sqlite3" judge 99 exact sqlite3 :memory: "$QUERY"
}

single_chains() {
	subtest ppc64_test /opt/selftests/perf_events/callchain/ppc64_test
	subtest forged_signal_test /opt/selftests/perf_events/callchain/forged_signal_test
}
