# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Leaves NAME.data, and perf's and the program's words in NAME.log, for judge.sh.

query="with recursive c(x) as (select 1 union all select x + 1 from c limit 8000)
	select 'sum', sum(x) from c"

# record NAME OPTION...
record() {
	perf record -N -o "$1.data" "${@:2}" -- sqlite3 :memory: "$query" >"$1.log" 2>&1
	echo "status $?" >>"$1.log"
}

cd /lab/out || exit
perf stat -x, -e cycles -o cycles true
record plain -b
record types -e cpu-clock:u -j any,save_type
record history -e cpu-clock/config1=1/u -b
record stack -e cpu-clock:u --call-graph lbr
# A filter's bursts pass over most branches, and would find few in their usual share of so short a run.
echo 100 >/proc/sys/kernel/perf_sw_branch_max_percent
record calls -e cpu-clock:u -j any_call,save_type
perf report -i plain.data -q --stdio -s comm -F overhead,symbol_from,symbol_to >report.log 2>&1
echo "status $?" >>report.log
