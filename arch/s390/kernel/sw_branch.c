// SPDX-License-Identifier: GPL-2.0
/*
 * Software branch stack back end, on PER successful-branching events
 */

#include <linux/kprobes.h>
#include <linux/perf_event.h>
#include <linux/uaccess.h>
#include <asm/ctlreg.h>
#include <asm/facility.h>
#include <asm/lowcore.h>
#include <asm/ptrace.h>
#include <asm/sw_branch.h>

/*
 * An event would abort a transaction, so they are suppressed inside one. The
 * event at its end marks the gap that the branches in between have left.
 */
#define BURST_CONTROL	(PER_EVENT_BRANCH | PER_CONTROL_SUSPENSION | PER_EVENT_TRANSACTION_END)

#define FACILITY_TX		73
#define TBEGIN_OPCODE		0xe560
#define TBEGIN_SIZE		6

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

/*
 * An interrupt aborts a transaction, which then goes on after its TBEGIN with
 * a condition code. The way to the failure handler would be the profiler's doing.
 */
static bool transaction_was_aborted(struct pt_regs *regs)
{
	u16 opcode;

	if (!psw_bits(regs->psw).cc || !test_facility(FACILITY_TX))
		return false;
	return !copy_from_user_nofault(&opcode, (void __user *)(regs->psw.addr - TBEGIN_SIZE),
				       sizeof(opcode)) && opcode == TBEGIN_OPCODE;
}

/* Decoding would cost as much as the trap that tells. */
bool arch_sw_branch_may_come_within(struct pt_regs *regs, unsigned int bytes)
{
	return true;
}

bool arch_sw_branch_arm(struct pt_regs *regs)
{
	/* Single stepping, for a debugger or a uprobe, or a watchpoint */
	if (regs->psw.mask & PSW_MASK_PER)
		return false;
	if (transaction_was_aborted(regs))
		return false;

	sw_branch_load_per_controls();
	regs->psw.mask |= PSW_MASK_PER;
	return true;
}

bool arch_sw_branch_disarm(struct pt_regs *regs)
{
	regs->psw.mask &= ~PSW_MASK_PER;
	return true;
}

bool sw_branch_try_typed(const struct pt_regs *regs, unsigned long from)
{
	unsigned int type = sw_branch_type(regs, from);

	return type != PERF_BR_UNKNOWN && perf_sw_branch_try_taken(from, regs->psw.addr, type);
}
NOKPROBE_SYMBOL(sw_branch_try_typed);

/* A PER event that sw_branch_quick() has not dealt with */
bool __sw_branch_pgm_check(struct pt_regs *regs)
{
	bool armed = perf_sw_branch_armed();
	unsigned long from = get_lowcore()->per_address;
	unsigned int type = PERF_BR_UNKNOWN;

	if (!user_mode(regs))
		return sw_branch_selftest_event(regs);

	if ((regs->int_code & PGM_INT_CODE_MASK) || !armed) {
		/* A branch may have been missed, so no run can go on. */
		perf_sw_branch_pause(0);
		return armed;
	}

	if (sw_branch_only(regs)) {
		bool typed = perf_sw_branch_mode() == PERF_SW_BRANCH_TYPED;

		/* The type stays unknown if another thread has changed or unmapped the code. */
		if (typed) {
			type = sw_branch_type(regs, from);
			perf_sw_branch_worked(1);
		}
		if (!typed || type != PERF_BR_UNKNOWN) {
			perf_sw_branch_taken(from, regs->psw.addr, type);
			return true;
		}
	}
	perf_sw_branch_gap();
	return true;
}
NOKPROBE_SYMBOL(__sw_branch_pgm_check);
