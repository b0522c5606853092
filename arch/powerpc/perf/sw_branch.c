// SPDX-License-Identifier: GPL-2.0
/*
 * Software branch stack back end, on MSR[BE]
 *
 * The trace interrupt follows every branch, taken or not. Nothing reliably says
 * where the branch was: CFAR may hold a kernel address by the time it is read,
 * and SIAR is the PMU's to overwrite. So look ahead for the next branch before
 * each return to user space. That also finds the atomic sequences, which an
 * interrupt disturbs.
 */

#include <linux/kprobes.h>
#include <linux/perf_event.h>
#include <asm/interrupt.h>
#include <asm/sw_branch.h>

#include "sw_branch.h"

/* Longer straight-line code leaves a gap. This bounds the time with interrupts off. */
#define MAX_LOOK_AHEAD		8192
/* Looking at this many instructions takes about as long as a trap. */
#define LOOK_AHEAD_PER_TRAP	48

#define X_TBEGIN		654

/**
 * struct block - the straight-line code that the task is running
 * @start:	its first instruction
 * @end:	the branch at its end, or whatever else stopped the look ahead
 * @insn:	that branch, or 0 if no trap is expected
 * @simple:	@insn, or 0 if either of the next two is set
 * @has_cas:	the branch is in the middle of @cas
 * @doomed:	a store-conditional has lost its reservation to an interrupt, and
 *		no branch has been taken since
 * @cas:	see @has_cas
 */
struct block {
	unsigned long start;
	unsigned long end;
	u32 insn;
	u32 simple;
	bool has_cas;
	bool doomed;
	struct sw_branch_cas cas;
};

static DEFINE_PER_CPU(struct block, current_block);

/* Only these primary opcodes need a closer look. Bit 0 is the sign. */
static __always_inline bool is_of_note(u32 insn)
{
	u64 ops = PPC_BIT(OP_PREFIX) | PPC_BITMASK(OP_BC, OP_XL) | PPC_BIT(OP_X);

	return (s64)(ops << get_op(insn)) < 0;
}

/*
 * Follow an X-form instruction at @text. @reserved is the load-and-reserve that
 * is in force. Returns false at a transaction, which a trap would abort for ever.
 */
static __always_inline bool follow_atomics(struct block *block, u32 insn, u32 __user *text,
					   u32 __user **reserved)
{
	switch (get_xop(insn)) {
	case X_LBARX: case X_LHARX: case X_LWARX: case X_LDARX: case X_LQARX:
		*reserved = text;
		break;
	case X_STBCX: case X_STHCX: case X_STWCX: case X_STDCX: case X_STQCX:
		block->doomed |= !*reserved;
		*reserved = NULL;
		break;
	case X_TBEGIN:
		return false;
	}
	return true;
}

/* A trap between a load-and-reserve and its store would make the store fail every time. */
static noinline bool can_cross_atomic(struct block *block, u32 __user *reserved)
{
	block->simple = 0;
	block->has_cas = block->insn && branch_is_conditional(block->insn) &&
			 !(block->insn & INSN_LK) &&
			 sw_branch_match_cas(&block->cas, (unsigned long)reserved, block->end);
	return block->has_cas;
}

/*
 * Describe the block at @addr. One that cannot be read to its end will fault
 * there, and is looked at again afterwards. Returns false if it must not be traced.
 */
static __always_inline bool find_block(struct block *block, unsigned long addr)
{
	u32 __user *text = (u32 __user *)addr, *reserved = NULL;
	u32 __user *limit = text + MAX_LOOK_AHEAD;
	bool traceable = true;
	u32 insn, branch = 0;

	pagefault_disable();
	if (!user_read_access_begin(text, MAX_LOOK_AHEAD * sizeof(*text))) {
		traceable = false;
		goto out;
	}
	for (; text < limit; text++) {
		unsafe_get_user(insn, text, stop);
		if (likely(!is_of_note(insn)))
			continue;

		if (likely(is_branch(insn))) {
			branch = insn;
			break;
		}
		if (get_op(insn) == OP_X)
			traceable = follow_atomics(block, insn, text, &reserved);
		else if (get_op(insn) == OP_PREFIX)
			text++;
		else if (get_op(insn) == OP_SC)
			break;
		else
			traceable = !is_xl(insn, XL_RFEBB);
		if (!traceable)
			break;
	}
stop:
	user_read_access_end();
out:
	pagefault_enable();

	block->start = addr;
	block->end = (unsigned long)text;
	block->insn = branch;
	block->simple = block->doomed ? 0 : branch;
	if (unlikely(block->end - addr >= LOOK_AHEAD_PER_TRAP * sizeof(insn)))
		perf_sw_branch_worked((block->end - addr) / (LOOK_AHEAD_PER_TRAP * sizeof(insn)));
	return traceable && (likely(!reserved) || can_cross_atomic(block, reserved));
}

