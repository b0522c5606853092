# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

for name in $(<cases); do
	shares=(python3 -m branchcheck.shares "$OUT/kallsyms" "$OUT/$name".plain.*.data)
	program=modes
	[[ $name != sqlite3 ]] || program=
	check "$name: the same shares with -b" "${shares[@]}" "$OUT/$name.b.data"
	check "$name: the same shares with -b -g" "${shares[@]}" "$OUT/$name.bg.data"
	check "$name: call chains belong to their samples" \
		python3 -m branchcheck.chains "$OUT/$name.bg.data" "$program"
done
ktap_done
