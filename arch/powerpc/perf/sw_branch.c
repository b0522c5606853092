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

#include <linux/kernel_stat.h>
#include <linux/kprobes.h>
#include <linux/perf_event.h>
#include <asm/interrupt.h>
#include <asm/sw_branch.h>

#include "sw_branch.h"

/* Longer straight-line code leaves a gap. This bounds the time with interrupts off. */
#define MAX_LOOK_AHEAD		8192
/* Looking at this many instructions takes about as long as a trap. */
#define LOOK_AHEAD_PER_TRAP	56
/* Stopping at an instruction closes user access, and costs as much as this many. */
#define LOOK_AHEAD_PER_STOP	28

#define X_TBEGIN		654

/* Every load-and-reserve and store-conditional matches this, and little else does. */
#define ATOMIC_MASK		0xfc00003a
#define ATOMIC_VALUE		(OP_X << 26 | X_LWARX << 1)
#define OP_MASK			0xfc000000

/**
 * struct block - the straight-line code that the task is running
 * @start:	its first instruction
 * @end:	the branch at its end, or whatever else stopped the look ahead
 * @insn:	that branch, or 0 if no trap is expected
 * @mask:	with ATOMIC_VALUE, selects the X-form instructions to look at
 * @simple:	@insn, or 0 if @has_cas, @stores or @doomed is set
 * @has_cas:	the branch is in the middle of @cas
 * @stores:	it has a store-conditional
 * @interrupts:	this CPU's count when that was found
 * @doomed:	a store-conditional has lost its reservation to an interrupt, and
 *		no branch has been taken since
 * @owes_store: the branch follows the store of @cas, which is bound to fail
 * @cas:	see @has_cas
 * @work:	what it took to find, in traps
 * @traceable:	what find_block() returned
 * @found_in:	if that was dear and in an interrupt, 1 + this CPU's count of them
 */
struct block {
	u32 __user *start;
	u32 __user *end;
	u32 insn;
	u32 mask;
	u32 simple;
	bool has_cas;
	bool stores;
	u64 interrupts;
	bool doomed;
	bool owes_store;
	struct sw_branch_cas cas;
	unsigned long work;
	bool traceable;
	u64 found_in;
};

static DEFINE_PER_CPU(struct block, current_block);

static __always_inline unsigned long block_end(const struct block *block)
{
	return (unsigned long)block->end;
}

/* No more than a few pages are read, in order, and a gap follows user space. */
static __always_inline bool open_code(u32 __user *text)
{
	pagefault_disable();
	if (likely(user_read_access_begin(text, sizeof(*text))))
		return true;
	pagefault_enable();
	return false;
}

static __always_inline void close_code(void)
{
	user_read_access_end();
	pagefault_enable();
}

/*
 * Advance @text by less than @count instructions, to one that @mask selects or
 * whose opcode is from 16 to 19, as those of the branches and of sc are. Returns
 * it, or 0 after a fault, or else the last that was looked at. This loop is a
 * good part of every trap. No suffix of a prefixed instruction can stop it.
 */
static __always_inline u32 skip_open_code(u32 __user **text, unsigned long count, u32 mask)
{
	u32 __user *at = *text - 1;
	u32 insn, tmp;

	asm volatile("	mtctr	%[count]\n"
		     "1:	lwzu	%[insn],4(%[at])\n"
		     "	srwi	%[tmp],%[insn],28\n"
		     "	cmplwi	%[tmp],4\n"
		     "	beq	3f\n"
		     "	xor	%[tmp],%[insn],%[value]\n"
		     "	and.	%[tmp],%[tmp],%[mask]\n"
		     "	bdnzf	eq,1b\n"
		     "	b	3f\n"
		     "2:	li	%[insn],0\n"
		     "	addi	%[at],%[at],4\n"
		     "3:\n"
		     EX_TABLE(1b, 2b)
		     : [insn] "=&r" (insn), [tmp] "=&r" (tmp), [at] "+&b" (at)
		     : [count] "r" (count), [mask] "r" (mask), [value] "r" (ATOMIC_VALUE)
		     : "ctr", "cr0", "memory");
	*text = at;
	return insn;
}

