#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

sqlite=(sqlite3 :memory: ".read queries.sql")
mode=/proc/sys/kernel/unwind_user_scan

# record fp|dwarf: the size of a recording of sqlite3, and the time that perf report takes
record() {
	local i again=() samples TIMEFORMAT='%R s to report'
	for ((i = 1; i < ${WORK_SCALE:-1}; i++)); do
		again+=(.open ".read queries.sql")
	done
	perf record -q -N -e cpu-clock -F 499 -m 1024 --call-graph "$1" -o /tmp/perf.data \
		"${sqlite[@]}" "${again[@]}" >/dev/null || return
	samples=$(perf report -i /tmp/perf.data --stats | awk '/SAMPLE events/ { print $3; exit }')
	echo "$samples samples of $(($(stat -c %s /tmp/perf.data) / samples)) bytes"
	time perf report -i /tmp/perf.data --stdio --no-inline >/dev/null
}

# with_copies COUNT CMD...: runs CMD beside the directories 0, 1 and so on, each with a new copy of
# sqlite3 and its libraries. The kernel knows code by its file, so it has met none of theirs.
with_copies() (
	local i files
	mapfile -t files < <(LD_TRACE_LOADED_OBJECTS=1 sqlite3 | awk '/=>/ { print $3 }')
	files+=("$(command -v sqlite3)")
	mkdir copies && cd copies || exit
	trap 'rm -r ../copies' EXIT
	for ((i = 0; i < $1; i++)); do
		mkdir "$i" && cp "${files[@]}" ../queries.sql "$i" || exit
	done
	# The kernel distrusts a file that has only just changed.
	sleep 3
	"${@:2}"
)

# No other mode's run has warmed the cache for this one.
whole_run() {
	(cd 0 && LD_LIBRARY_PATH=. ../../cost ./sqlite3 "${sqlite[@]:1}")
}

# In real time, cost runs each program many times, so the runs are shorter.
costs() {
	check "$1: 16 small frames" ./cost ./frames $((WORK_SCALE ? 5 * WORK_SCALE : 50))
	check "$1: sqlite3" with_copies 1 whole_run
}

ktap_print_header
if [[ -e $mode ]]; then
	for value in 0 1 2; do
		echo "$value" >"$mode"
		costs "unwind_user_scan=$value"
	done
	check "unwind_user_scan=2: sqlite3, on a cold cache" \
		with_copies 20 ../cold 20 ./sqlite3 "${sqlite[@]:1}"
	check "perf record --call-graph dwarf" record dwarf
else
	costs "stock"
fi
check "perf record --call-graph fp" record fp
ktap_done
