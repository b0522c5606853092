/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_X86_SW_BRANCH_H
#define _ASM_X86_SW_BRANCH_H

#include <linux/perf_sw_branch.h>
#include <asm/ptrace.h>

bool __sw_branch_debug(struct pt_regs *regs, unsigned long *dr6);
void __sw_branch_yield(int slot);

/* From hw_breakpoint.c */
int hw_breakpoint_borrow(unsigned long addr);
void hw_breakpoint_return(int slot);

/*
 * For a fault that the task may survive. One whose instruction is emulated leaves
 * the resume flag set, which would hide a stop on the next.
 */
static __always_inline void sw_branch_fault(struct pt_regs *regs)
{
	if (perf_sw_branch_enabled() && user_mode(regs))
		perf_sw_branch_pause(regs->ip);
}

/*
 * For a debug exception from user space. Takes a burst's own bits out of @dr6,
 * and returns true if the exception had no other cause.
 */
static __always_inline bool sw_branch_debug(struct pt_regs *regs, unsigned long *dr6)
{
	return perf_sw_branch_enabled() && __sw_branch_debug(regs, dr6);
}

/* A breakpoint event is about to use this debug register. */
static __always_inline void sw_branch_yield(int slot)
{
	if (perf_sw_branch_enabled())
		__sw_branch_yield(slot);
}

#endif /* _ASM_X86_SW_BRANCH_H */
