/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ASM_SW_BRANCH_H
#define __ASM_SW_BRANCH_H

#include <linux/perf_sw_branch.h>

void __sw_branch_breakpoint(struct pt_regs *regs);
void __sw_branch_yield(int slot);

/* From hw_breakpoint.c */
int hw_breakpoint_borrow(unsigned long addr);
void hw_breakpoint_return(int slot);

/* For a breakpoint exception from EL0, once the events have seen it */
static __always_inline void sw_branch_breakpoint(struct pt_regs *regs)
{
	if (perf_sw_branch_enabled())
		__sw_branch_breakpoint(regs);
}

/* A breakpoint event is about to use this pair of registers. */
static __always_inline void sw_branch_yield(int slot)
{
	if (perf_sw_branch_enabled())
		__sw_branch_yield(slot);
}

#endif /* __ASM_SW_BRANCH_H */
