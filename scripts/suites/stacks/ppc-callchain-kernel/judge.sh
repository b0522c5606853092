# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

judge() {
	python3 judge.py kernel.s "$@"
}

# The kernel reports both candidates where the code ahead is too tangled to tell.
check "at most 0.2% of a clock's chains are wrong" judge "$OUT/clock" system_call_exception 0.2

# handler_of FILE: its chains, without the code that was interrupted, which may be such code
handler_of() {
	awk '$2 == "0:" { outer = 0 } $2 != "0:" && $3 ~ /^f/ { outer = 1 } !outer' "$OUT/$1"
}

check "no chain on the interrupt stack is wrong" judge <(handler_of interrupts) do_IRQ 0
check "no chain on the softirq stack is wrong" judge <(handler_of softirqs) do_softirq_own_stack 0

# notices AWK-PROGRAM: most of the clock's chains are wrong once that has damaged them
notices() {
	awk "$1" "$OUT/clock" >damaged
	judge damaged system_call_exception 50 | grep -E ' [1-9][0-9]{2,} wrong$'
	((PIPESTATUS[0] == 1 && PIPESTATUS[1] == 0))
}

# shellcheck disable=SC2016
check "a doubled frame is noticed" notices '{ print } $2 == "2:"'
# shellcheck disable=SC2016
check "a skipped frame is noticed" notices '$2 != "2:"'
ktap_done
