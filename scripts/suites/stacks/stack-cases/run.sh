#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source judge.sh

tracing=/sys/kernel/tracing
scan_mode=/proc/sys/kernel/unwind_user_scan
system_calls=raw_syscalls/sys_enter,raw_syscalls/sys_exit

# plain READERS PROGRAM [ARG]: PROGRAM is also the name of its source
plain() {
	through "$1" "${*:2}" "cases/$2.c" "./$2" "${@:3}"
}

# fresh_copies LIBRARY: prints their paths, once the kernel need no longer take them for changing
fresh_copies() {
	local dir i
	dir=$(mktemp -d /lab/work/copies.XXXXXX)
	for i in {1..20}; do
		cp "$1" "$dir/$i.so"
		echo "$dir/$i.so"
	done
	sleep 3
}

# probe_returns FUNCTION...
probe_returns() {
	local name offset
	for name; do
		offset=$(stackcheck entry uretprobes "$name" | awk '/^uprobe/ { print $3 }')
		echo "r:cases/$name $PWD/uretprobes:$offset" >>"$tracing/uprobe_events"
	done
}

uretprobe_tests() {
	local source=cases/uretprobes.c
	probe_returns spin target middle
	judge "uretprobes, at two returns" -e cases/target,cases/middle "$source" ./uretprobes 1
	judge "uretprobes, at three returns" -e cases/spin,cases/target,cases/middle "$source" \
		./uretprobes 1
	echo 1 >"$tracing/events/cases/enable"
	through chain,bpf,lbr "uretprobes, beneath them" -e cpu-clock:u "$source" ./uretprobes 200000
	echo 0 >"$tracing/events/cases/enable"
}

# Each reader gets a new copy of the program, whose callers the kernel has never seen. The samples
# are short until the page is back.
reclaim_tests() {
	local reader mode
	for reader in chain bpf lbr; do
		cp idle-callers "idle-callers-$reader"
	done
	dd if=/dev/zero of=/lab/swap bs=1M count=2 status=none
	chmod 600 /lab/swap
	busybox mkswap /lab/swap >/dev/null
	busybox swapon /lab/swap
	sync
	sleep 3
	for mode in pageout swap; do
		for reader in chain bpf lbr; do
			through "$reader" "idle-callers $mode" -n 4000 cases/idle-callers.c \
				"./idle-callers-$reader" "$mode"
		done
	done
	busybox swapoff /lab/swap
}

# Fails if a stack that is short in the second listing is the start of a true one in the first.
none_shorter() {
	awk -F '\t' '
		FILENAME == ARGV[1] && $2 ~ /whole|short/ { chains[$4]; samples += $1 }
		FILENAME == ARGV[2] && $2 == "short" {
			for (chain in chains) {
				if (chain == $4 || index(chain, $4 == "" ? "" : $4 " < ") != 1)
					continue
				if (++shorter <= 3)
					print $1, "samples have", $4, "and mode 0 has", chain
				break
			}
		}
		END {
			print samples + 0, "of the samples in mode 0 are true"
			exit shorter || !samples
		}' "$@"
}

# against_back_chain NAME ARG...: the test NAME has just run with these arguments
against_back_chain() {
	local default true_chains
	default=$(<"$scan_mode")
	true_chains=$(listing "$1, in mode 0")
	echo 0 >"$scan_mode"
	./callcheck -o "$true_chains" "${@:2}" >/dev/null
	echo "$default" >"$scan_mode"
	none_shorter "$true_chains" "$(listing "$1")"
}

# with_back_chain PROGRAM EVENT [ARG...]
with_back_chain() {
	local name=$1 arguments=(-e "$2" "cases/$1.c" "./$1-backchain" "${@:3}")
	(($# != 3)) || name+=" $3"
	name+=", -mbackchain"
	is_chosen "$name" || return 0
	judge "$name" "${arguments[@]}"
	check "$name: never shorter than mode 0" against_back_chain "$name" "${arguments[@]}"
}

s390x_tests() {
	local name mode
	through chain,lbr "computed-goto, expolines" cases/computed-goto.c ./computed-goto-expolines
	judge "cold-handler, expolines" cases/cold-handler.c ./cold-handler-expolines
	judge "table-tail-call, -pg -mfentry" cases/table-tail-call.c ./table-tail-call-fentry
	through chain,bpf signal-storm -n 8000 cases/signal-storm.c ./signal-storm
	for name in cold-handler cold-part computed-goto long-function stack-clash stack-switch \
		swapcontext threads-switch; do
		with_back_chain "$name" cpu-clock
	done
	for mode in fork pageout cold; do
		with_back_chain idle-callers cpu-clock "$mode"
	done
	with_back_chain fetch-fault page-faults
	mapfile -t copies < <(fresh_copies deep-backchain.so)
	# Kernel frames would take this stack past the depth limit.
	with_back_chain deep cpu-clock:u "${copies[@]}"
}

ktap_print_header
plain chain cold-part
judge "cold-part, with a buffer" cases/cold-part.c ./cold-part-buffer
plain chain checked-interpreter
plain chain cold-handler
judge "cold-handler, saving late" cases/cold-handler.c ./cold-handler-late
judge "cold-handler, with no call" cases/cold-handler.c ./cold-handler-leaf
for mode in bare framed called warned; do
	if [[ $(uname -m)/$mode == ppc64le/@(bare|warned) ]]; then
		plain chain cold-loop "$mode"
	else
		judge "cold-loop $mode: whole or short" -s cases/cold-loop.c ./cold-loop "$mode"
	fi
done
for mode in goto switch spin; do
	plain chain variable-frame "$mode"
done
plain chain,bpf,lbr computed-goto
plain chain threaded-interpreter
judge "threaded-interpreter, clang" cases/threaded-interpreter.c ./threaded-interpreter-clang
plain chain,bpf table-tail-call
judge "table-tail-call, -pg" cases/table-tail-call.c ./table-tail-call-pg
plain chain stack-clash
plain chain,bpf,lbr prologue-helpers

plain chain,bpf,lbr idle-callers fork
reclaim_tests
plain chain,lbr idle-callers cold
through chain,bpf forked-worker cases/forked-worker.py python3 cases/forked-worker.py
through chain,bpf fetch-fault -e page-faults cases/fetch-fault.c ./fetch-fault
plain chain,bpf threads-switch
mapfile -t copies < <(fresh_copies deep.so)
judge deep cases/deep.c ./deep "${copies[@]}"
cp deep.so just-written.so
judge "deep, in a file that has just been written" cases/deep.c ./deep ./just-written.so

judge reloaded-plugin cases/reloaded-plugin.c ./reloaded-plugin ./small.so ./large.so{,,,}
judge "reloaded-plugin, in one file" cases/reloaded-plugin.c ./reloaded-plugin -o ./plugin.so \
	./small.so ./large.so{,,,}
plain chain,bpf jit-stub
plain chain jit-stub rewrite
plain chain jit-stub protect

plain chain,bpf stack-switch
plain chain,bpf swapcontext
through chain,bpf throw -n 8000 cases/throw.cc ./throw
for mode in fork clone return thread; do
	judge "lifecycle $mode" -e "$system_calls,page-faults" cases/lifecycle.c ./lifecycle "$mode"
done
through chain,bpf "lifecycle fork, by the clock" -n 8000 cases/lifecycle.c ./lifecycle fork
uretprobe_tests
plain chain,bpf stale-word -1
for value in -22 -32 -128 -512 0 7; do
	plain chain stale-word "$value"
done

[[ $HOSTTYPE != s390x ]] || s390x_tests
ktap_done
