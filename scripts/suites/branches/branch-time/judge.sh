# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

for name in $(<cases); do
	shares=(python3 -m branchcheck.shares "$OUT/kallsyms")
	program=modes
	# x86-64 and arm64 follow frame pointers, as stock does, and so skip callers.
	[[ $name != sqlite3 && $CROSS == @(s390x|powerpc64le)-* ]] || program=
	check "$name: the same shares with -b" "${shares[@]}" "$OUT/$name".{plain.*,b}.data
	check "$name: the same shares with -b -g" "${shares[@]}" "$OUT/$name".{plain.*,bg}.data
	check "$name: few empty stacks" python3 -m branchcheck.empty "$OUT/$name".{b,bg}.data
	check "$name: call chains belong to their samples" \
		python3 -m branchcheck.chains "$OUT/$name.bg.data" "$program"
done
ktap_done
