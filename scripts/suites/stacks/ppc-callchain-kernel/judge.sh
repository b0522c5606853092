# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

judge() {
	python3 judge.py kernel.s "$@"
}

check "none of a clock's chains is wrong" judge "$OUT/clock" system_call_exception 0
check "none of the PMU's is wrong" judge "$OUT/cycles" system_call_exception 0
check "none in long unrolled code is wrong" judge "$OUT/unrolled" blake2s_update 0
check "none at a kprobe is wrong" judge "$OUT/kprobes" vfs_read 0
check "none in a kprobe's handler is wrong" judge "$OUT/detours" optimized_callback 0
check "no chain on the interrupt stack is wrong" judge "$OUT/interrupts" do_IRQ 0
check "no chain on the softirq stack is wrong" judge "$OUT/softirqs" do_softirq_own_stack 0
check "none is wrong after a hardware event's skid" judge "$OUT/skid" vfs_read 0
check "those samples keep the PMU's address" test "$(grep -cw panic "$OUT/sampled")" -ge 50

# An epilogue jumps to _restgpr0_N, which so takes its function's place.
built_for_size() {
	local save='_savegpr0_[0-9]+ ' restore='_restgpr0_[0-9]+ ' right
	right="(chain_leaf |$save)?chain_inner chain_outer |($save|$restore)?chain_outer |$restore"
	grep -E '^(chain_|_savegpr0_|_restgpr0_)' "$OUT/small" | cut -d' ' -f1-6 >in-module
	! grep -Ev "^($right)?chain_spin param_attr_show " in-module | sort | uniq -c | grep . &&
		(($(grep -c "^_savegpr0_" in-module) >= 50))
}

check "none in a module that is built for size is wrong" built_for_size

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
