// SPDX-License-Identifier: GPL-2.0
/*
 * Find a function's caller by reading the code that it is about to execute.
 *
 * At an arbitrary instruction, the function may or may not have a frame, and
 * its return address may be in LR, in another register or on the stack. At a
 * return there is no such doubt, and at a call there is little. So follow the
 * code to one of those, keeping track of the registers. Every path has the same
 * caller, so conditions are not evaluated.
 */

#include <linux/kernel.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "internal.h"

#define MAX_STEPS	2048
#define MAX_FORKS	10
#define KEPT_FORKS	3

/* How long to look for a return once a call or a tail call has given an answer */
#define GRACE_STEPS	24

/* How far an mtctr may be from its bctr */
#define MAX_JUMP_INSNS	16

#define SEEN_BITS	1024

#define FIRST_NONVOLATILE	14

/* r0, r3 to r12, and CTR */
#define VOLATILE_REGS	(BIT_ULL(0) | (BIT_ULL(13) - BIT_ULL(3)) | BIT_ULL(REG_CTR))

/* _savegpr0_14 stores 18 registers and LR, and _savevr_20 takes two steps for each of 12. */
#define MAX_HELPER_INSNS	26

/* A fork keeps these. The other registers are forgotten if the path has written them. */
static const u8 fork_regs[] = { _R0, _R1, _R31, REG_LR };

struct fork {
	unsigned long ip;
	unsigned long reg[ARRAY_SIZE(fork_regs)];
	u64 written;
	u8 known, unread;
	u8 sp, nr_stores;
	bool is_guess;
};

/**
 * struct reading - the state of a search for a call or a return
 * @walk:	starts from @walk->frame
 * @path:	the path that is being followed
 * @is_guess:	it has crossed a jump whose target is not known
 * @in_helper:	it is in a routine that saves or restores registers
 * @steps:	how many more instructions may be followed
 * @found:	the best answer so far
 * @caller:	the frame that goes with it
 * @nr_forks:	the length of @forks
 * @forks:	paths that have yet to be followed
 * @seen:	the branches that have been reached
 */
struct reading {
	struct ustack *walk;
	struct ustack_path path;
	bool is_guess, in_helper;
	int steps;
	enum ahead found;
	struct ustack_frame *caller;
	unsigned int nr_forks;
	struct fork forks[MAX_FORKS];
	u64 seen[SEEN_BITS / 64];
};

static bool mark(struct reading *r, unsigned int nr)
{
	u64 *word = &r->seen[nr % SEEN_BITS / 64];
	bool is_new = !(*word & BIT_ULL(nr % 64));

	*word |= BIT_ULL(nr % 64);
	return is_new;
}

/* A Bloom filter with two bits for each address. A false match only ends a path. */
static bool first_visit(struct reading *r, unsigned long addr)
{
	bool is_new = mark(r, addr / INSN_SIZE);

	return mark(r, (u32)addr * 0x9e3779b1 >> 20) || is_new;
}

/* Forks are taken from the end, and one in the middle makes room. A guess goes to the start. */
static void add_fork(struct reading *r, unsigned long ip, bool is_guess)
{
	const struct ustack_frame *now = &r->path.now;
	struct fork *fork = r->forks;

	if (r->nr_forks == MAX_FORKS && is_guess)
		return;
	if (r->nr_forks == MAX_FORKS)
		memmove(fork + KEPT_FORKS, fork + KEPT_FORKS + 1,
			(--r->nr_forks - KEPT_FORKS) * sizeof(*fork));
	if (is_guess)
		memmove(fork + 1, fork, r->nr_forks * sizeof(*fork));
	else
		fork += r->nr_forks;
	r->nr_forks++;
	*fork = (struct fork){
		.ip = ip,
		.written = r->path.written,
		.sp = r->path.sp,
		.nr_stores = r->walk->stores.nr,
		.is_guess = is_guess || r->is_guess,
	};
	for (unsigned int i = 0; i < ARRAY_SIZE(fork_regs); i++) {
		fork->reg[i] = now->reg[fork_regs[i]];
		fork->known |= (now->known >> fork_regs[i] & 1) << i;
		fork->unread |= (now->unread >> fork_regs[i] & 1) << i;
	}
}

