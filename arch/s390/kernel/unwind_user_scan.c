// SPDX-License-Identifier: GPL-2.0
/*
 * Find a user function's return address and its caller's stack pointer by
 * reading its code.
 *
 * Every way from an instruction to its function's return must put %r11, %r14
 * and %r15 back as the caller left them. So any one way, whether or not the
 * program would take it, tells where those values are now. The scanner searches
 * for one, depth first. Where there is none, it reads the prologue instead.
 *
 * The code is under the control of whoever is being sampled. All of it comes
 * through load_window(), and every loop draws on scan->budget.
 */

#include <linux/minmax.h>
#include <linux/string.h>

#include "unwind_user_internal.h"

#define CALLEE_SAVED		(R(16) - R(6))
#define SHORT_SKIP		64	/* halfwords */

#define NR_EXIT			1
#define NR_SIGRETURN		119
#define NR_RT_SIGRETURN		173
#define NR_EXIT_GROUP		248

enum outcome {
	GO_ON,
	DEAD_END,
	FOUND,			/* path->now is the rule */
};

noinline const u8 *uscan_refill(struct uscan *scan, unsigned long pc)
{
	unsigned int left = TEXT_PAGE - pc % TEXT_PAGE;

	/* The next page may be absent: touch it only for an instruction that lies in it. */
	if (!load_window(scan, pc, min_t(unsigned int, left, USCAN_WINDOW)))
		return NULL;
	if (uinsn_length(scan->text) > left && !load_window(scan, pc, USCAN_WINDOW))
		return NULL;
	return scan->text;
}

/* Branches */

/* Each branch is followed once. A collision in the hash only loses a path. */
static bool seen_before(struct uscan *scan, unsigned long pc)
{
	unsigned int hash = (pc / 4 + pc / TEXT_PAGE * 37) % USCAN_SEEN_BITS;
	u8 *byte = &scan->seen[hash / 8], bit = 1U << (hash % 8);

	if (*byte & bit)
		return true;
	*byte |= bit;
	return false;
}

/* Keep the way not taken for later, in place of the oldest if need be. */
static void push_fork(struct uscan *scan, const struct uscan_path *path, unsigned long pc)
{
	scan->forks_top = scan->forks_top == USCAN_FORKS - 1 ? 0 : scan->forks_top + 1;
	scan->forks[scan->forks_top] = *path;
	scan->forks[scan->forks_top].pc = pc;
	if (scan->forks_count < USCAN_FORKS)
		scan->forks_count++;
}

static bool pop_fork(struct uscan *scan, struct uscan_path *path)
{
	if (!scan->forks_count)
		return false;
	*path = scan->forks[scan->forks_top];
	scan->forks_top = (scan->forks_top ?: USCAN_FORKS) - 1;
	scan->forks_count--;
	return true;
}

/* Here and below, @pc is the instruction's address, and path->pc is already past it. */
static __always_inline enum outcome branch(struct uscan *scan, struct uscan_path *path,
					   unsigned long pc, long halfwords, bool always)
{
	unsigned long target = pc + 2 * halfwords;

	if (seen_before(scan, pc))
		return DEAD_END;
	if (always) {
		scan->came_from = pc;
		scan->came_to = target;
		path->pc = target;
	} else if (halfwords > 0 && halfwords < SHORT_SKIP) {
		/* Skip a few instructions, but do not loop or leave for cold code. */
		push_fork(scan, path, path->pc);
		path->pc = target;
	} else {
		push_fork(scan, path, target);
	}
	return GO_ON;
}

/* @gpr is 0 if the target is more than just a register. */
static enum outcome branch_indirect(struct uscan *scan, struct uscan_path *path,
				    unsigned long pc, unsigned int gpr, bool always)
{
	if (gpr == 14 && uscan_can_leave(path))
		return FOUND;
	if (!always)
		return GO_ON;
	if (!scan->jump.pc && !(gpr == 14 && path->called)) {
		scan->jump = *path;
		/* An expoline is shared, so look at the code that went there. */
		scan->jump.pc = gpr && pc == scan->came_to ? scan->came_from : pc;
		scan->jump_gpr = gpr;
	}
	return DEAD_END;
}

