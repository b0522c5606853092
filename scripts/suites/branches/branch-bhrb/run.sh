# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# edges FILE EVENT MOST PERIOD...: counted time has no jitter, so any one period beats with the
# loops. Samples at a kernel address are left out, and may be MOST percent of all.
edges() {
	local period
	for period in "${@:4}"; do
		perf record -o perf.data -q -B -j any,u -e "$2" -c "$period" -- \
			setarch -R sqlite3 :memory: ".read queries.sql" >/dev/null &&
			perf script -F ip,brstack || return
	done >samples
	awk -v most="$3" -v file="$1" '
		$1 ~ /^c/ && length($1) == 16 { kernel++; next }
		{ for (i = 2; i <= NF; i++) if (split($i, field, "/") > 1) print field[1], field[2] >file }
		END {
			printf "%d of %d samples are in the kernel, and left out\n", kernel, NR
			exit !NR || 100 * kernel > most * NR
		}' samples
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
# QEMU's counters ignore ":u". Their samples in the kernel repeat the last user branches.
check "record with the BHRB" edges hardware instructions:u 50 60013 70001 80021
check "again, at other periods" edges hardware2 instructions:u 50 65003 75011 85009
check "record with the clock" edges software cpu-clock:u 0 230003 290011 350003
echo 127 >/proc/sys/kernel/perf_sw_branch_depth
check "record with the clock, 127 deep" edges deep cpu-clock:u 0 1500007 1700021 1900009
# The floor only catches a profile that is broken. docs/branch-stack.md has the figures.
check "the BHRB against itself" overlap hardware hardware2 75
check "the software stack against the BHRB" overlap hardware software 75
check "the deep software stack against the BHRB" overlap hardware deep 75
check "the software stack against the deep one" overlap software deep 75
ktap_done