static bool take_fork(struct reading *r)
{
	struct ustack_frame *now = &r->path.now;
	const struct fork *fork;

	if (!r->nr_forks)
		return false;
	fork = &r->forks[--r->nr_forks];
	/* A guess cannot better an answer, and other paths may have reused its stores. */
	if (fork->is_guess && (r->found || fork->nr_stores > r->walk->stores.nr))
		return false;

	*now = r->walk->frame;
	now->ip = fork->ip;
	now->known &= ~fork->written;
	for (unsigned int i = 0; i < ARRAY_SIZE(fork_regs); i++) {
		set_reg(now, fork_regs[i], fork->reg[i]);
		now->known ^= (u64)(~fork->known >> i & 1) << fork_regs[i];
		now->unread |= (u64)(fork->unread >> i & 1) << fork_regs[i];
	}
	r->path.written = fork->written;
	r->path.sp = fork->sp;
	r->walk->stores.nr = fork->nr_stores;
	r->is_guess = fork->is_guess;
	r->in_helper = false;
	return true;
}

/*
 * Code that is about to switch stacks leads to a caller that it does not have
 * yet, and a path that skips a loop's pushes leads to none at all.
 */
static bool is_this_stack(struct reading *r, struct ustack_frame *caller)
{
	unsigned long sp = frame_sp(&r->walk->frame), chain;

	if (r->path.sp == SP_FOLLOWED || caller->kind == FRAME_V8)
		return true;
	if (r->path.sp == SP_REPLACED && r->path.to_return)
		return true;
	if (caller->kind == FRAME_RETURNED && ustack_in_v8(r->walk, caller)) {
		caller->kind = FRAME_V8;
		return true;
	}
	if (r->path.sp == SP_ADRIFT && caller->kind == FRAME_RETURNED)
		return false;
	return frame_sp(caller) == sp ||
	       (ustack_word(r->walk, sp, &chain) && frame_sp(caller) == chain);
}

/* The path has led to a caller, which is now in its registers. */
static void answer(struct reading *r, enum ahead found, int more_steps)
{
	if (r->is_guess)
		found = AHEAD_HINT;
	if (found < r->found || (found == r->found && more_steps) ||
	    !is_this_stack(r, &r->path.now))
		return;
	r->found = found;
	*r->caller = r->path.now;
	r->steps = min(r->steps, more_steps);
}

/* clone()'s child goes straight from its call to an exit, and what follows that is not its own. */
static bool is_exiting(struct reading *r, unsigned long lr)
{
	unsigned long ip = r->walk->frame.ip;
	bool made_system_call = false;
	u32 insn;

	if (r->path.written & BIT_ULL(REG_LR) || ip - lr > MAX_JUMP_INSNS * INSN_SIZE ||
	    !ustack_insn(r->walk, lr - INSN_SIZE, &insn) || !is_call(insn))
		return false;
	for (; lr < ip; lr += INSN_SIZE) {
		if (!ustack_insn(r->walk, lr, &insn) || is_branch(insn) || is_mtlr(insn) ||
		    always_traps(insn))
			return false;
		made_system_call |= get_op(insn) == OP_SC;
	}
	return made_system_call;
}

static void leave_by_lr(struct reading *r, enum ahead found, int more_steps)
{
	struct ustack_frame *now = &r->path.now;
	unsigned long lr;

	if (ustack_reg(r->walk, now, REG_LR, &lr) && !is_exiting(r, lr) &&
	    ustack_return_to(r->walk, now, lr, frame_sp(now), FRAME_RETURNED))
		answer(r, found, more_steps);
}

static bool moves_saved_register(u32 insn)
{
	if (!is_std(insn) && !is_ld(insn) && get_op(insn) != OP_STFD && get_op(insn) != OP_LFD)
		return false;
	if (get_rs(insn) == _R0)
		return is_std(insn) && ds_field(insn) == LR_SAVE;
	return get_rs(insn) >= FIRST_NONVOLATILE && (get_ra(insn) == _R1 || get_ra(insn) == _R12);
}

