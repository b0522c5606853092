// SPDX-License-Identifier: GPL-2.0
/*
 * Software branch stack back end, on PER successful-branching events
 */

#include <linux/kprobes.h>
#include <linux/perf_event.h>
#include <linux/stacktrace.h>
#include <asm/ctlreg.h>
#include <asm/lowcore.h>
#include <asm/ptrace.h>
#include <asm/sw_branch.h>

/*
 * An event would abort a transaction, so they are suppressed inside one. The
 * event at its end stops the burst, which has missed the branches in between.
 */
#define BURST_CONTROL	(PER_EVENT_BRANCH | PER_CONTROL_SUSPENSION | PER_EVENT_TRANSACTION_END)

/*
 * The address range in control registers 10 and 11 does not apply to these
 * events. Nothing needs the old controls back: they are inert without the PSW's
 * PER bit, and update_cr_regs() and kprobes load their own before they set it.
 */
void sw_branch_load_per_controls(void)
{
	struct ctlreg control;

	local_ctl_store(9, &control);
	if (control.val != BURST_CONTROL) {
		control.val = BURST_CONTROL;
		local_ctl_load(9, &control);
	}
}

bool arch_sw_branch_arm(struct pt_regs *regs)
{
	/* Single stepping, for a debugger or a uprobe, or a watchpoint */
	if (regs->psw.mask & PSW_MASK_PER)
		return false;

	sw_branch_load_per_controls();
	regs->psw.mask |= PSW_MASK_PER;
	return true;
}

void arch_sw_branch_disarm(struct pt_regs *regs)
{
	regs->psw.mask &= ~PSW_MASK_PER;
}

/* All but the branches of a burst that needs no types */
bool __sw_branch_pgm_check(struct pt_regs *regs)
{
	bool per = regs->int_code & PGM_INT_CODE_PER;
	unsigned long from = get_lowcore()->per_address;
	unsigned int type = PERF_BR_UNKNOWN;

	if (!user_mode(regs))
		return per && sw_branch_selftest_event(regs);
	if (!perf_sw_branch_active())
		return false;

	/* The type stays unknown if another thread has changed or unmapped the code. */
	if (sw_branch_only(regs))
		type = sw_branch_type(regs, from);

	if (type == PERF_BR_UNKNOWN)
		__perf_sw_branch_finish();
	else
		perf_sw_branch_taken(from, regs->psw.addr, type);
	return per;
}
NOKPROBE_SYMBOL(__sw_branch_pgm_check);

void arch_sw_branch_walk_calls(bool (*consume)(void *cookie, unsigned long ip), void *cookie,
			       struct pt_regs *regs)
{
	/* No call precedes a signal trampoline, so the consumer stops there. */
	arch_stack_walk_user(consume, cookie, regs);
}
