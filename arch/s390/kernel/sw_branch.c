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

/* The PER code has the layout of the event masks in control register 9. */
#define PER_CODE_BRANCH	(PER_EVENT_BRANCH >> 24)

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

static noinline void typed_branch(struct pt_regs *regs, unsigned long from)
{
	unsigned int type = sw_branch_type(regs, from);

	/* Another thread has changed or unmapped the code. */
	if (type == PERF_BR_UNKNOWN)
		__perf_sw_branch_end();
	else
		perf_sw_branch_taken(from, regs->psw.addr, type);
}

bool __sw_branch_pgm_check(struct pt_regs *regs)
{
	enum perf_sw_branch_mode mode = __this_cpu_read(perf_sw_branch_mode);
	u16 code = regs->int_code & (PGM_INT_CODE_PER | PGM_INT_CODE_MASK);
	struct lowcore *lc = get_lowcore();

	if (!user_mode(regs))
		return (code & PGM_INT_CODE_PER) && sw_branch_selftest_event(regs);
	if (mode == PERF_SW_BRANCH_IDLE)
		return false;

	if (unlikely(code != PGM_INT_CODE_PER || lc->per_code != PER_CODE_BRANCH)) {
		__perf_sw_branch_end();
		return code & PGM_INT_CODE_PER;
	}

	if (mode == PERF_SW_BRANCH_TYPED)
		typed_branch(regs, lc->per_address);
	else
		perf_sw_branch_taken(lc->per_address, regs->psw.addr, PERF_BR_UNKNOWN);
	return true;
}
NOKPROBE_SYMBOL(__sw_branch_pgm_check);

void arch_sw_branch_walk_calls(bool (*consume)(void *cookie, unsigned long ip), void *cookie,
			       struct pt_regs *regs)
{
	/* No call precedes a signal trampoline, so the consumer stops there. */
	arch_stack_walk_user(consume, cookie, regs);
}
