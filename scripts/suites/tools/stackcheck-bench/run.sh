#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the function
source "$KTAP_HELPERS"

# measure SAMPLES: random walks through Debian's SQLite, repeated up to that many
measure() {
	local i
	for ((i = 0; i < $1; i += 20000)); do cat walks; done |
		/usr/bin/time -o used -f '%U %S %M' "$(<build)/stackcheck" check --max-unjudged 0 \
			--min-branches $((16 * $1)) -o report - || { cat report; return 1; }
	awk -v n="$1" '{ printf "%d samples of 16 entries: %d a CPU-second, in %.1f MB\n",
		n, n / ($1 + $2), $3 / 1024 }' used
}

check "200,000 samples" measure 200000
check "2,000,000 samples" measure 2000000
ktap_done
