// SPDX-License-Identifier: GPL-2.0
/*
 * Software branch stack back end, on MSR[BE]
 *
 * The trace interrupt follows every branch, taken or not, and does not say
 * where the branch was: by the time it could be read, CFAR may hold a kernel
 * address. So look ahead for the next branch before each return to user space.
 * That also finds the instructions that must not run while stepping.
 */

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
	u32 insn;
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

/* The primary opcodes that need a closer look */
#define OPS_OF_NOTE	(BIT_ULL(OP_PREFIX) | GENMASK_ULL(OP_XL, OP_BC) | BIT_ULL(31))

static __always_inline bool scan(struct next_branch *next, u32 __user *text)
{
	u32 insn;

	for (int left = MAX_LOOK_AHEAD; left; left--, text++) {
		unsafe_get_user(insn, text, fault);
		if (likely(!(OPS_OF_NOTE & BIT_ULL(get_op(insn)))))
			continue;

		if (likely(is_branch(insn))) {
			next->addr = (unsigned long)text;
			next->insn = insn;
			return true;
		}
		if (get_op(insn) == 31 ? must_not_be_interrupted(insn) :
		    get_op(insn) == OP_SC || is_xl(insn, XL_RFEBB))
			break;
		if (get_op(insn) == OP_PREFIX)
			text++;
	}
fault:
	return false;
}

static __always_inline bool find_next_branch(struct next_branch *next, unsigned long addr)
{
	u32 __user *text = (u32 __user *)addr;
	bool found;

	/* Prefixed instructions have two words. */
	if (!user_read_access_begin(text, MAX_LOOK_AHEAD * 2 * sizeof(*text)))
		return false;
	pagefault_disable();
	found = scan(next, text);
	pagefault_enable();
	user_read_access_end();
	return found;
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

/* Is this what the branch would have done? It is not if the code has changed since. */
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

/* Returns true if the burst goes on. */
static noinline bool report(const struct next_branch *branch, struct pt_regs *regs)
{
	bool taken = was_taken(branch->insn, regs);

	if (unlikely(!explains(branch, taken, regs))) {
		__perf_sw_branch_end();
		return false;
	}
	if (!taken)
		return perf_sw_branch_not_taken();
	return perf_sw_branch_taken(branch->addr, regs->nip, sw_branch_type(branch->insn));
}

#define PLAIN_BC_MASK	(GENMASK(31, 26) | INSN_AA | INSN_LK)

void sw_branch_burst_trace(struct pt_regs *regs)
{
	struct next_branch *branch = this_cpu_ptr(&next_branch);
	long moved = regs->nip - branch->addr, offset = (s16)branch->insn;
	bool more;

	/* Most traps follow a conditional branch whose outcome the address alone shows. */
	if (unlikely((branch->insn & PLAIN_BC_MASK) != OP_BC << 26 || offset == 4))
		more = report(branch, regs);
	else if (moved == 4)
		more = perf_sw_branch_not_taken();
	else if (likely(moved == offset && branch_is_conditional(branch->insn)))
		more = perf_sw_branch_taken(branch->addr, regs->nip, PERF_BR_COND);
	else
		more = report(branch, regs);

	if (likely(more) && unlikely(!find_next_branch(branch, regs->nip)))
		__perf_sw_branch_end();
}
