# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=scripts/suites/branches/results.sh
source results.sh

for name in $(<cases); do
	program=modes
	# x86-64 and arm64 follow frame pointers, as stock does, and so skip callers.
	[[ $name != sqlite3 && $CROSS == @(s390x|powerpc64le)-* ]] || program=
	recordings "$name.b.data"
	check "$name: the same shares with -b" judge_case "$name" b shares "${files[@]}"
	recordings "$name.bg.data"
	check "$name: the same shares with -b -g" judge_case "$name" bg shares "${files[@]}"
	recordings "$name.b*.data"
	check "$name: few empty stacks" judge_case "$name" empty empty "${files[@]}"
	check "$name: call chains belong to their samples" \
		judge_case "$name" chains chains "$OUT/$name.bg.data" "$program"
done
ktap_done
