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

# seconds FILE: the least CPU time of five runs, in each of which every sample must hold
seconds() {
	local TIMEFORMAT='%3U %3S'
	for _ in 1 2 3 4 5; do
		time "$(<build)/stackcheck" check --max-unjudged 0 --min-samples "${1##*.}" \
			-o report "$1" || { cat report >&3; exit 1; }
	done 3>&2 2>&1 | awk '{ print $1 + $2 }' | sort -n | sed -n 1p
}

# growth SHAPE: a benchmark reports a target that it misses, and does not fail for it
growth() {
	local few many
	few=$(seconds "mappings/$1.6000") && many=$(seconds "mappings/$1.60000") || return
	awk -v a="$few" -v b="$many" 'BEGIN {
		printf "6,000 in %.3f s, 60,000 in %.3f s: %.1f times as long, %s\n", a, b, b / a,
			(b <= 15 * a ? "within the target of 15" : "WHICH MISSES THE TARGET OF 15")
	}'
}

for file in mappings/*.6000; do
	shape=$(basename "$file" .6000)
	check "ten times the mappings: $shape" growth "$shape"
done
check "200,000 samples" measure 200000
check "2,000,000 samples" measure 2000000
ktap_done
