# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

judge() {
	python3 -m branchcheck.cycle "$1" "${one%-cpu-clock*}" "$OUT/$one.data"
}

for one in $(<cases); do
	check "$one: even counts from the ranges between entries" judge ranges
	check "$one: even counts of entries" judge entries
	check "$one: few empty stacks" python3 -m branchcheck.empty "$OUT/$one.data"
	[[ $one != @(add|swap|all)-* ]] || check "$one: no retry" judge retries
done
ktap_done
