/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_POWERPC_SW_BRANCH_H
#define _ASM_POWERPC_SW_BRANCH_H

#include <linux/perf_sw_branch.h>
#include <asm/interrupt.h>
#include <asm/ptrace.h>

bool __sw_branch_trace(struct pt_regs *regs);
bool sw_branch_selftest_trace(struct pt_regs *regs);

/* Called for every synchronous interrupt, before it enables interrupts */
static __always_inline void sw_branch_exception(struct pt_regs *regs)
{
	if (perf_sw_branch_enabled() && TRAP(regs) != INTERRUPT_TRACE && user_mode(regs))
		perf_sw_branch_pause(regs->nip);
}

/* Returns true if this trace interrupt belongs to a burst. */
static __always_inline bool sw_branch_trace(struct pt_regs *regs)
{
	return perf_sw_branch_enabled() && __sw_branch_trace(regs);
}

#endif /* _ASM_POWERPC_SW_BRANCH_H */
