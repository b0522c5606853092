# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

rows=$((8000 * ${WORK_SCALE:-1}))
work=(sqlite3 :memory: "with recursive c(x) as (select 1 union all select x + 1 from c limit $rows)
	select sum(x) from c")

branches() {
	local sum
	sum=$("$1" record -o perf.data -q -B -e cpu-clock:u -b -F 999 -- "${work[@]}") &&
		[[ $sum == $((rows * (rows + 1) / 2)) ]] &&
		"$1" report -q --stdio -s comm -F overhead,symbol_from,symbol_to |
		grep -m 1 'VdbeExec.*VdbeExec' &&
		stackcheck check --perf "$1" --min-branches 1000 --top 0 perf.data
}

call_stacks() {
	"$1" record -o perf.data -q -B -e cpu-clock --call-graph lbr -F 999 -- "${work[@]}" &&
		"$1" report -q --stdio --no-children -s comm -g folded,0,caller >stacks &&
		grep -m 1 'sqlite3_step;.*sqlite3VdbeExec' stacks
}

set +o pipefail
for perf in /usr/bin/perf "$(echo /opt/perf*/bin/perf)"; do
	check "$perf: -b" branches "$perf"
	check "$perf: --call-graph lbr" call_stacks "$perf"
done
ktap_done