bool arch_sw_branch_arm(struct pt_regs *regs)
{
	struct block *block = this_cpu_ptr(&current_block);

	/* Stepping for a debugger, a uprobe or a watchpoint */
	if (regs->msr & (MSR_SE | MSR_BE))
		return false;
	if (MSR_TM_ACTIVE(regs->msr) || test_thread_flag(TIF_RESTORE_TM))
		return false;
	/* An event-based branch would move the program with no trap. */
	if (!sw_branch_native(regs) || current->thread.used_ebb)
		return false;

	block->doomed = false;
	block->has_cas = false;
	if (!find_block(block, regs->nip)) {
		block->simple = 0;
		return false;
	}

	regs_set_return_msr(regs, regs->msr | MSR_BE);
	return true;
}

bool arch_sw_branch_disarm(struct pt_regs *regs)
{
	struct block *block = this_cpu_ptr(&current_block);

	regs_set_return_msr(regs, regs->msr & ~MSR_BE);
	block->simple = 0;

	/* If the PMU's interrupt led here, keep a sample from taking SIAR for its address. */
	if (TRAP(regs) == INTERRUPT_PERFMON)
		regs->result = 0;

	/* QEMU gives no trace interrupt for a branch to a page that is not in memory. */
	return regs->nip >= block->start && regs->nip <= block->end + 4;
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
static bool explains(const struct block *block, bool taken, const struct pt_regs *regs)
{
	u32 insn = block->insn;

	if (!insn || ((insn & INSN_LK) && regs->link != block->end + 4))
		return false;
	if (!taken)
		return regs->nip == block->end + 4;
	if (is_direct_branch(insn))
		return regs->nip == direct_target(insn, block->end);
	if (is_xl(insn, XL_BCCTR))
		return regs->nip == (regs->ctr & ~3UL);
	/* pt_regs holds neither TAR nor the link register that a call replaced. */
	return !is_xl(insn, XL_BCLR) || (insn & INSN_LK) || regs->nip == (regs->link & ~3UL);
}

static __always_inline void look_ahead(struct block *block, unsigned long nip)
{
	if (unlikely(!find_block(block, nip)))
		perf_sw_branch_end();
}

static noinline bool any_trace(struct pt_regs *regs, struct block *block)
{
	bool taken, more = false, in_cas = block->has_cas;

	if (!user_mode(regs))
		return sw_branch_selftest_trace(regs);
	if (!perf_sw_branch_armed())
		return false;

	block->has_cas = false;
	taken = was_taken(block->insn, regs);
	/* The retry after a doomed store is not the program's doing. */
	if (unlikely(!explains(block, taken, regs) || (taken && block->doomed))) {
		perf_sw_branch_gap();
	} else if (taken) {
		more = perf_sw_branch_taken(block->end, regs->nip, sw_branch_type(block->insn));
	} else {
		if (unlikely(in_cas))
			sw_branch_finish_cas(&block->cas, regs);
		more = perf_sw_branch_not_taken();
	}

	if (likely(more))
		look_ahead(block, regs->nip);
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
	struct block *block = raw_cpu_ptr(&current_block);
	long moved = regs->nip - block->end, offset = (s16)block->simple;
	unsigned long nip = regs->nip;
	bool more;

	if (unlikely((block->simple & PLAIN_BC_MASK) != OP_BC << 26))
		return any_trace(regs, block);
	if (moved == offset) {
		if (unlikely(moved == 4 || !branch_is_conditional(block->simple)))
			return any_trace(regs, block);
		more = perf_sw_branch_taken(block->end, nip, PERF_BR_COND);
	} else {
		if (unlikely(moved != 4))
			return any_trace(regs, block);
		more = perf_sw_branch_not_taken();
	}

	if (likely(more))
		look_ahead(block, nip);
	return true;
}
NOKPROBE_SYMBOL(__sw_branch_trace);