static __always_inline u32 skip_plain_code(u32 __user **text, unsigned long count, u32 mask)
{
	u32 insn;

	if (!open_code(*text))
		return 0;
	insn = skip_open_code(text, count, mask);
	close_code();
	return insn;
}

static u64 count_interrupts(void)
{
	return kstat_cpu_irqs_sum(smp_processor_id()) + arch_irq_stat_cpu(smp_processor_id());
}

/*
 * Follow the X-form instruction at the block's end. @reserved is the load-and-reserve
 * that is in force. Returns false at a transaction, which a trap would abort for ever.
 */
static bool follow_atomics(struct block *block, u32 insn, u32 __user **reserved)
{
	switch (get_xop(insn)) {
	case X_LBARX: case X_LHARX: case X_LWARX: case X_LDARX: case X_LQARX:
		*reserved = block->end;
		break;
	case X_STBCX: case X_STHCX: case X_STWCX: case X_STDCX: case X_STQCX:
		block->stores = true;
		/* The timer counts its interrupt when it is done. */
		block->interrupts = count_interrupts() + !!in_hardirq();
		block->doomed |= !*reserved;
		*reserved = NULL;
		break;
	case X_TBEGIN:
		return false;
	}
	return true;
}

/* A trap between a load-and-reserve and its store would make the store fail every time. */
static bool can_cross_atomic(struct block *block, u32 __user *reserved)
{
	block->simple = 0;
	block->has_cas = block->insn && branch_is_conditional(block->insn) &&
			 !(block->insn & INSN_LK) &&
			 sw_branch_match_cas(&block->cas, (unsigned long)reserved,
					     block_end(block));
	return block->has_cas;
}

/*
 * Describe the block at @start. One that cannot be read to its end will fault
 * there, and is looked at again afterwards. Returns false if it must not be traced.
 */
static bool find_block(struct block *block, u32 __user *start)
{
	u32 __user *limit = start + MAX_LOOK_AHEAD, *reserved = NULL;
	bool traceable = true;
	u32 insn;

	block->start = start;
	block->insn = 0;
	block->stores = false;
	block->found_in = 0;
	for (block->end = start; traceable && block->end < limit; block->end++) {
		insn = skip_plain_code(&block->end, limit - block->end, block->mask);
		if (is_branch(insn))
			block->insn = insn;
		if (block->insn || !insn || get_op(insn) == OP_SC)
			break;
		if (is_xl(insn, XL_RFEBB) ||
		    (get_op(insn) == OP_X && !follow_atomics(block, insn, &reserved)))
			traceable = false;
		limit -= LOOK_AHEAD_PER_STOP;
	}

	block->work = (MAX_LOOK_AHEAD - (limit - block->end)) / LOOK_AHEAD_PER_TRAP;
	perf_sw_branch_worked(block->work);
	block->simple = block->stores || block->doomed ? 0 : block->insn;
	return traceable && (!reserved || can_cross_atomic(block, reserved));
}

bool arch_sw_branch_may_come_within(struct pt_regs *regs, unsigned int bytes)
{
	u32 __user *start = (u32 __user *)regs->nip, *end = start;
	unsigned int count = bytes / sizeof(*start) + 2;

	skip_plain_code(&end, count, ATOMIC_MASK);
	return end - start < count - 1;
}

/* An interrupt may run many timers, and each arms the CPU again. Few blocks are dear to find. */
static bool find_first_block(struct block *block, const struct pt_regs *regs)
{
	u32 __user *start = (u32 __user *)regs->nip;

	if (unlikely(block->found_in) && in_hardirq() && block->start == start &&
	    block->found_in == count_interrupts() + 1)
		return block->traceable;

	block->doomed = false;
	block->has_cas = false;
	block->owes_store = false;
	/* The first tbegin. traps for the facility, which pauses the burst. */
	block->mask = regs->msr & MSR_TM ? OP_MASK : ATOMIC_MASK;
	block->traceable = find_block(block, start);
	if (block->work && in_hardirq())
		block->found_in = count_interrupts() + 1;
	return block->traceable;
}

