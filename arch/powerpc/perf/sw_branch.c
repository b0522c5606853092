// SPDX-License-Identifier: GPL-2.0
/*
 * Software branch stack back end, on MSR[BE]
 *
 * The trace interrupt follows every branch, taken or not. Nothing reliably says
 * where the branch was: CFAR may hold a kernel address by the time it is read,
 * and SIAR is the PMU's to overwrite. So look ahead for the next branch before
 * each return to user space. That also finds the instructions that must not run
 * while stepping.
 */

#include <linux/kprobes.h>
#include <linux/perf_event.h>
#include <asm/interrupt.h>
#include <asm/sw_branch.h>

#include "sw_branch.h"

/* Longer straight-line code ends the burst. */
#define MAX_LOOK_AHEAD	256

#define X_LWARX		20
#define X_LBARX		52
#define X_LDARX		84
#define X_LHARX		116
#define X_LQARX		276
#define X_TBEGIN	654

struct next_branch {
	unsigned long addr;
	u32 insn;		/* 0 if there is no burst */
};

static DEFINE_PER_CPU(struct next_branch, next_branch);

/*
 * An interrupt drops a reservation and dooms a transaction, so a loop around
 * either would make no progress while it is stepped.
 */
static bool must_not_be_interrupted(u32 insn)
{
	switch (get_xop(insn)) {
	case X_LWARX:
	case X_LBARX:
	case X_LDARX:
	case X_LHARX:
	case X_LQARX:
	case X_TBEGIN:
		return true;
	}
	return false;
}

/* Only these primary opcodes need a closer look. Bit 0 is the sign. */
static __always_inline bool is_of_note(u32 insn)
{
	u64 ops = PPC_BIT(OP_PREFIX) | PPC_BITMASK(OP_BC, OP_XL) | PPC_BIT(31);

	return (s64)(ops << get_op(insn)) < 0;
}

static __always_inline bool find_next_branch(struct next_branch *next, unsigned long addr)
{
	u32 __user *text = (u32 __user *)addr;
	u32 insn;

	pagefault_disable();
	/* Prefixed instructions have two words. */
	if (!user_read_access_begin(text, MAX_LOOK_AHEAD * 2 * sizeof(*text)))
		goto out;

	for (int left = MAX_LOOK_AHEAD; left; left--, text++) {
		unsafe_get_user(insn, text, fail);
		if (likely(!is_of_note(insn)))
			continue;

		if (likely(is_branch(insn))) {
			next->addr = (unsigned long)text;
			next->insn = insn;
			user_read_access_end();
			pagefault_enable();
			return true;
		}
		if (get_op(insn) == 31 ? must_not_be_interrupted(insn) :
		    get_op(insn) == OP_SC || is_xl(insn, XL_RFEBB))
			break;
		if (get_op(insn) == OP_PREFIX)
			text++;
	}
fail:
	user_read_access_end();
out:
	pagefault_enable();
	return false;
}

bool arch_sw_branch_arm(struct pt_regs *regs)
{
	/* Stepping for a debugger, a uprobe or a watchpoint */
	if (regs->msr & (MSR_SE | MSR_BE))
		return false;
	/* An event-based branch would move the program with no trap. */
	if (!sw_branch_native(regs) || MSR_TM_ACTIVE(regs->msr) || current->thread.used_ebb)
		return false;
	if (!find_next_branch(this_cpu_ptr(&next_branch), regs->nip))
		return false;

	regs_set_return_msr(regs, regs->msr | MSR_BE);
	return true;
}

void arch_sw_branch_disarm(struct pt_regs *regs)
{
	regs_set_return_msr(regs, regs->msr & ~MSR_BE);
	__this_cpu_write(next_branch.insn, 0);

	/* If the PMU's interrupt led here, keep the sample from taking SIAR for its address. */
	if (TRAP(regs) == INTERRUPT_PERFMON)
		regs->result = 0;
}

