# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/accuracy.sh
# Asking for branches moves no time from one function to another.
source "$SUITE/../accuracy.sh"

prepare() {
	choose_cases "$1" cpu shape float sys atomic fault phases threads pingpong sqlite3
	compile "$1/modes" -pthread -fno-optimize-sibling-calls "$TOP/scripts/workloads/modes.c"
	cp "$TOP/scripts/workloads/queries.sql" "$1"
	echo $((8 >> ${icount_shift:-3})) >"$1/speed"
}

# compare_shares DIR...: leaves a verdict for each case in the file "cases", from all these boots
compare_shares() {
	local name kind
	for name in $(<cases); do
		for kind in b bg; do
			rm -f "$name.$kind.passed"
			if PYTHONPATH=$TOP/tools python3 -Bm branchcheck.shares "$name" $kind "$@"; then
				touch "$name.$kind.passed"
			fi &>"$name.$kind.verdict"
		done
	done
}

# A case whose result is close to the limit, on either side, gets up to four times the samples.
finish() (
	local boots=("$1") name
	cd "$1/../work" || return
	cp cases all-cases
	while compare_shares "${boots[@]}" && ((${#boots[@]} < 4)); do
		for name in $(<all-cases); do
			! grep -q 'close to the limit' "$name".*.verdict || echo "$name"
		done >cases
		[[ -s cases ]] || break
		out=$1/again.${#boots[@]}
		(boot bash run.sh)
		boots+=("$out")
	done
	judge_recordings "$1"
	rm -rf "$1"/again.*
)
