# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
# shellcheck source=scripts/suites/branches/results.sh
source results.sh

judge() {
	judge_case "$one" "$1" cycle "$1" "${one%-cpu-clock*}" "${files[@]}"
}

for one in $(<cases); do
	recordings "$one.data"
	check "$one: even counts from the ranges between entries" judge ranges
	check "$one: even counts of entries" judge entries
	check "$one: few empty stacks" judge_case "$one" empty empty "${files[@]}"
	[[ $one != @(add|swap|all)-* ]] || check "$one: no retry" judge retries
done
ktap_done