unsigned int sw_branch_type(u32 insn)
{
	bool conditional = branch_is_conditional(insn);

	if (branch_is_call(insn)) {
		if (conditional)
			return PERF_BR_COND_CALL;
		return is_direct_branch(insn) ? PERF_BR_CALL : PERF_BR_IND_CALL;
	}
	if (is_xl(insn, XL_BCLR))
		return conditional ? PERF_BR_COND_RET : PERF_BR_RET;
	if (conditional)
		return PERF_BR_COND;
	return is_direct_branch(insn) ? PERF_BR_UNCOND : PERF_BR_IND;
}

/* A branch leaves CR as it was, and CTR as it was when tested. */
static bool was_taken(u32 insn, const struct pt_regs *regs)
{
	unsigned int bo = branch_options(insn);
	bool cr_bit = regs->ccr & BIT(31 - get_ra(insn));

	if (!(bo & BO_IGNORE_CTR) && !regs->ctr != !!(bo & BO_CTR_ZERO))
		return false;
	return (bo & BO_IGNORE_CR) || cr_bit == !!(bo & BO_CR_SET);
}

/* Is this what the branch would have done? It seldom is if the code has changed since. */
static bool explains(const struct next_branch *branch, bool taken, const struct pt_regs *regs)
{
	u32 insn = branch->insn;

	if ((insn & INSN_LK) && regs->link != branch->addr + 4)
		return false;
	if (!taken)
		return regs->nip == branch->addr + 4;
	if (is_direct_branch(insn))
		return regs->nip == direct_target(insn, branch->addr);
	if (is_xl(insn, XL_BCCTR))
		return regs->nip == (regs->ctr & ~3UL);
	/* pt_regs holds neither TAR nor the link register that a call replaced. */
	return !is_xl(insn, XL_BCLR) || (insn & INSN_LK) || regs->nip == (regs->link & ~3UL);
}

static __always_inline void look_ahead(struct next_branch *branch, unsigned long nip)
{
	if (unlikely(!find_next_branch(branch, nip)))
		__perf_sw_branch_finish();
}

static noinline bool any_trace(struct pt_regs *regs, struct next_branch *branch)
{
	bool taken, more = false;

	if (!user_mode(regs))
		return sw_branch_selftest_trace(regs);
	if (!branch->insn)
		return false;

	taken = was_taken(branch->insn, regs);
	if (unlikely(!explains(branch, taken, regs)))
		__perf_sw_branch_finish();
	else if (taken)
		more = perf_sw_branch_taken(branch->addr, regs->nip, sw_branch_type(branch->insn));
	else
		more = perf_sw_branch_not_taken();

	if (likely(more))
		look_ahead(branch, regs->nip);
	return true;
}
NOKPROBE_SYMBOL(any_trace);

#define PLAIN_BC_MASK	(GENMASK(31, 26) | INSN_AA | INSN_LK)

/*
 * Most traps follow a conditional branch whose outcome the address alone shows.
 * A kernel address is neither outcome.
 */
bool __sw_branch_trace(struct pt_regs *regs)
{
	struct next_branch *branch = raw_cpu_ptr(&next_branch);
	long moved = regs->nip - branch->addr, offset = (s16)branch->insn;
	unsigned long nip = regs->nip;
	bool more;

	if (unlikely((branch->insn & PLAIN_BC_MASK) != OP_BC << 26))
		return any_trace(regs, branch);
	if (moved == offset) {
		if (unlikely(moved == 4 || !branch_is_conditional(branch->insn)))
			return any_trace(regs, branch);
		more = perf_sw_branch_taken(branch->addr, nip, PERF_BR_COND);
	} else {
		if (unlikely(moved != 4))
			return any_trace(regs, branch);
		more = perf_sw_branch_not_taken();
	}

	if (likely(more))
		look_ahead(branch, nip);
	return true;
}
NOKPROBE_SYMBOL(__sw_branch_trace);