bool arch_sw_branch_arm(struct pt_regs *regs)
{
	/* Stepping for a debugger, a uprobe or a watchpoint */
	if (regs->msr & (MSR_SE | MSR_BE))
		return false;
	if (MSR_TM_ACTIVE(regs->msr) || test_thread_flag(TIF_RESTORE_TM))
		return false;
	/* An event-based branch would move the program with no trap. */
	if (!sw_branch_native(regs) || current->thread.used_ebb)
		return false;
	if (!find_first_block(this_cpu_ptr(&current_block), regs))
		return false;

	regs_set_return_msr(regs, regs->msr | MSR_BE);
	return true;
}

static bool is_in_block(const struct block *block, unsigned long nip)
{
	return nip >= (unsigned long)block->start && nip <= block_end(block) + 4;
}

bool arch_sw_branch_disarm(struct pt_regs *regs)
{
	struct block *block = this_cpu_ptr(&current_block);

	regs_set_return_msr(regs, regs->msr & ~MSR_BE);
	block->simple = 0;

	/* If the PMU's interrupt led here, keep a sample from taking SIAR for its address. */
	if (TRAP(regs) == INTERRUPT_PERFMON)
		regs->result = 0;

	return is_in_block(block, regs->nip);
}

/* A branch leaves CR as it was, and CTR as it was when tested. */
static __always_inline bool was_taken(u32 insn, const struct pt_regs *regs)
{
	unsigned int bo = branch_options(insn);
	bool cr_bit = regs->ccr & BIT(31 - get_ra(insn));

	if (!(bo & BO_IGNORE_CTR) && !regs->ctr != !!(bo & BO_CTR_ZERO))
		return false;
	return (bo & BO_IGNORE_CR) || cr_bit == !!(bo & BO_CR_SET);
}

/* Is this what the branch would have done? It seldom is if the code has changed since. */
static __always_inline bool explains(const struct block *block, bool taken,
				     const struct pt_regs *regs)
{
	u32 insn = block->insn;

	if (!insn || ((insn & INSN_LK) && regs->link != block_end(block) + 4))
		return false;
	if (!taken)
		return regs->nip == block_end(block) + 4;
	if (is_direct_branch(insn))
		return regs->nip == direct_target(insn, block_end(block));
	if (is_xl(insn, XL_BCCTR))
		return regs->nip == (regs->ctr & ~3UL);
	/* pt_regs holds neither TAR nor the link register that a call replaced. */
	return !is_xl(insn, XL_BCLR) || (insn & INSN_LK) || regs->nip == (regs->link & ~3UL);
}

#define PLAIN_BC_MASK	(GENMASK(31, 26) | INSN_AA | INSN_LK)

static __always_inline bool try_plain_taken(const struct block *block, const struct pt_regs *regs)
{
	if (likely(perf_sw_branch_mode() == PERF_SW_BRANCH_UNTYPED))
		return perf_sw_branch_try_taken(block_end(block), regs->nip, PERF_BR_UNKNOWN);
	return perf_sw_branch_try_taken(block_end(block), regs->nip,
					branch_is_conditional(block->simple) ? PERF_BR_COND :
									       PERF_BR_UNCOND);
}

static __always_inline bool try_to_report(const struct block *block, const struct pt_regs *regs)
{
	long moved = regs->nip - block_end(block), offset = (s16)block->simple;
	u32 insn = block->simple;
	bool taken;

	/* Most traps follow a conditional branch whose outcome the address alone shows. */
	if (likely((insn & PLAIN_BC_MASK) == OP_BC << 26)) {
		if (moved != offset)
			return moved == 4 && perf_sw_branch_try_not_taken();
		if (likely(offset != 4))
			return try_plain_taken(block, regs);
	}

	taken = was_taken(insn, regs);
	if (!explains(block, taken, regs))
		return false;
	if (!taken)
		return perf_sw_branch_try_not_taken();
	return perf_sw_branch_try_taken(block_end(block), regs->nip, sw_branch_type(insn));
}

