# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

judge() {
	python3 judge.py kernel.s "$@"
}

check "none of a clock's chains is wrong" judge "$OUT/clock" system_call_exception 0
check "none in long unrolled code is wrong" judge "$OUT/unrolled" blake2s_update 0
check "none at a kprobe is wrong" judge "$OUT/kprobes" vfs_read 0
check "no chain on the interrupt stack is wrong" judge "$OUT/interrupts" do_IRQ 0
check "no chain on the softirq stack is wrong" judge "$OUT/softirqs" do_softirq_own_stack 0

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
