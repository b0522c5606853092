# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# The kernel reports both candidates where the code ahead is too tangled to tell.
check "at most 0.2% of a clock's chains are wrong" \
	python3 judge.py kernel.s "$OUT/clock" system_call_exception 0.2
check "no chain through the interrupt stack is wrong" \
	python3 judge.py kernel.s "$OUT/interrupts" do_IRQ 0
check "no chain through the softirq stack is wrong" \
	python3 judge.py kernel.s "$OUT/softirqs" do_softirq_own_stack 0
ktap_done
