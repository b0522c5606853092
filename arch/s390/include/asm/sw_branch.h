/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_S390_SW_BRANCH_H
#define _ASM_S390_SW_BRANCH_H

#include <linux/context_tracking_state.h>
#include <linux/perf_sw_branch.h>
#include <asm/lowcore.h>
#include <asm/ptrace.h>
#include <asm/vtime.h>

/* The PER code has the layout of the event masks in control register 9. */
#define PER_CODE_BRANCH	(PER_EVENT_BRANCH >> 24)

#define PGM_INT_CODE_PROTECTION	0x04
#define PGM_INT_CODE_TX_ABORT	0x200

bool __sw_branch_pgm_check(struct pt_regs *regs);
void sw_branch_load_per_controls(void);
bool sw_branch_selftest_event(struct pt_regs *regs);
bool sw_branch_try_typed(const struct pt_regs *regs, unsigned long from);
unsigned int sw_branch_type(const struct pt_regs *regs, unsigned long addr);

/* Is this program check a successful-branching event, and nothing else? */
static __always_inline bool sw_branch_only(const struct pt_regs *regs)
{
	return (u8)regs->int_code == PGM_INT_CODE_PER && get_lowcore()->per_code == PER_CODE_BRANCH;
}

/* Where the program will go on if the kernel can mend the cause of this program check */
static __always_inline unsigned long sw_branch_resume_address(const struct pt_regs *regs)
{
	/* A transaction's branches have been missed. */
	if (regs->int_code & PGM_INT_CODE_TX_ABORT)
		return 0;
	/* This one suppresses its instruction, and the handler goes back to it. */
	if ((regs->int_code & PGM_INT_CODE_MASK) == PGM_INT_CODE_PROTECTION)
		return regs->psw.addr - (regs->int_code >> 16);
	return regs->psw.addr;
}

#ifdef CONFIG_PERF_SW_BRANCH_STACK
/*
 * Record a branch and return true, if that is all there is to do. It creates no
 * work and leaves interrupts off, so the entry code can be skipped both ways.
 */
static __always_inline bool sw_branch_quick(struct pt_regs *regs)
{
	unsigned long from;

	if (!perf_sw_branch_enabled() || !user_mode(regs) || !sw_branch_only(regs))
		return false;

	from = get_lowcore()->per_address;
	if (likely(perf_sw_branch_mode() == PERF_SW_BRANCH_UNTYPED)) {
		if (!perf_sw_branch_try_taken(from, regs->psw.addr, PERF_BR_UNKNOWN))
			return false;
	} else {
		/* Decoding may fault or be traced, unknown to RCU and lockdep. */
		if (context_tracking_enabled() || IS_ENABLED(CONFIG_TRACE_IRQFLAGS) ||
		    !perf_sw_branch_armed() || !sw_branch_try_typed(regs, from))
			return false;
	}
	update_timer_sys();
	return true;
}

/*
 * Called for every other program check, before anything can overwrite its
 * lowcore fields. Returns true if it had a PER event that belongs to a burst.
 */
static __always_inline bool sw_branch_pgm_check(struct pt_regs *regs)
{
	if (!perf_sw_branch_enabled())
		return false;
	if (regs->int_code & PGM_INT_CODE_PER)
		return __sw_branch_pgm_check(regs);
	if (user_mode(regs))
		perf_sw_branch_pause(sw_branch_resume_address(regs));
	return false;
}
#else
static __always_inline bool sw_branch_quick(struct pt_regs *regs) { return false; }
static __always_inline bool sw_branch_pgm_check(struct pt_regs *regs) { return false; }
#endif

#endif /* _ASM_S390_SW_BRANCH_H */
