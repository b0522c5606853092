#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record falls back to the clock for branch stacks (exclusive)

dir=$(mktemp -d /tmp/__perf_test.branch_fallback.XXXXX)
trap 'rm -rf "$dir"' EXIT
err=0
fallbacks=0

fail() {
	echo "Fail: $*"
	cat "$dir/log"
	err=1
}

record() {
	perf record -B -N --no-bpf-event -c 2000000 -o "$dir/data" "$@" >"$dir/log" 2>&1
}

recorded_event() {
	perf evlist -i "$dir/data" 2>/dev/null | grep -v dummy
}

# How often perf said that it chose the clock
notices() {
	grep -c 'Sampling with [a-z]*-clock' "$dir/log"
}

expect_clock() {
	[[ $(recorded_event) == *-clock* ]] || fail "the event is not the clock"
	[ "$(notices)" = 1 ] || fail "not told once"
}

# What may happen with no event named follows from what happens to cycles by name.
test_request() {
	local hardware=no

	echo "Request: $*"
	if ! record -e cycles "$@" -- true; then
		grep -q "Try '-e cpu-clock'" "$dir/log" || fail "the clock is not suggested"
		[ "$(notices)" = 0 ] || fail "a named event was replaced"
	elif [[ $(recorded_event) == *cycles* ]]; then
		hardware=yes
	else
		# There is no PMU at all, and cycles has always meant the clock here.
		expect_clock
	fi

	record "$@" -- perf test -w brstack || fail "refused with no event named"
	if [ $hardware = yes ]; then
		[[ $(recorded_event) == *cycles* ]] || fail "working hardware was passed over"
		[ "$(notices)" = 0 ] || fail "needless notice"
		return
	fi

	fallbacks=$((fallbacks + 1))
	# s390 starts from the clock for any call graph, so there is no fallback to report.
	if [[ $(uname -m) == s390x && $1 == --call-graph ]]; then
		[[ $(recorded_event) == *-clock* ]] || fail "the event is not the clock"
	else
		expect_clock
	fi
	perf script -i "$dir/data" -F brstack 2>/dev/null | grep -q '0x.*/0x' ||
		fail "no branches were recorded"
}

test_kernel_branches() {
	echo "Request: kernel branches, which the clock does not have"
	if record -j any_ret,k -- true; then
		[[ $(recorded_event) == *cycles* ]] || fail "the event is not cycles"
	fi
	[ "$(notices)" = 0 ] || fail "a fallback was announced"
	grep -q "Try '-e cpu-clock'" "$dir/log" && fail "the clock is suggested"
}

if ! record -e task-clock:u -b -- true; then
	echo "Skip: the software clock has no branch stacks"
	exit 2
fi

test_request -b
test_request -j any_ret,u
test_request --call-graph lbr
test_kernel_branches
echo "$fallbacks of 3 requests needed the clock"
exit $err