static enum outcome branch_register(struct uscan *scan, struct uscan_path *path,
				    unsigned long pc, u64 bits)
{
	unsigned int mask = uinsn_field(bits, 8), gpr = uinsn_field(bits, 12);

	return mask && gpr ? branch_indirect(scan, path, pc, gpr, mask == 15) : GO_ON;
}

static enum outcome call(struct uscan *scan, struct uscan_path *path)
{
	/* To call with %r14 not stored on the way, a prologue must have stored it before. */
	if (!scan->has_prologue &&
	    (path->saved.reg[USCAN_RA].how == USCAN_LOST || path->saved_lost & (1U << USCAN_RA))) {
		scan->has_prologue = true;
		scan->sp_moves |= !same(get(path, 15), first_path.now.reg[USCAN_SP]);
	}
	path->dirty |= R(14);
	path->called = true;
	return GO_ON;
}

static enum outcome system_call(u64 bits)
{
	switch ((bits >> 48) & 0xff) {
	case NR_EXIT:
	case NR_EXIT_GROUP:
	case NR_SIGRETURN:
	case NR_RT_SIGRETURN:
		return DEAD_END;
	default:
		return GO_ON;
	}
}

/* The target is a branch in an expoline, and otherwise a template such as "mvc". */
static enum outcome execute(struct uscan *scan, struct uscan_path *path, unsigned long pc, u64 bits)
{
	const u8 *target = fetch(scan, pc + 2 * uinsn_imm32(bits));
	unsigned int op;

	if (!target)
		return DEAD_END;
	op = uinsn_op(target);
	if (uinsn_kind(op) == UINSN_BCR && !uinsn_field(bits, 8))
		return branch_register(scan, path, pc, uinsn_bits(target));
	if (uinsn_kind(op) == UINSN_SVC ||
	    (uinsn_kind(op) == UINSN_PLAIN && !(op & UINSN_WRITES_MASK)))
		return GO_ON;
	return DEAD_END;
}

/* The search */

static __always_inline enum outcome step(struct uscan *scan, struct uscan_path *path,
					 unsigned long pc, unsigned int op, u64 bits)
{
	unsigned int r1 = uinsn_field(bits, 8);

	switch (uinsn_kind(op)) {
	case UINSN_BRC:
		return r1 ? branch(scan, path, pc, uinsn_imm16(bits), r1 == 15) : GO_ON;
	case UINSN_BRCL:
		return r1 ? branch(scan, path, pc, uinsn_imm32(bits), r1 == 15) : GO_ON;
	case UINSN_COND_REL:
		path->dirty |= uinsn_writes(op, bits);
		return branch(scan, path, pc, uinsn_imm16(bits), false);
	case UINSN_BRCTH:
		path->dirty |= R(r1);
		return branch(scan, path, pc, uinsn_imm32(bits), false);
	case UINSN_BRAS:
	case UINSN_BRASL:
		if (r1 == 14)
			return call(scan, path);
		/* A jump over a literal pool, or a hook such as __fentry__. */
		path->dirty |= R(r1);
		return branch(scan, path, pc, uinsn_kind(op) == UINSN_BRAS ?
			      uinsn_imm16(bits) : uinsn_imm32(bits), true);
	case UINSN_BASR:
		if (!uinsn_field(bits, 12)) {
			path->dirty |= R(r1);
			return GO_ON;
		}
		fallthrough;
	case UINSN_BAS:
		return r1 == 14 ? call(scan, path) : DEAD_END;
	case UINSN_BCR:
		return branch_register(scan, path, pc, bits);
	case UINSN_BC:
	case UINSN_BIC:
		return r1 ? branch_indirect(scan, path, pc, 0, r1 == 15) : GO_ON;
	case UINSN_COND_BASE:
		return branch_indirect(scan, path, pc,
				       uinsn_disp12(bits) ? 0 : uinsn_field(bits, 16), false);
	case UINSN_EXRL:
		return execute(scan, path, pc, bits);
	case UINSN_SVC:
		return system_call(bits);
	case UINSN_LMG:
		scan->budget -= COST_DEAR;
		if (!uscan_load_multiple(path, bits))
			return GO_ON;
		return uscan_can_leave(path) ? FOUND : DEAD_END;
	case UINSN_STMG:
		/* Ahead of its prologue, a function has the registers as it got them. */
		if (is_prologue(bits))
			return !scan->in_body && uscan_can_leave(path) ? FOUND : DEAD_END;
		scan->budget -= COST_DEAR;
		uscan_store_multiple(path, bits);
		return GO_ON;
	case UINSN_LA ... UINSN_LAST_MOVE:
		uscan_move(path, op, bits);
		/* The frame is kept in a register that the scanner does not track. */
		if (path->dirty & R(15) && uinsn_kind(op) == UINSN_LGR && uinsn_reg(op, bits) == 15)
			scan->sp_moves = true;
		return GO_ON;
	case UINSN_UNKNOWN:
		return DEAD_END;
	default:
		path->dirty |= uinsn_writes_many(op, bits);
		return GO_ON;
	}
}

