#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf shows a software clock's branches as history only if they are (exclusive)

# shellcheck source-path=SCRIPTDIR source=lib/clock_branches.sh
. "$(dirname "$0")/lib/clock_branches.sh"

notices() {
	grep -c 'perf record --branch-history' "$dir/log"
}

report() {
	run report "$1" --stdio --branch-history --no-children --no-inline -s comm -g graph,0
}

# The frames that come from branches, and not from the call chain
branch_frames() {
	grep -v -e '^#' -e '(calltrace)' -e '^ *[0-9.]*% ' "$dir/out" | grep -c '[[:alnum:]]'
}

# The samples whose instructions go on after their newest branch
last_blocks() {
	awk '/^ / { n += open; open = 0 } /^\t/ { open = !/#$/ } END { print n + open }' "$dir/out"
}

test_default() {
	echo "Branches that were recorded near the sample"
	record near -e task-clock:u -b -g || fail "perf record -b -g"

	report near
	[ "$(notices)" = 1 ] || fail "perf report does not say once how to record"
	grep -q '(calltrace)' "$dir/out" || fail "the call chains are missing"
	[ "$(branch_frames)" = 0 ] || fail "perf report shows them as history"

	run script near -G -F ip,brstackinsn
	[ "$(notices)" = 1 ] || fail "perf script does not say once how to record"
	grep -q '#$' "$dir/out" || fail "the branches are missing"
	[ "$(last_blocks)" = 0 ] || fail "brstackinsn goes on to the sample"

	run report near --stdio -s comm
	[ "$(notices)" = 0 ] || fail "needless notice where branches are only counted"
}

test_history() {
	echo "perf record --branch-history"
	record history -e task-clock:u --branch-history || fail "perf record --branch-history"
	run evlist history -v
	grep -q 'CALLCHAIN.*BRANCH_STACK.*branch_sample_type: ANY' "$dir/out" || fail "not -b -g"

	run script history -G -F ip,brstackinsn
	[ "$(notices)" = 0 ] || fail "needless notice from perf script"
	[ "$(last_blocks)" != 0 ] || fail "brstackinsn does not go on to the sample"

	report history
	[ "$(notices)" = 0 ] || fail "needless notice from perf report"
	[ "$(branch_frames)" != 0 ] || fail "perf report shows no history"
}

test_no_event() {
	echo "With a filter and no event, the bit is set if perf ends up with a clock"
	record chosen --branch-history -j any_ret,u || fail "perf record with no event"
	run evlist chosen -v
	grep -q 'branch_sample_type: USER|ANY_RETURN' "$dir/out" || fail "the filter is lost"
	[ "$(grep -c -e -clock "$dir/out")" = "$(grep -c 'config1 }: 0x1' "$dir/out")" ] ||
		fail "the bit is not on just the clock"
}

# The offsets of config1 in each copy of an attribute whose config2 spells HISTTSIH
config1_offsets() {
	LC_ALL=C grep -abo HISTTSIH "$dir/$1" | awk -F : '{ print $1 - 8 }'
}

config1_values() {
	for offset in $(config1_offsets "$1"); do
		od -An -t u8 -j "$offset" -N 8 "$dir/$1"
	done | xargs
}

test_old_recording() {
	echo "perf inject --mark-branch-history"
	record new -e task-clock/config2=0x4849535454534948/u --branch-history || fail "perf record"
	report new
	grep -v '^#' "$dir/out" >"$dir/history.txt"
	run script new -F tid,time,ip,brstack
	mv "$dir/out" "$dir/samples.txt"

	# An older kernel took the same samples without the bit.
	cp "$dir/new" "$dir/old"
	for offset in $(config1_offsets old); do
		dd if=/dev/zero of="$dir/old" bs=1 seek="$offset" count=8 conv=notrunc status=none
	done
	run inject old -o "$dir/copy"
	[ "$(config1_values copy)" = "0 0" ] || fail "the bit is set without the option"
	report old
	[ "$(branch_frames)" = 0 ] || fail "the unmarked recording has history"
	grep -q 'inject --mark-branch-history' "$dir/log" || fail "the notice omits perf inject"

	run inject old --mark-branch-history -o "$dir/marked"
	[ "$(config1_values marked)" = "1 1" ] || fail "the attribute or its description has no bit"
	run script marked -F tid,time,ip,brstack
	cmp -s "$dir/out" "$dir/samples.txt" || fail "the samples have changed"
	report marked
	[ "$(notices)" = 0 ] || fail "needless notice for the marked recording"
	[ "$(branch_frames)" != 0 ] || fail "the marked recording has no history"
	grep -v '^#' "$dir/out" | cmp -s - "$dir/history.txt" || fail "the history has changed"

	perf inject -i "$dir/old" | perf inject --mark-branch-history >"$dir/piped"
	report piped
	[ "$(branch_frames)" != 0 ] || fail "the marked pipe has no history"

	record threads -e task-clock:u -b --threads || fail "perf record --threads"
	perf inject --mark-branch-history -i "$dir/threads" -o "$dir/refused" 2>"$dir/log" &&
		fail "perf inject claims to have copied a directory"
	grep -q -e --threads "$dir/log" || fail "perf inject gives no reason"
}

test_unknown_fields() {
	echo "A clock records no predictions and no cycles"
	report history
	grep -m 1 predicted: "$dir/out" && fail "a branch has a prediction rate"

	if perf report -h -s 2>&1 | grep -q callchain_branch_predicted; then
		run report history --stdio --branch-history --no-inline \
			-s comm,callchain_branch_predicted
		grep -q 'bash *N/A' "$dir/out" || fail "the column has a prediction rate"
	fi

	run report near --stdio --total-cycles
	grep -q 'no cycle counts' "$dir/log" || fail "--total-cycles gives no reason"
}

test_default
test_history
test_no_event
test_old_recording
test_unknown_fields
finish
