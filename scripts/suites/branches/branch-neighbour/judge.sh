# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

MOST_PERCENT=5

# near RIGHT GOT: they differ by no more than MOST_PERCENT, and RIGHT is large enough to tell
near() {
	echo "$2, where $1 is right"
	(($1 >= 200 && 100 * ($2 - $1) <= MOST_PERCENT * $1 && 100 * ($1 - $2) <= MOST_PERCENT * $1))
}

# undisturbed CASE PROGRAM samples|stacks|entries
undisturbed() {
	local right got
	right=$(python3 -m branchcheck.tally "$3" "$2" "$OUT/$1.0.data") &&
		got=$(python3 -m branchcheck.tally "$3" "$2" "$OUT/$1.1.data") &&
		near "$right" "$got"
}

case_system() {
	check "system: the program keeps its samples" undisturbed system modes samples
	check "system: the neighbour keeps its samples" undisturbed system events samples
	check "system: the program keeps its stacks" undisturbed system modes stacks
}

case_user() {
	check "user: another user keeps their samples" undisturbed user modes samples
	check "user: another user keeps their stacks" undisturbed user modes stacks
	check "user: those stacks are as deep" undisturbed user modes entries
}

case_group() {
	local right samples empty
	read -r right _ <"$OUT/group.none"
	read -r samples empty _ <"$OUT/group.any"
	check "group: sixteen events keep their samples" near "$right" "$samples"
	check "group: those samples have branches" near "$right" $((samples - empty))
}

# refusals NAME: sets $empty and $refused
refusals() {
	local samples
	read -r samples empty refused <"$OUT/refused.$1"
	echo "$samples samples, $empty empty stacks, $refused refusals"
	[[ $refused != uncounted ]] && ((samples))
}

none_refused() {
	refusals modest && ((refused == 0))
}

empty_as_refused() {
	refusals starved && near "$empty" "$refused"
}

not_for_others() {
	echo "before: $(<"$OUT/refused.before"), after: $(<"$OUT/refused.after")"
	[[ -s $OUT/refused.before ]] && cmp -s "$OUT"/refused.{before,after}
}

case_refused() {
	check "refused: a modest event counts none" none_refused
	check "refused: a starved event counts one for each empty stack" empty_as_refused
	check "refused: another user's count stays" not_for_others
}

for one in $(<cases); do
	"case_$one"
done
ktap_done
