# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What runs both with and without transactional memory

# judge KEY CMD...: 99% of the stacks are exact, and at least 20 samples are of the kind KEY
# No unwinder can judge a sample taken while rt_sigreturn() is replacing the registers.
judge() {
	local key=$1 count rate status
	shift
	# A rate can beat with the workload's timer, and keep landing in a PLT stub, where DWARF has
	# no rules. Only that, status 2, earns another rate; wrong stacks fail at once.
	for rate in 4999 4703 4447 4211; do
		stackcheck run -F "$rate" --stack-size 16384 --min-samples 300 --min-exact 99 \
			--max-wrong 1 --max-unjudged 20 --examples 2 --top 3 --json -o report \
			-- "$@" >/dev/null
		status=$?
		((status == 2)) || break
	done
	((status == 0)) || { cat report; return 1; }
	grep -E '"((un)?judged|exact_percent|wrong|ending_in_zero)":' report | tr -d ' \n'
	count=$(sed -n "s/^ *\"$key\": \([0-9]*\),\{0,1\}$/\1/p" report)
	echo " $key: $count"
	((count >= 20)) && grep -qE '"ending_in_zero": 0,?$' report
}

# exact NAME KEY MODE
exact() {
	check "99% exact: $1" judge "$2" ./workload "$3"
}

signal_tests() {
	exact "a handler and its callees" in_a_signal_handler handler
	exact "a handler with no frame" in_a_signal_handler leaf-handler
	exact "nested handlers" in_a_signal_handler nested
	exact "signal delivery and return" in_the_kernel trampoline
	exact "the vDSO, interrupted by a handler that calls it" in_a_signal_handler timer
	subtest "single chains" ./chains
}
