# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# shellcheck disable=SC2317 # check calls it
same_shares() {
	cat "$1.verdict" && [[ -e $1.passed ]]
}

for name in $(<all-cases); do
	program=modes
	# x86-64 and arm64 follow frame pointers, as stock does, and so skip callers.
	[[ $name != sqlite3 && $CROSS == @(s390x|powerpc64le)-* ]] || program=
	check "$name: the same shares with -b" same_shares "$name.b"
	check "$name: the same shares with -b -g" same_shares "$name.bg"
	check "$name: few empty stacks" python3 -m branchcheck.empty "$OUT/$name".{b,bg}.data
	check "$name: call chains belong to their samples" \
		python3 -m branchcheck.chains "$OUT/$name.bg.data" "$program"
done
ktap_done
