#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

PERF=${PERF:-/opt/perf/bin/perf}

# sample [OPTION]... CMD...
sample() {
	"$PERF" record -q -N --no-bpf-event -e cpu-clock -c 400009 --call-graph fp --user-regs=link \
		-o perf.data "$@" && if [[ ${AGED-} ]]; then python3 age.py perf.data; fi
}

# record PROGRAM ARG...: leave a line in "stacks" for each sample, with its user functions
record() {
	rm -f stacks
	sample -B "./$1" "${@:2}" &&
		"$PERF" script -i perf.data --no-inline -F ip,sym |
		awk '!NF { print line; line = "" }
		     NF && !(length($1) == 16 && $1 ~ /^c/) { sub(/@.*/, "", $2); line = line $2 " " }' \
			>stacks
}

# callers SHARE FUNCTION CALLERS: at least 20 stacks, and SHARE% of all, have FUNCTION, and CALLERS
# follow it in each of them. Both are regular expressions. The share keeps a fault that loses
# FUNCTION itself from passing.
callers() {
	awk -v share="$1" -v callee="(^| )$2 " -v callers="^$3 " '
		NF { all++ }
		match($0, callee) {
			if (substr($0, RSTART + RLENGTH) ~ callers)
				right++
			else if (wrong++ < 3)
				print
		}
		END {
			print right + 0, "right and", wrong + 0, "wrong, of", all
			exit wrong || right < 20 || 100 * right < share * all
		}' stacks
}

after_call() {
	record "$1" after-call && callers 80 after_call "run main"
}

entries() {
	"$PERF" script -i perf.data --no-inline -F ip | grep -c .
}

# rebuilt PROGRAM: another build at the same path drops no more entries than no file at all
rebuilt() {
	local same other none
	cp "$1" program && sample --no-buildid-mmap ./program after-call && same=$(entries) &&
		cp "$1.rebuilt" program && other=$(entries) &&
		rm program && none=$(entries) || return
	echo "entries: $same with the same build, $other with another, $none with none"
	((same < none && other == none))
}

in_a_namespace() {
	record contain pie after-call && callers 5 after_call "run main"
	local status=$?
	kill -KILL "$(<contained.pid)"
	return $status
}

# Debian's perf drops entry 2 or 3 if the unwind rules for entry 1 say so.
older_perf() {
	local PERF=perf
	after_call "$1" && record "$1" clock_gettime &&
		callers 50 "_*clock_gettime" "(call_clock_gettime|clock) run main"
}

kernel_has_no_zero() {
	sample ./pie scv && "$PERF" script -i perf.data --no-inline -F ip >ips &&
		(($(grep -c '^\s*c000' ips) > 100)) && ! grep -x '\s*0' ips
}

ktap_print_header
check "perf drops nothing from an exact chain" after_call pie
check "nor does an older perf: PIE" older_perf pie
check "nor does an older perf: fixed address" older_perf fixed
check "the kernel's part has no 0" kernel_has_no_zero

AGED=yes
check "a stale link register: PIE" after_call pie
check "a stale link register: two processes, at different addresses" after_call twice
check "a stale link register: fixed address" after_call fixed
check "a stale link register: .debug_frame" after_call debug-frame
check "a stale link register: separate debug file" after_call split
check "a stale link register: another mount namespace" in_a_namespace
check "the .eh_frame of another build is not used" rebuilt pie
check "the .debug_frame of another build is not used" rebuilt debug-frame

record pie scv
check "a stale link register: in the kernel" callers 5 getppid "call_scv run main"
check "a stale link register: no frame" callers 10 "_*access" "call_scv run main"
AGED=

record pie scv
check "in the kernel: a wrapper with a frame" callers 5 getppid "call_scv run main"
check "in the kernel: a wrapper with none" callers 10 "_*access" "call_scv run main"

record pie clock_gettime
check "clock_gettime() keeps its caller" \
	callers 50 "_*clock_gettime" "(call_clock_gettime|clock) run main"

record pie handler
check "a signal handler" \
	callers 10 calling_handler "__kernel_(start_)?sigtramp_rt64 _*kill send_signal run main"
ktap_done
