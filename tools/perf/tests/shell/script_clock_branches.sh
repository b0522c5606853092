#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf script prints a software clock's branches (exclusive)

# shellcheck source-path=SCRIPTDIR source=lib/clock_branches.sh
. "$(dirname "$0")/lib/clock_branches.sh"

test_instructions() {
	local branches jumps

	echo "brstackinsn gets from each branch to the next"
	run script data -F brstack
	branches=$(grep -o '0x[0-9a-f]*/0x' "$dir/out" | wc -l)
	[ "$branches" -gt 500 ] || fail "only $branches branches"

	run script data -F ip,brstackinsn
	grep -m 3 -e mismatch -e '<bad>' "$dir/out" && fail "the walk lost its way"
	jumps=$(grep -c '#$' "$dir/out")
	[ "$jumps" = "$branches" ] || fail "$jumps of $branches branches were printed"
}

test_sampled_instruction() {
	echo "insn is the instruction at which brstackinsn ends"
	run script history -G -F ip,insn,brstackinsn
	grep -m 3 'not reaching' "$dir/out" && fail "the walk stopped early"
	awk '	{ bytes = $0; sub(/.*insn: /, "", bytes); sub(/[ \t#]*$/, "", bytes) }
		/^ .*insn:/ { ip = $1; sampled = bytes }
		/^\t/ && ip && $1 ~ "^0*" ip "$" && bytes != sampled { print; exit 1 }' \
		"$dir/out" || fail "they differ"
}

test_offsets() {
	local size offset

	echo "brstackoff stays within the file"
	size=$(stat -L -c %s "$(command -v bash)")
	run script data -F ip,dso,brstackoff
	grep -oE '0x[0-9a-f]+ ?\([^)]*/bash\)' "$dir/out" |
		sed 's/ *(.*//' | sort -u >"$dir/offsets"
	[ -s "$dir/offsets" ] || fail "no branch in bash"
	while read -r offset; do
		((offset < size)) || { fail "$offset is no offset"; break; }
	done <"$dir/offsets"
}

test_empty_stacks() {
	echo "A sample with no branches does not look like a frame"
	run script history -G -F ip,brstack
	grep -qv / "$dir/out" || fail "no sample has an empty stack"
	grep -m 1 -xE ' *[0-9a-f]+' "$dir/out" && fail "there is a bare address"
}

record data -e task-clock -b || fail "perf record -b"
record history -e task-clock/config1=1/ -b || fail "perf record with config1"
test_instructions
test_sampled_instruction
test_offsets
test_empty_stacks
finish
