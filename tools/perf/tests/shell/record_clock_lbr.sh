#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf resolves the kernel samples of a software clock's LBR call graph (exclusive)

# shellcheck source-path=SCRIPTDIR source=lib/clock_branches.sh
. "$(dirname "$0")/lib/clock_branches.sh"

# The names in all call chains, when they are resolved in the given order
frames() {
	run report data --stdio -q --no-children --no-inline -s comm -g "folded,0,$1,count"
	grep '^[0-9]' "$dir/out" | cut -d ' ' -f 2- | tr ';' '\n' | sort -u >"$dir/$1"
}

record data -e task-clock --call-graph lbr || fail "perf record --call-graph lbr"

echo "A kernel sample's address is not repeated as a user frame"
run script data --no-inline -F ip,dso
grep -q kernel "$dir/out" || fail "no sample is in the kernel"
awk '	!NF { ip = ""; next }
	!ip { ip = $1; first = $2; next }
	$1 == ip && $2 != first { print; exit 1 }' "$dir/out" || fail "it is"

echo "Both orders give the same frames"
frames callee
frames caller
[ -s "$dir/callee" ] || fail "no frames"
diff "$dir/callee" "$dir/caller" >"$dir/diff" || fail "they differ: $(head -n 5 "$dir/diff")"
finish
