# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source-path=SCRIPTDIR
# record.sh PERF SAMPLES: profiles the programs until each has had that many samples, and leaves
# the recording in /lab/out. docs/corpus.md lists its files.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")"
source programs.sh

perf=$1 samples=$2 out=/lab/out
# The JITs have compiled the known functions after this many batches.
declare -A warm=([java]=5 [node]=5)

step() {
	echo "$SECONDS s: $*" >&2
}

# await WHAT CMD...
await() {
	local what=$1 limit=$((SECONDS + 1000))
	shift
	until "$@"; do
		if ((SECONDS > limit)) || [[ -e /tmp/ended ]]; then
			tail -n 8 /tmp/*.log /tmp/ended >&2 || :
			step "gave up waiting until $what"
			exit 1
		fi
		sleep 1
	done
	step "$what"
}

# keep_running NAME CMD...: in the background; await gives up if it ends
keep_running() {
	{ "${@:2}" || :; echo "$1 has ended" >>/tmp/ended; } >"/tmp/$1.lines" 2>"/tmp/$1.log" &
}

work() {
	local count
	if declare -F "work_$1" >/dev/null; then
		count=$("work_$1" 2>/dev/null) || :
	else
		count=$(wc -l <"/tmp/$1.lines")
	fi
	echo "${count:-0}"
}

is_warm() {
	(($(work "$1") >= ${warm[$1]:-1}))
}

# The programs wait, frozen, while others start and while the profilers do.
freeze() {
	echo "$1" | tee "${@:2}" >/dev/null
}

start_witness() {
	local tracepoint=/sys/kernel/tracing/events/timer/hrtimer_expire_entry function
	function=$(grep -m 1 ' perf_swevent_hrtimer$' /proc/kallsyms)
	mkfifo /tmp/records
	zstd -q -1 --single-thread </tmp/records >"$out/witness.zst" &
	compressor=$!
	../witness "$(<"$tracepoint/id")" "${function%% *}" "$out/vdso.so" >/tmp/records &
	witness=$!
	await "the witness is ready" test -e "$out/vdso.so"
}

start_swap() {
	dd if=/dev/zero of=/lab/swap bs=1M count=128 status=none
	chmod 600 /lab/swap
	busybox mkswap /lab/swap >/dev/null
	busybox swapon /lab/swap
}

# A fresh shell runs each, so that the witness knows the mappings of all that enters a cgroup.
start_programs() {
	mkdir "$CGROUPS"
	echo +cpu +memory | tee "$CGROUPS"/{..,.}/cgroup.subtree_control >/dev/null
	for program in "${PROGRAMS[@]}"; do
		mkdir "$CGROUPS/$program"
		echo "$(stat -c %i "$CGROUPS/$program") $program" >>"$out/programs"
		keep_running "$program" env program="$program" bash -c ". programs.sh; run_$program"
		await "$program works" is_warm "$program"
		freeze 1 "$CGROUPS/$program/cgroup.freeze"
	done
}

start_profilers() {
	BPFTRACE_NO_USER_SYMBOLS=1 BPFTRACE_MAP_KEYS_MAX=65536 BPFTRACE_PERF_RB_PAGES=256 \
		bpftrace stacks.bt "$samples" >"$out/bpftrace.txt" 2>&1 &
	bpftrace=$!
	ln -s "$out/bpftrace.txt" /tmp/bpftrace.log
	await "bpftrace has compiled" grep -q ^Attaching "$out/bpftrace.txt"
	# If bpftrace were preempted in a look-up, the kernel would skip its program until it ran again.
	chrt --fifo --pid 1 "$bpftrace"
	mkfifo /tmp/{control,ack}
	"$perf" record -a -g -e cpu-clock -F 251 -k monotonic -m 2M -o "$out/perf.data" \
		--control fifo:/tmp/control,/tmp/ack 2>/tmp/perf.log &
	recorder=$!
	echo ping >/tmp/control
	read -r </tmp/ack
	freeze 0 "$CGROUPS"/*/cgroup.freeze
	await "both profilers sample" grep -q '^[0-9]* \[' "$out/bpftrace.txt"
}

# What a kernel that is short of memory does, at a steady rate. A request may fall short.
reclaim() {
	local kind
	while sleep 2; do
		for kind in 0 max; do
			echo "8M swappiness=$kind" 2>/dev/null >/sys/fs/cgroup/memory.reclaim || :
		done
	done
}

# counters before|after
counters() {
	for program in "${PROGRAMS[@]}"; do
		echo "work.$program $(work "$program")"
	done | cat - /proc/vmstat >"$out/$1"
}

mark_window() {
	cut -d' ' -f1 /proc/uptime >>"$out/window"
}

all_have_enough() {
	sleep 2
	(($(grep -cxFf /tmp/wanted "$out/bpftrace.txt") == ${#PROGRAMS[@]}))
}

# One run of fzf can take longer than the samples do. Those taken meanwhile are not judged, since
# bpftrace's tables lose ever more stacks as they fill.
has_worked() {
	(($(work "$1") > $(sed -n "s/^work.$1 //p" "$out/before")))
}

# Java writes its map as it ends. perf ends first, as it would on a server that goes on running.
stop_all() {
	local java
	# It would print all of its maps if it were asked to end.
	disown "$bpftrace"
	kill -KILL "$bpftrace"
	freeze 1 "$CGROUPS"/*/cgroup.freeze
	echo stop >/tmp/control
	wait "$recorder"
	kill "$witness"
	wait "$witness"
	wait "$compressor"
	java=$(<"$CGROUPS/java/cgroup.procs")
	kill "$java"
	freeze 0 "$CGROUPS/java/cgroup.freeze"
	timeout 30 tail --pid "$java" -f /dev/null
	echo 1 >"$CGROUPS/cgroup.kill"
	cp /tmp/perf-*.map "$out"
}

start_swap
start_witness
start_programs
start_profilers
mark_window
counters before
reclaim &
reclaimer=$!
awk '{ print "enough", $1 }' "$out/programs" >/tmp/wanted
await "each program has had $samples samples" all_have_enough
kill "$reclaimer"
mark_window
# bpftrace prints a sample a little after it was taken.
sleep 1
echo 10000 >"$CGROUPS/fzf/cpu.weight"
await "fzf has finished a run" has_worked fzf
counters after
stop_all
step "the recording has ended"
"$perf" script -i "$out/perf.data" --ns --no-inline -F tid,cpu,time,ip,dso >"$out/perf.txt"
step "perf has printed its stacks"
