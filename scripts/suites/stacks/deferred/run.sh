# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

# Leaves a line in "stacks" for each sample, with its functions.
record() {
	"$PERF" record -q -N --no-bpf-event -e task-clock -c 1000003 --call-graph fp,defer \
		-o perf.data ./calls &&
		"$PERF" script -i perf.data --no-inline -F ip,sym |
		awk '!NF && line { print line; line = "" }
		     NF { sub(/@.*/, "", $2); line = line " " $2 }' >stacks
}

most_are_deferred() {
	local records samples
	records=$("$PERF" script -i perf.data --no-merge-callchains | grep -c 'DEFERRED CALLCHAIN')
	samples=$("$PERF" script -i perf.data -G -F tid | grep -c .)
	echo "$records deferred records for $samples samples"
	((10 * records > 9 * samples && samples == $(wc -l <stacks)))
}

# callers FIRST CALLERS: at least 20 stacks match FIRST, and CALLERS follow it in each.
callers() {
	local all right
	all=$(grep -cE "$1 " stacks)
	right=$(grep -cE "$1 $2 " stacks)
	echo "$right of $all"
	grep -E "$1 " stacks | grep -vE "$1 $2 " | head -3
	((all >= 20 && right == all))
}

kselftests perf_events/deferred
check "perf record --call-graph fp,defer" record
check "the chains are deferred" most_are_deferred
check "a leaf" callers "^ leaf" "middle outer main"
check "a function with a frame" callers "^ middle" "outer main"
check "a system call" callers ". _*getppid" "middle outer main"
ktap_done