/*
 * Pass over the instructions that only overwrite registers, which is most of
 * them, as far as the window goes. Returns the first that is left to look at.
 */
static __always_inline const u8 *skim(struct uscan *scan, struct uscan_path *path, const u8 *insn)
{
	const u8 *last = scan->text + scan->text_size - UINSN_MAX_LENGTH;
	unsigned int dirty = 0;

	for (;;) {
		unsigned int op = uinsn_op(insn), gpr = uinsn_reg(op, uinsn_bits(insn));
		const u8 *next = insn + uinsn_length(insn);

		if (uinsn_kind(op) != UINSN_PLAIN &&
		    (!is_move(op) || (TRACKED >> gpr) & 1))
			break;
		if (next > last)
			break;
		dirty |= (op & UINSN_WRITES_MASK) << gpr;
		insn = next;
	}
	path->dirty |= dirty;
	return insn;
}

static enum outcome follow(struct uscan *scan, struct uscan_path *path)
{
	enum outcome outcome;

	do {
		const u8 *start, *insn;
		unsigned long pc;

		start = scan->budget > 0 ? fetch(scan, path->pc) : NULL;
		if (!start)
			return DEAD_END;
		insn = skim(scan, path, start);
		scan->budget -= (insn - start) / 2 + COST_INSN;
		pc = path->pc + (insn - start);
		path->pc = pc + uinsn_length(insn);
		outcome = step(scan, path, pc, uinsn_op(insn), uinsn_bits(insn));
	} while (outcome == GO_ON);
	return outcome;
}

static bool search(struct uscan *scan, struct uscan_path *path)
{
	scan->forks_top = 0;
	scan->forks_count = 0;
	do {
		if (follow(scan, path) == FOUND)
			return true;
		if (scan->budget <= 0)
			break;
	} while (pop_fork(scan, path));
	return false;
}

