/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_POWERPC_SW_BRANCH_H
#define _ASM_POWERPC_SW_BRANCH_H

#include <linux/context_tracking_state.h>
#include <linux/perf_sw_branch.h>
#include <asm/interrupt.h>
#include <asm/ptrace.h>

bool __sw_branch_quick(struct pt_regs *regs);
void __sw_branch_exception(struct pt_regs *regs);
bool __sw_branch_trace(struct pt_regs *regs);
bool sw_branch_selftest_trace(struct pt_regs *regs);

/*
 * Returns true if this interrupt is a burst's and has been dealt with. That
 * creates no work, so the generic entry code can be skipped both ways. But the
 * look ahead may fault, for which RCU has to be watching.
 */
static __always_inline bool sw_branch_quick(struct pt_regs *regs)
{
	return perf_sw_branch_enabled() && TRAP(regs) == INTERRUPT_TRACE && user_mode(regs) &&
	       !context_tracking_enabled() && __sw_branch_quick(regs);
}

/* Called for every other synchronous interrupt, before it enables interrupts */
static __always_inline void sw_branch_exception(struct pt_regs *regs)
{
	if (perf_sw_branch_enabled() && TRAP(regs) != INTERRUPT_TRACE && user_mode(regs))
		__sw_branch_exception(regs);
}

/* Returns true if this trace interrupt belongs to a burst. */
static __always_inline bool sw_branch_trace(struct pt_regs *regs)
{
	return perf_sw_branch_enabled() && __sw_branch_trace(regs);
}

#endif /* _ASM_POWERPC_SW_BRANCH_H */