static bool moves_saved_vector(u32 insn)
{
	return is_x(insn, OP_31_XOP_STVX) || is_x(insn, OP_31_XOP_LVX) ||
	       (insn >> 16 == PPC_RAW_LI(_R12, 0) >> 16 && (s16)insn < 0);
}

/* Does the call lead to _savegpr0_N or its kin, which code built for size uses? */
static bool calls_helper(struct ustack *walk, unsigned long call)
{
	unsigned long target = ustack_call_target(walk, call + INSN_SIZE);
	u32 insn;

	for (int i = 0; target && i < MAX_HELPER_INSNS; i++) {
		if (!ustack_insn(walk, target + i * INSN_SIZE, &insn))
			break;
		if (!moves_saved_register(insn) && !moves_saved_vector(insn))
			return i && insn == PPC_RAW_BLR();
	}
	return false;
}

/* The vDSO reports errors in CR0.SO, which no ordinary call leaves anything in. */
static bool calls_vdso(struct ustack *walk, unsigned long call)
{
	u32 insn;

	return ustack_insn(walk, call + INSN_SIZE, &insn) &&
	       (is_x(insn, X_MFCR) ||
		(get_op(insn) == OP_BC && branch_is_conditional(insn) && get_ra(insn) == CR0_SO));
}

/* Assembly code may keep its return address in a register that it knows the callee to spare. */
static bool keeps_lr_in_register(struct ustack *walk, unsigned long call)
{
	u32 insn;

	for (int i = 1; i <= 3 && ustack_insn(walk, call - i * INSN_SIZE, &insn); i++) {
		if (is_mflr(insn))
			return true;
		if (is_branch(insn) || get_op(insn) == OP_STD || is_push(insn))
			break;
	}
	return false;
}

/* Is the call one of those that a function can make without a frame? */
bool ustack_call_needs_no_frame(struct ustack *walk, unsigned long call)
{
	return calls_vdso(walk, call) || keeps_lr_in_register(walk, call) ||
	       calls_helper(walk, call);
}

/* The functions for each kind of instruction return false where the path ends. */
static bool follow_call(struct reading *r, unsigned long addr, u32 insn)
{
	struct ustack_frame *now = &r->path.now;
	struct ustack *walk = r->walk;

	if (calls_helper(walk, addr)) {
		path_set(&r->path, REG_LR, now->ip);
		now->ip = direct_target(insn, addr);
		r->in_helper = true;
		return true;
	}
	if (keeps_lr_in_register(walk, addr)) {
		path_forget(&r->path, BIT_ULL(REG_LR));
		return true;
	}
	if (r->path.to_return || calls_vdso(walk, addr)) {
		path_forget(&r->path, VOLATILE_REGS | BIT_ULL(REG_LR));
		return true;
	}

	switch (ustack_leave_frame(walk, now)) {
	case STEP_DONE:
		/* In clone(), the child's path makes a call, and the parent's has no frame. */
		answer(r, AHEAD_CALLER, is_direct_branch(insn) ? 0 : GRACE_STEPS);
		return false;
	case STEP_ROOT:
		if (!r->is_guess && !r->found && r->path.sp == SP_FOLLOWED) {
			r->found = AHEAD_ROOT;
			r->steps = 0;
		}
		return false;
	case STEP_READ_ON:
		r->path.to_return = true;
		path_forget(&r->path, VOLATILE_REGS | BIT_ULL(REG_LR));
		return true;
	default:
		return false;
	}
}

/* setcontext() and its like return by a jump. */
static bool jumps_to_lr(struct reading *r)
{
	struct ustack_frame *now = &r->path.now;
	unsigned long ctr, lr;

	return ustack_reg(r->walk, now, REG_CTR, &ctr) && ustack_reg(r->walk, now, REG_LR, &lr) &&
	       ctr == lr && lr != r->walk->frame.ip;
}

