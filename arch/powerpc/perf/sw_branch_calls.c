// SPDX-License-Identifier: GPL-2.0
/*
 * The calls on a user stack, for the software branch stack's call-stack mode
 *
 * perf_callchain_user() reports both the link register and the saved one, and
 * leaves it to the tools to drop whichever is stale. A branch stack has no
 * such convention, so read the code to tell which of them is the return address.
 */

#include <linux/perf_event.h>
#include <asm/sw_branch.h>
#include <asm/vdso.h>

#include "callchain.h"
#include "sw_branch.h"

#define MAX_STEPS	256
#define MAX_FORKS	8
#define NR_SAVED_REGS	18

#define LR_SAVE		16

#define OP_ADDI		14
#define X_OR		444
#define RT_FIELD	(31 << 21)

struct frame_facts {
	unsigned long addr;	/* the next instruction to read */
	bool popped;		/* the frame was given back on the way here */
	bool reloaded;		/* the link register's save slot was read */
	u32 stale;		/* the registers that were loaded from elsewhere */
	bool lr_live;		/* the link register has yet to be saved */
};

static bool read_insn(u32 *insn, unsigned long addr)
{
	return !__read_user_stack((void __user *)addr, insn, sizeof(*insn));
}

static bool read_long(unsigned long *val, unsigned long addr)
{
	return !__read_user_stack((void __user *)addr, val, sizeof(*val));
}

static bool is_ds_form(u32 insn, unsigned int op, unsigned int xo)
{
	return get_op(insn) == op && (insn & 3) == xo;
}

/* A doubleword load or store at this offset from r1 */
static bool is_stack_access(u32 insn, unsigned int op, long offset)
{
	return is_ds_form(insn, op, 0) && get_ra(insn) == 1 && (s16)insn == offset;
}

static bool grows_stack(u32 insn)
{
	return get_ra(insn) == 1 && (is_ds_form(insn, OP_STD, 1) ||
				     (get_op(insn) == 31 && get_xop(insn) == OP_31_XOP_STDUX));
}

static bool pops_frame(u32 insn)
{
	if (get_op(insn) == 31)
		return get_xop(insn) == X_OR && get_ra(insn) == 1 && get_rs(insn) != 1;
	return get_rt(insn) == 1 && (get_op(insn) == OP_ADDI || is_ds_form(insn, OP_LD, 0));
}

static bool moves_saved_register(u32 insn)
{
	return (is_ds_form(insn, OP_STD, 0) || is_ds_form(insn, OP_LD, 0) ||
		get_op(insn) == OP_STFD) && (get_ra(insn) == 1 || get_ra(insn) == 12);
}

/*
 * Is there a call to _savegpr0_N or its kin at @addr? Code built for size makes
 * those while it has no frame.
 */
static bool calls_save_routine(unsigned long addr)
{
	u32 insn;

	if (!read_insn(&insn, addr) || get_op(insn) != OP_B)
		return false;

	addr = direct_target(insn, addr);
	/* The registers, the link register, and the return */
	for (int i = 0; i < NR_SAVED_REGS + 2 && read_insn(&insn, addr + 4 * i); i++) {
		if (!moves_saved_register(insn))
			return i && insn == PPC_RAW_BLR();
	}
	return false;
}

/*
 * Follow the code from @regs to the first thing that shows how the function
 * stands: a new frame, a call, or the return. Sets @ret to the return address
 * and @sp to the caller's stack pointer.
 */
static bool find_caller(const struct pt_regs *regs, unsigned long *ret, unsigned long *sp)
{
	struct frame_facts now = { .addr = regs->nip }, forks[MAX_FORKS];
	unsigned long own = regs->gpr[1], chain, addr;
	unsigned int steps, nr_forks = 0;
	u32 insn;

	if (!read_long(&chain, own))
		return false;
	*ret = regs->link;

	for (steps = 0; steps < MAX_STEPS; steps++) {
		addr = now.addr;
		now.addr += 4;
		*sp = now.popped ? chain : own;
		if (!read_insn(&insn, addr))
			return false;

		if (get_op(insn) == OP_PREFIX) {
			now.addr += 4;
		} else if (is_branch(insn) && branch_is_call(insn)) {
			if (calls_save_routine(addr))
				return false;
			/* Only a function with a frame makes other calls. */
			*sp = chain;
			return now.lr_live || read_long(ret, chain + LR_SAVE);
		} else if (grows_stack(insn) && get_rs(insn) != 1) {
			/* alloca() and a probed frame look alike, and only one has a frame yet. */
			return false;
		} else if (grows_stack(insn) || is_xl(insn, XL_BCLR)) {
			return *ret ? !calls_save_routine(*ret - 4) : read_long(ret, *sp + LR_SAVE);
		} else if (pops_frame(insn)) {
			now.popped = true;
		} else if ((insn & ~RT_FIELD) == PPC_RAW_MFLR(0) ||
			   (!now.popped && is_stack_access(insn, OP_STD, chain - own + LR_SAVE))) {
			now.lr_live = true;
		} else if (is_stack_access(insn, OP_LD, chain - own + LR_SAVE) ||
			   is_stack_access(insn, OP_LD, LR_SAVE)) {
			now.reloaded = true;
			now.stale &= ~BIT(get_rt(insn));
		} else if (is_ds_form(insn, OP_LD, 0)) {
			now.stale |= BIT(get_rt(insn));
		} else if ((insn & ~RT_FIELD) == PPC_RAW_MTLR(0) && !now.lr_live) {
			if (now.stale & BIT(get_rs(insn)))
				return false;
			/* 0 stands for the save slot, which moves if the frame is popped later. */
			*ret = now.reloaded ? 0 : regs->gpr[get_rs(insn)];
		} else if (is_direct_branch(insn) && !branch_is_conditional(insn)) {
			now.addr = direct_target(insn, addr);
		} else if (is_direct_branch(insn)) {
			if (nr_forks < MAX_FORKS) {
				forks[nr_forks] = now;
				forks[nr_forks++].addr = direct_target(insn, addr);
			}
		} else if (!insn || is_branch(insn)) {
			/* A traceback table, or a jump to who knows where */
			if (!nr_forks || *ret != regs->link)
				return false;
			now = forks[--nr_forks];
		}
	}
	return false;
}

/* Handlers are called by the instruction at this symbol; there is no call behind it. */
static bool returns_from_handler(unsigned long ret)
{
	void __user *vdso = current->mm->context.vdso;

	return vdso && ret - 4 == VDSO64_SYMBOL(vdso, sigtramp_rt64);
}

void arch_sw_branch_walk_calls(bool (*consume)(void *cookie, unsigned long ip), void *cookie,
			       struct pt_regs *regs)
{
	unsigned long ret, sp, next;

	if (!sw_branch_native(regs) || returns_from_handler(regs->nip + 4))
		return;
	if (!consume(cookie, regs->nip) || !find_caller(regs, &ret, &sp))
		return;

	while (!returns_from_handler(ret) && consume(cookie, ret)) {
		if (!read_long(&next, sp) || next <= sp || !read_long(&ret, next + LR_SAVE))
			return;
		sp = next;
	}
}

bool arch_sw_branch_call_site(unsigned long ret, struct perf_branch_entry *call)
{
	u32 insn;

	if (!read_insn(&insn, ret - 4) || !is_branch(insn) || !branch_is_call(insn))
		return false;

	call->from = ret - 4;
	call->type = sw_branch_type(insn);
	if (is_direct_branch(insn))
		call->to = direct_target(insn, call->from);
	return true;
}
