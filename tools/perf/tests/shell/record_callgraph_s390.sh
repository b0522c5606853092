#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record call graphs on s390 (exclusive)

if [ "$(uname -m)" != s390x ]; then
	echo "Skip: not s390"
	exit 2
fi

dir=$(mktemp -d /tmp/__perf_test.callgraph_s390.XXXXX)
trap 'rm -rf "$dir"' EXIT
err=0

fail() {
	echo "Fail: $*"
	cat "$dir/log"
	err=1
}

record() {
	perf record -B -N --no-bpf-event -o "$dir/data" "$@" -- true >"$dir/log" 2>&1
}

# refused CAUSE OPTION...: perf fails, names CAUSE, and suggests only what works
refused() {
	local cause=$1

	shift
	echo "Refusal of $*"
	record "$@" && fail "accepted"
	grep -q "$cause" "$dir/log" || fail "'$cause' is not given as the cause"
	grep -q "doesn't support sampling" "$dir/log" && fail "a false cause is given"
	grep -o "'perf record [^']*'" "$dir/log" >>"$dir/advice" || fail "no command is suggested"
}

# accepted OPTION...: perf succeeds, and has nothing to add to its summary
accepted() {
	echo "Silent acceptance of $*"
	record "$@" || fail "refused"
	grep -qiE 'call ?chain|clock' "$dir/log" && fail "needless message"
}

test_default_event() {
	local attr

	echo "-g with no event"
	record -g || fail "refused"
	[ "$(grep -c 'Sampling with [a-z]*-clock' "$dir/log")" = 1 ] || fail "not told once"
	attr=$(perf evlist -v -i "$dir/data" | grep '^[^ ]*-clock')
	[[ $attr == *CALLCHAIN* ]] || fail "no call chains from the clock: $attr"

	if [ "$(cat /proc/sys/kernel/unwind_user_scan 2>/dev/null)" = 2 ]; then
		[[ $attr != *STACK_USER* && $attr != *exclude_callchain_user* ]] ||
			fail "the kernel's exact stacks are not used: $attr"
	else
		[[ $attr == *STACK_USER* ]] || fail "dwarf is not used: $attr"
	fi
}

test_sampler() {
	local options

	refused "no user call chains" -e cycles --call-graph fp
	refused "no user call chains" -e cycles --call-graph dwarf
	refused "no registers" -e cycles --intr-regs
	if [ -e /sys/bus/event_source/devices/cpum_sf/events/SF_CYCLES_BASIC_DIAG ]; then
		refused "Diagnostic sampling" -e rbd000 -g --kernel-callchains
	fi

	if ! record -e cycles --call-graph fp --kernel-callchains; then
		grep -q "refuses even kernel call chains" "$dir/log" || fail "no cause is given"
		echo "Not following the advice: this kernel has no call chains for cpum_sf"
		return
	fi
	sort -u "$dir/advice" | tr -d "'" >"$dir/commands"
	while read -r -a options; do
		accepted "${options[@]:2}"
	done <"$dir/commands"
}

test_default_event
if [ -d /sys/bus/event_source/devices/cpum_sf ]; then
	test_sampler
else
	# With no sampler, cycles falls back to the clock.
	accepted -e cycles -g
fi
exit $err