/* A jump just after r1 has been loaded from a context, as in Go's scheduler, is no tail call. */
static bool resumes_context(struct ustack *walk, unsigned long addr)
{
	u32 insn;

	for (int i = 1; i <= MAX_JUMP_INSNS; i++) {
		if (!ustack_insn(walk, addr - i * INSN_SIZE, &insn) || is_branch(insn))
			break;
		if (is_ld(insn) && get_rt(insn) == _R1)
			return get_ra(insn) != _R1 && get_ra(insn) != _R31;
	}
	return false;
}

/**
 * struct jump - how an indirect jump gets its target
 * @reg:	the register that CTR is set from, or 0 if it is a sum or is not known
 * @from_table:	it is loaded from a table of addresses, or long before the jump
 */
struct jump {
	unsigned int reg;
	bool from_table;
};

static struct jump read_jump(struct ustack *walk, unsigned long addr)
{
	struct jump jump = {};
	u32 insn = 0, before;

	for (int i = 0; !is_mtctr(insn); i++) {
		addr -= INSN_SIZE;
		if (i == MAX_JUMP_INSNS || !ustack_insn(walk, addr, &insn))
			return jump;
	}
	if (!ustack_insn(walk, addr - INSN_SIZE, &before) ||
	    (is_x(before, X_ADD) && get_rt(before) == get_rs(insn)))
		return jump;
	jump.reg = get_rs(insn);
	jump.from_table = jump.reg >= FIRST_NONVOLATILE ||
			  (is_x(before, X_LDX) && get_rt(before) == jump.reg);
	return jump;
}

static bool follow_jump(struct reading *r, unsigned long addr)
{
	struct jump jump = read_jump(r->walk, addr);
	struct ustack_frame *now = &r->path.now;
	u32 word;

	/* V8 jumps within a function only through r11. */
	if (jumps_to_lr(r) || (jump.reg && jump.reg != _R11 && ustack_in_v8(r->walk, now))) {
		leave_by_lr(r, AHEAD_CALLER, 0);
		return false;
	}
	/* The ABI passes a function its own address in r12. */
	if (jump.reg == _R12) {
		if (resumes_context(r->walk, addr))
			return false;
		if (r->path.written & (BIT_ULL(_R1) | BIT_ULL(REG_LR)))
			leave_by_lr(r, AHEAD_CALLER, GRACE_STEPS);
		else
			leave_by_lr(r, AHEAD_TAIL_CALL, 4 * GRACE_STEPS);
		return false;
	}
	/* A JIT's switches and its interpreter always have a frame. */
	if (jump.from_table && ustack_is_generated(r->walk, addr)) {
		if (ustack_leave_frame(r->walk, now) == STEP_DONE)
			answer(r, AHEAD_CALLER, 0);
		return false;
	}
	if (ustack_insn(r->walk, now->ip, &word) && is_table_entry(word) &&
	    ustack_is_compiled(r->walk, addr)) {
		now->ip += (s32)word;
		return true;
	}
	/* The code after a jump within a function is usually one of its targets. */
	add_fork(r, now->ip, true);
	return false;
}

/* A loop that pushes is not followed round, so r1 is not known after it. */
static void leave_loop(struct reading *r, unsigned long start, unsigned long end)
{
	u32 insn;

	if (end - start > 8 * INSN_SIZE)
		return;
	for (; start < end && ustack_insn(r->walk, start, &insn); start += INSN_SIZE) {
		if (is_push(insn))
			r->path.sp = SP_ADRIFT;
	}
}

static bool follow_branch(struct reading *r, unsigned long addr, u32 insn)
{
	struct ustack_frame *now = &r->path.now;
	unsigned long next = now->ip;

	if (r->in_helper) {
		r->in_helper = false;
		return ustack_reg(r->walk, now, REG_LR, &now->ip);
	}
	if (!first_visit(r, addr))
		return false;
	if (branch_is_call(insn))
		return follow_call(r, addr, insn);
	if (is_xl(insn, XL_BCLR)) {
		if (branch_is_conditional(insn))
			add_fork(r, next, false);
		leave_by_lr(r, AHEAD_CALLER, 0);
		return false;
	}
	if (!is_direct_branch(insn))
		return branch_is_conditional(insn) || follow_jump(r, addr);

	if (insn & INSN_LK)
		path_set(&r->path, REG_LR, next);
	if (!branch_is_conditional(insn)) {
		now->ip = direct_target(insn, addr);
		return true;
	}
	leave_loop(r, direct_target(insn, addr), addr);
	add_fork(r, direct_target(insn, addr), false);
	return true;
}