/*
 * The usual trap from user space, which leads to a short block with no atomics
 * and leaves the core nothing to do. Returns false, having done nothing, at others.
 */
bool __sw_branch_quick(struct pt_regs *regs)
{
	struct block *block = raw_cpu_ptr(&current_block);
	u32 __user *end = (u32 __user *)regs->nip;
	bool done;
	u32 insn;

	/* Or the compiler saves another register, for a part of this address. */
	OPTIMIZER_HIDE_VAR(block);
	if (unlikely(!block->simple || !open_code(end)))
		return false;
	insn = skip_open_code(&end, LOOK_AHEAD_PER_TRAP, block->mask);
	done = is_branch(insn) && try_to_report(block, regs);
	if (likely(done)) {
		block->start = (u32 __user *)regs->nip;
		block->end = end;
		block->insn = insn;
		block->simple = insn;
	}
	/* This may make a call, so any earlier it would have to save five registers. */
	close_code();
	return done;
}
NOKPROBE_SYMBOL(__sw_branch_quick);

/* Is a branch that has been taken the retry of a store that an interrupt made fail? */
static bool was_provoked(const struct block *block)
{
	/* Other timers, such as another profiler's, do not pause the burst. */
	return block->doomed ||
	       (unlikely(block->stores) && block->interrupts != count_interrupts());
}

/* The program's own store could never succeed, or even fault, under the burst. */
static bool store_for_program(struct block *block, struct pt_regs *regs)
{
	if (!sw_branch_finish_cas(&block->cas, regs)) {
		perf_sw_branch_end();
		return false;
	}
	block->doomed = false;
	return perf_sw_branch_not_taken();
}

/* Report a trap. Returns as perf_sw_branch_taken() does. */
static bool report(struct block *block, struct pt_regs *regs)
{
	bool in_cas = block->has_cas, owes_store = block->owes_store;
	bool taken = was_taken(block->insn, regs);

	block->has_cas = false;
	block->owes_store = false;
	if (unlikely(!explains(block, taken, regs)))
		goto gap;
	if (unlikely(owes_store) && block_end(block) == block->cas.store_addr + 4 &&
	    !(regs->ccr & CCR_CR0_EQ))
		return store_for_program(block, regs);

	if (taken) {
		if (was_provoked(block))
			goto gap;
		return perf_sw_branch_taken(block_end(block), regs->nip,
					    sw_branch_type(block->insn));
	}
	if (unlikely(in_cas)) {
		sw_branch_note_loaded(&block->cas, regs);
		if (!block->cas.late)
			return store_for_program(block, regs);
		block->owes_store = true;
	}
	return perf_sw_branch_not_taken();

gap:
	perf_sw_branch_gap();
	return false;
}

bool __sw_branch_trace(struct pt_regs *regs)
{
	struct block *block = this_cpu_ptr(&current_block);

	if (!user_mode(regs))
		return sw_branch_selftest_trace(regs);
	if (!perf_sw_branch_armed())
		return false;

	if (report(block, regs) && !find_block(block, (u32 __user *)regs->nip))
		perf_sw_branch_end();
	return true;
}
NOKPROBE_SYMBOL(__sw_branch_trace);

void __sw_branch_exception(struct pt_regs *regs)
{
	/* QEMU gives no trace interrupt for a branch to a page that is not in memory. */
	if (TRAP(regs) == INTERRUPT_INST_STORAGE && perf_sw_branch_armed() &&
	    !is_in_block(this_cpu_ptr(&current_block), regs->nip))
		__sw_branch_trace(regs);
	perf_sw_branch_pause(regs->nip);
}
NOKPROBE_SYMBOL(__sw_branch_exception);
