# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

edges() {
	perf record -q -B -j any,u "${@:2}" -- setarch -R sqlite3 :memory: ".read queries.sql" >/dev/null &&
		perf script -F brstack | tr -s ' ' '\n' | cut -s -d/ -f1,2 >"$1"
}

# The share that the two profiles have in common, edge by edge
overlap() {
	awk -v least="$3" '
		FILENAME == ARGV[1] { a[$0]++; na++; next }
		{ b[$0]++; nb++ }
		END {
			for (edge in a)
				sum += a[edge] / na < b[edge] / nb ? a[edge] / na : b[edge] / nb
			printf "%.1f%% in common, from %d and %d entries\n", 100 * sum, na, nb
			exit 100 * sum < least
		}' "$1" "$2"
}

echo 100 >/proc/sys/kernel/perf_sw_branch_max_percent
check "record with the BHRB" edges hardware -e instructions:u -c 20011
check "again, at another period" edges hardware2 -e instructions:u -c 19997
check "record with the clock" edges software -e cpu-clock:u -c 100003
check "the BHRB agrees with itself" overlap hardware hardware2 85
check "the software stack agrees with the BHRB" overlap hardware software 85
ktap_done