/* A function that is about to make its frame has its return address in LR, or has lent LR out. */
static bool is_prologue(struct reading *r, u32 insn)
{
	unsigned long lr;

	return is_push(insn) && get_rs(insn) == _R1 && !r->path.to_return &&
	       ustack_reg(r->walk, &r->path.now, REG_LR, &lr) &&
	       ustack_call_site(r->walk, lr) == SITE_CALL &&
	       !ustack_call_needs_no_frame(r->walk, lr - INSN_SIZE);
}

/* HotSpot's interpreter grows its caller's frame, and then saves its return address there. */
static bool is_method_entry(struct reading *r, unsigned long addr, u32 insn)
{
	struct ustack *walk = r->walk;
	unsigned long saved;
	u32 before;

	return is_std(insn) && get_ra(insn) == _R1 && ds_field(insn) == LR_SAVE &&
	       ustack_insn(walk, addr - INSN_SIZE, &before) && is_push(before) &&
	       get_rs(before) != _R1 && walk->frame.kind == FRAME_INTERRUPTED &&
	       !(r->path.written & BIT_ULL(REG_LR)) &&
	       ustack_reg(walk, &r->path.now, get_rs(insn), &saved) &&
	       saved == walk->frame.reg[REG_LR] && ustack_is_generated(walk, addr);
}

static bool follow(struct reading *r)
{
	struct ustack_frame *now = &r->path.now;
	unsigned long addr = now->ip;
	u32 insn;

	if (!ustack_insn(r->walk, addr, &insn) || always_traps(insn))
		return false;
	now->ip += INSN_SIZE;
	if (is_branch(insn))
		return follow_branch(r, addr, insn);

	switch (get_op(insn)) {
	case OP_SC:
		path_forget(&r->path, VOLATILE_REGS | (is_scv(insn) ? BIT_ULL(REG_LR) : 0));
		return true;
	case OP_PREFIX:
		/* Of these, only paddi can write r1 and only pld matters elsewhere. */
		if (!ustack_insn(r->walk, now->ip, &insn))
			return false;
		now->ip += INSN_SIZE;
		if (get_op(insn) == OP_ADDI || get_op(insn) == OP_PLD)
			path_forget(&r->path, BIT_ULL(get_rt(insn)));
		return now->known & BIT_ULL(_R1);
	default:
		if (is_method_entry(r, addr, insn)) {
			*now = r->walk->frame;
			r->path.sp = SP_FOLLOWED;
			r->walk->stores.nr = 0;
		} else if (!is_prologue(r, insn)) {
			return ustack_execute(r->walk, &r->path, insn);
		}
		leave_by_lr(r, AHEAD_CALLER, 0);
		return false;
	}
}

/**
 * ustack_read_ahead() - Find the caller of @walk->frame from the code ahead of it
 * @walk: the walk, which keeps the stores that a path to a return has made
 * @to_return: the function's frame has no known layout, so a call settles nothing
 * @caller: the result, unless that is AHEAD_NOTHING or AHEAD_ROOT
 *
 * Return: how good the evidence is.
 */
enum ahead ustack_read_ahead(struct ustack *walk, bool to_return, struct ustack_frame *caller)
{
	struct reading r = {
		.walk = walk,
		.path = { .now = walk->frame, .to_return = to_return },
		.steps = MAX_STEPS,
		.caller = caller,
	};
	unsigned int nr_stores = walk->stores.nr;

	while (r.steps-- > 0 && walk->budget > 0) {
		walk->budget -= EXECUTE_COST;
		if (follow(&r))
			continue;
		if (r.found == AHEAD_CALLER && !r.steps && caller->kind == FRAME_RETURNED)
			return AHEAD_CALLER;
		if (!take_fork(&r))
			break;
	}
	walk->stores.nr = nr_stores;
	return r.found;
}
