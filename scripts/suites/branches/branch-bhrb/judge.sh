# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

for one in $(<cases); do
	if [[ $one == known ]]; then
		check "the exact count of a known function is right" \
			python3 -m branchcheck.known "$OUT" known counted 100003
	else
		check "$one: as near to the exact profile as the BHRB" \
			python3 -m branchcheck.overlap "$OUT" "$BHRB" "$one"
	fi
done
ktap_done
