#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source ./live.sh

ftrace_stack() {
	local tracing=/sys/kernel/tracing
	local event=$tracing/events/syscalls/sys_enter_getppid
	[[ -e $tracing/trace ]] || busybox mount -t tracefs none "$tracing" || return
	echo 'comm == "traced"' >"$event/filter" && echo 1 >"$tracing/options/userstacktrace" &&
		echo 1 >"$event/enable" && ./traced >expected || return
	echo 0 >"$event/enable"
	# The first entry is the address of the system call.
	diff expected <(sed -n 's/^ => *<\([0-9a-f]*\)>$/\1/p' "$tracing/trace" | sed -n 2,4p)
}

# The second marker then takes the place of a frame.
with_one_context() {
	local limit=/proc/sys/kernel/perf_event_max_contexts_per_stack before status
	before=$(<"$limit")
	echo 1 >"$limit" || return
	/opt/selftests/perf_events/callchain/ppc64_test >log
	status=$?
	echo "$before" >"$limit"
	((status == 0)) && grep '^ok [0-9]* chain.framed' log
}

ktap_print_header
check "transactional memory is configured in" \
	grep -x CONFIG_PPC_TRANSACTIONAL_MEM=y <(zcat /proc/config.gz)
live_tests
single_chains
check "ftrace's user stack trace" ftrace_stack
check "a limit of one context" with_one_context
ktap_done