/* The branch is either a tail call, or a jump within the function as for a switch. */
static bool search_past_jump(struct uscan *scan, struct uscan_path *path)
{
	struct uscan_path jump = scan->jump;
	unsigned long target, next;
	struct lead_in lead;
	unsigned int in_use;
	const u8 *insn;
	bool computed;
	u64 bits;

	*path = jump;
	if (uscan_is_plt_branch(scan, jump.pc))
		return uscan_can_leave(path);
	if (scan->budget <= 0 || !uscan_read_lead_in(scan, jump.pc, &lead))
		return false;
	if (lead.epilogue)
		return uscan_can_leave(path);
	if (lead.fork) {
		path->pc = lead.fork;
		if (search(scan, path))
			return true;
		*path = jump;
	}

	insn = scan->budget > 0 ? fetch(scan, jump.pc) : NULL;
	if (!insn)
		return false;
	bits = uinsn_bits(insn);
	next = jump.pc + uinsn_length(insn);
	computed = scan->jump_gpr ? lead.indexed & R(scan->jump_gpr) :
				    uinsn_field(bits, 12) && uinsn_field(bits, 16);
	in_use = (jump.dirty & ~lead.reloaded) | lead.dirty | lead.bases;
	target = uscan_some_target(scan, &lead, bits);
	if (target && !(target & 1)) {
		path->pc = target;
	} else if (computed || in_use & CALLEE_SAVED) {
		/* Not a tail call, so what follows is this function's, unless it ends here. */
		path->pc = next;
		scan->in_body |= !!(in_use & CALLEE_SAVED);
		path->dirty |= lead.dirty & (R(11) | R(14));
	} else {
		return uscan_can_leave(path);
	}
	scan->jump.pc = 0;
	return search(scan, path);
}

/**
 * uscan_follows_call - tell whether an address can be a return address
 * @scan: the scanner
 * @addr: an even address
 *
 * On success, uscan_fingerprint() stands for the code around @addr.
 *
 * Return: true if the bytes before @addr are a call that links through %r14.
 */
bool uscan_follows_call(struct uscan *scan, unsigned long addr)
{
	unsigned int left = -addr % TEXT_PAGE;
	const u8 *text = scan->text;

	memset(scan->text, 0, USCAN_FINGERPRINT);
	/* The window then holds what uscan_frame() will want to read first. */
	if (!load_window(scan, addr - 6, min_t(unsigned int, 6 + left, USCAN_WINDOW)))
		return false;
	return (text[0] == 0xc0 && text[1] == 0xe5) ||			/* brasl */
	       (text[4] == 0x0d && text[5] - 0xe1U < 15) ||		/* basr */
	       (text[2] == 0xa7 && text[3] == 0xe5) ||			/* bras */
	       (text[2] == 0x4d && text[3] >> 4 == 14);			/* bas */
}

/**
 * uscan_frame - work out how to get from a function to its caller
 * @scan: the scanner; its budget is drawn on
 * @pc: the even address of the next instruction that the function will execute
 * @after_call: @pc is a return address, so only callee-saved registers are valid
 * @rule: the result
 *
 * Return: false if the code does not tell, cannot be read, or is too long.
 */
bool uscan_frame(struct uscan *scan, unsigned long pc, bool after_call, struct uscan_rule *rule)
{
	int spare = max(scan->budget - USCAN_FRAME_BUDGET / 2, 0);
	struct uscan_path path = first_path;
	int reserve, tries;
	bool found;

	path.pc = pc;
	scan->has_prologue = false;
	scan->sp_moves = false;
	scan->in_body = false;
	scan->came_from = 0;
	scan->came_to = 0;
	scan->jump.pc = 0;
	memset(scan->seen, 0, sizeof(scan->seen));
	if (after_call)
		call(scan, &path);

	/* Half of the frame's budget is kept back for the way to the prologue. */
	scan->budget -= spare;
	found = search(scan, &path);
	for (tries = 0; !found && scan->jump.pc && !scan->has_prologue && tries < 4; tries++) {
		unsigned long jump = scan->jump.pc;

		found = search_past_jump(scan, &path);
		if (scan->jump.pc == jump)
			break;
	}
	/* Long straight-line code such as a cipher's: %r14 in use has been saved, too. */
	if (scan->budget <= 0 && path.dirty & R(14) && path.saved.reg[USCAN_RA].how == USCAN_LOST)
		scan->has_prologue = true;
	reserve = min(spare, USCAN_FRAME_BUDGET / 2);
	scan->budget += reserve;
	if (found)
		*rule = path.now;
	else if (scan->has_prologue)
		found = uscan_read_prologue(scan, pc, rule);
	scan->budget += spare - reserve;
	return found;
}
