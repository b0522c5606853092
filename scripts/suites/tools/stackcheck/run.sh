#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

QUERY="with recursive c(x) as (select 1 union all select x + 1 from c where x <
	$((8000 * ${WORK_SCALE:-1}))) select sum(length(printf('%d', x))) from c"
as=()

# sample STATUS ARGUMENT...: "stackcheck run" ends with STATUS. Start-up code is not at issue.
sample() {
	local status=$1
	shift
	"${as[@]}" stackcheck run -F 1000 --json --examples 1 --min-exact 70 --max-wrong 20 \
		--max-unjudged 20 "$@" >report
	(($? == status)) || { cat report; false; }
}

# many KEY: the report counts at least 30 of these
many() {
	local count
	count=$(sed -n "s/^ *\"$1\": \([0-9]*\),\{0,1\}$/\1/p" report)
	echo "$1: $count"
	((count >= 30)) || { cat report; false; }
}

# oracle MODE KEY: DWARF gets through such samples to the end, whatever the kernel makes of them
oracle() {
	sample 0 --min-exact 0 --max-wrong 100 ./workload "$1" && many "$2"
}

exact() {
	sample 0 "$@" && many exact
}

wrong() {
	sample 1 ./workload lie && many wrong &&
		grep '"function": "misdescribed (workload)".*past the outermost frame' report >/dev/null
}

small_copy() {
	sample 2 --stack-size 64 --min-exact 0 --max-wrong 100 ./workload spin && many unjudged &&
		grep -q 'the copy of the stack ends' report
}

blind() {
	local share
	sample 1 --min-exact 95 --max-unjudged 100 ./workload blind && many short || return
	share=$(sed -n 's/^ *"exact_percent": \([0-9]*\).*/\1/p' report)
	echo "$share% exact"
	((share >= 60 && share < 80))
}

unprivileged() {
	local as=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	exact ./workload spin && grep -q '"in_the_kernel": 0,' report
}

deep() {
	exact ./workload deep && many at_the_depth_limit
}

bad_command() {
	sample 2 --min-exact 0 --max-wrong 100 --max-unjudged 100 sh -c './workload spin; exit 3' &&
		grep -q '"the command succeeds", "met": false' report &&
		sample 2 ./none 2>errors && grep 'cannot run ./none: No such file' errors
}

# record NAME FIELDS ARGUMENT...
record() {
	local file=/lab/out/$1 fields=$2
	shift 2
	perf record -q -N -o "$file.data" "$@" >/dev/null &&
		perf script -i "$file.data" --header --show-mmap-events --show-task-events \
			--show-lost-events -F "pid,misc,event,ip,$fields" >"$file.txt"
}

branches() {
	local name=$1
	shift
	record "$name" brstack "$@" sqlite3 :memory: "$QUERY" &&
		stackcheck check --min-branches 1000 --examples 3 "/lab/out/$name.data"
}

# On ppc64le, Debian's perf drops some true callers.
timed_chains() {
	local PATH=/opt/perf/bin:$PATH
	record timed dso -e cpu-clock -c 1000000 --call-graph fp sqlite3 :memory: "$QUERY" &&
		stackcheck check --min-samples 100 --examples 3 /lab/out/timed.data
}

newer_perf() {
	/opt/perf/bin/perf record -q -o newer.data -e cpu-clock:u -c 1000000 --call-graph fp -b \
		sqlite3 :memory: "$QUERY" >/dev/null &&
		stackcheck check --min-samples 100 --min-branches 1000 --examples 3 newer.data
}

# The lab's POWER has one. A real machine may not, or may hide it from its guests.
lacks_bhrb() {
	[[ ${MACHINE_CHECK-} ]] && ! perf record -q -o probe.data -e instructions:u -j any,u true
}

check "run: known stacks are exact" exact ./workload spin
check "run: a child's thread is followed" exact ./workload thread
check "run: the depth limit is not held against the kernel" deep
check "run: a chain that DWARF denies is wrong" wrong
check "run: 30% of one-frame stacks leave 70% exact" blind
check "run: too small a copy of the stack is unjudged" small_copy
check "run: the oracle gets through system calls" oracle kernel in_the_kernel
check "run: the oracle gets through the vDSO" oracle vdso in_the_vdso
check "run: the oracle gets through a signal frame" oracle signal in_a_signal_handler
check "run: the oracle gets through an RT signal frame" oracle rt-signal in_a_signal_handler
check "run: needs no privilege" unprivileged
check "run: a command that fails is not judged" bad_command

install -D workload /lab/out/root/lab/work/workload
check "vdso: saved" stackcheck vdso /lab/out/vdso
check "check: call chains recorded" \
	record chains dso -e page-faults:u -c 1 --call-graph fp ./workload faults
check "check: timed call chains hold" timed_chains
check "check: reads the data of a newer perf, which PERF names" newer_perf
check "check: the software branch stack holds" \
	branches software -e cpu-clock:u -c 1000000 -j any,save_type,u
check "check: call-stack mode holds" branches stack -e cpu-clock:u -c 500000 --call-graph lbr
if [[ $HOSTTYPE == powerpc64le ]] && lacks_bhrb; then
	ktap_test_skip "check: the BHRB holds"
elif [[ $HOSTTYPE == powerpc64le ]]; then
	check "check: the BHRB holds" \
		branches hardware -e instructions:u -c $((100003 * ${WORK_SCALE:-1})) -j any,u
fi
ktap_done
