#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record call graph terms and exclusions

dir=$(mktemp -d /tmp/__perf_test.callgraph_terms.XXXXX)
trap 'rm -rf "$dir"' EXIT
err=0

fail() {
	echo "Fail: $*"
	err=1
}

# record OPTION...: leaves the attributes of each event in $dir/attrs
record() {
	options=$*
	: >"$dir/attrs"
	if perf record -q -B -N --no-bpf-event -c 2000000 -o "$dir/data" "$@"; then
		perf evlist -v -i "$dir/data" >"$dir/attrs"
	else
		fail "perf record $options"
	fi
}

# expect NAME [!]PATTERN...: what the event's attributes must, or must not, contain
expect() {
	local name=$1 attr pattern

	shift
	if ! attr=$(grep "^$name:" "$dir/attrs"); then
		fail "no event '$name' from: $options"
		return
	fi
	for pattern; do
		case $pattern in
		!*) [[ $attr != *"${pattern#!}"* ]] ;;
		*) [[ $attr == *"$pattern"* ]] ;;
		esac || fail "expected $pattern in $attr"
	done
}

no_dwarf=('!STACK_USER' '!sample_stack_user' '!REGS_USER' '!sample_regs_user')
no_lbr=('!BRANCH_STACK' '!branch_sample_type')

echo "Terms that replace a global dwarf"
record --call-graph dwarf \
	-e cpu-clock/name=plain/u \
	-e cpu-clock/name=depth,max-stack=8/u \
	-e cpu-clock/name=frames,call-graph=fp/u \
	-e cpu-clock/name=none,call-graph=no/u \
	-e cpu-clock/name=small,stack-size=1024/u \
	-- true
expect plain CALLCHAIN STACK_USER 'sample_stack_user: 8192' exclude_callchain_user
expect depth CALLCHAIN 'sample_max_stack: 8' '!exclude_callchain_user' "${no_dwarf[@]}"
expect frames CALLCHAIN '!exclude_callchain_user' "${no_dwarf[@]}"
expect none '!CALLCHAIN' '!exclude_callchain_user' "${no_dwarf[@]}"
expect small CALLCHAIN STACK_USER 'sample_stack_user: 1024'

echo "User frames with max-stack"
record --call-graph dwarf -e cpu-clock/max-stack=8/u -- perf test -w brstack 2000000
perf script -i "$dir/data" -F ip 2>/dev/null | grep -q '[0-9a-f]' || fail "no user frames"

echo "Terms leave --user-regs alone"
record --call-graph dwarf --user-regs -e cpu-clock/name=frames,call-graph=fp/u -- true
expect frames REGS_USER sample_regs_user '!STACK_USER'

echo "Terms that replace a global lbr"
record --call-graph lbr -e cpu-clock/name=frames,call-graph=fp/u -- true
expect frames CALLCHAIN "${no_lbr[@]}"

for method in dwarf lbr; do
	echo "--kernel-callchains with $method"
	record --call-graph "$method" --kernel-callchains -e cpu-clock/name=kernel/u -- true
	expect kernel CALLCHAIN exclude_callchain_user "${no_dwarf[@]}" "${no_lbr[@]}"
done

exit $err
