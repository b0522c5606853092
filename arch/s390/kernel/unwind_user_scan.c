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
 * through fetch(), and every loop draws on scan->budget.
 */

#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/minmax.h>
#include <linux/nospec.h>
#include <linux/string.h>

#include "unwind_user_insn.h"
#include "unwind_user_scan.h"

#define R(n)			((unsigned int)BIT(n))
#define TRACKED			(R(11) | R(14) | R(15))
#define CALLEE_SAVED		(R(16) - R(6))
#define SAVE_AREA_SIZE		160
#define MAX_OFFSET		0x4000000L
#define TEXT_PAGE		4096UL

#define COST_INSN		4	/* one that needs more than a table look-up */
#define COST_DEAR		8	/* in addition, for the few that need much more */
#define COST_READ		4

#define SHORT_SKIP		64	/* halfwords */
#define PROLOGUE_SIZE		256
#define LOOK_BACK		96
#define LOOK_BACK_SETTLE	16

#define NR_EXIT			1
#define NR_SIGRETURN		119
#define NR_RT_SIGRETURN		173
#define NR_EXIT_GROUP		248

enum outcome {
	GO_ON,
	DEAD_END,
	FOUND,			/* path->now is the rule */
};

static const struct uscan_value lost = { .how = USCAN_LOST };
static const u8 gpr_of[USCAN_REGS] = { 11, 14, 15 };

static const struct uscan_path first_path = {
	.now.reg = {
		{ .how = USCAN_SUM, .base = USCAN_FP },
		{ .how = USCAN_SUM, .base = USCAN_RA },
		{ .how = USCAN_SUM, .base = USCAN_SP },
	},
};

/* Reading code */

static bool load_window(struct uscan *scan, unsigned long addr, unsigned int size)
{
	scan->budget -= COST_READ;
	scan->text_addr = addr;
	scan->text_size = size;
	if (likely(uscan_read_text(scan, scan->text, addr, size)))
		return true;
	scan->budget -= USCAN_COST_FAULT;
	scan->text_size = 0;
	return false;
}

static noinline const u8 *refill(struct uscan *scan, unsigned long pc)
{
	unsigned int left = TEXT_PAGE - pc % TEXT_PAGE;

	/* The next page may be absent: touch it only for an instruction that lies in it. */
	if (!load_window(scan, pc, min_t(unsigned int, left, USCAN_WINDOW)))
		return NULL;
	if (uinsn_length(scan->text) > left && !load_window(scan, pc, USCAN_WINDOW))
		return NULL;
	return scan->text;
}

/* The whole instruction at @pc, valid until the next read, or NULL. */
static __always_inline const u8 *fetch(struct uscan *scan, unsigned long pc)
{
	unsigned long offset = pc - scan->text_addr;

	if (likely(offset < scan->text_size && offset + UINSN_MAX_LENGTH <= scan->text_size))
		return scan->text + array_index_nospec(offset, USCAN_WINDOW);
	return refill(scan, pc);
}

/* Values */

static enum uscan_reg tracked(unsigned int gpr)
{
	return gpr == 11 ? USCAN_FP : gpr - 14 + USCAN_RA;
}

static bool same(struct uscan_value a, struct uscan_value b)
{
	return a.how == b.how && a.base == b.base && a.offset == b.offset;
}

static struct uscan_value get(const struct uscan_path *path, unsigned int gpr)
{
	return R(gpr) & TRACKED & ~path->dirty ? path->now.reg[tracked(gpr)] : lost;
}

static void set(struct uscan_path *path, unsigned int gpr, struct uscan_value value)
{
	if (value.how == USCAN_LOST) {
		path->dirty |= R(gpr);
		return;
	}
	path->now.reg[tracked(gpr)] = value;
	path->dirty &= ~R(gpr);
}

static struct uscan_value sum(const struct uscan_path *path, unsigned int gpr, long addend)
{
	struct uscan_value value = get(path, gpr);
	long offset = value.offset + addend;

	if (value.how != USCAN_SUM || value.base == USCAN_RA ||
	    offset <= -MAX_OFFSET || offset >= MAX_OFFSET)
		return lost;
	value.offset = offset;
	return value;
}

/* The address of an RX or RXY operand. Either register field may be the one in use. */
static struct uscan_value address(const struct uscan_path *path, u64 bits, long disp)
{
	unsigned int index = uinsn_field(bits, 12), base = uinsn_field(bits, 16);

	return index && base ? lost : sum(path, index | base, disp);
}

static struct uscan_value slot_at(struct uscan_value addr)
{
	if (addr.how == USCAN_SUM)
		addr.how = USCAN_LOAD;
	return addr;
}

static struct uscan_value fpr_slot(unsigned int fpr)
{
	return (struct uscan_value){ .how = USCAN_FPR, .offset = fpr };
}

/* A register's first store is the one that saves it. Later ones are spills. */
static void save(struct uscan_path *path, unsigned int gpr, struct uscan_value slot)
{
	enum uscan_reg reg = tracked(gpr);

	if (slot.how == USCAN_LOST || path->saved.reg[reg].how != USCAN_LOST)
		return;
	path->saved.reg[reg] = slot;
	if (!same(get(path, gpr), first_path.now.reg[reg]))
		path->saved_lost |= 1U << reg;
}

static void restore(struct uscan_path *path, unsigned int gpr, struct uscan_value slot)
{
	enum uscan_reg reg = tracked(gpr);

	if (slot.how == USCAN_LOST || (slot.how == USCAN_FPR && path->called))
		path->dirty |= R(gpr);
	else if (!same(slot, path->saved.reg[reg]))
		set(path, gpr, slot);
	else
		set(path, gpr, path->saved_lost & (1U << reg) ? lost : first_path.now.reg[reg]);
}

static bool is_move(unsigned int op)
{
	return uinsn_kind(op) >= UINSN_LA && uinsn_kind(op) <= UINSN_LAST_MOVE;
}

static void move(struct uscan_path *path, unsigned int op, u64 bits)
{
	unsigned int gpr = uinsn_reg(op, bits);
	struct uscan_value value;

	if (!(R(gpr) & TRACKED)) {
		path->dirty |= uinsn_writes(op, bits);
		return;
	}
	switch (uinsn_kind(op)) {
	case UINSN_LG:
		restore(path, gpr, slot_at(address(path, bits, uinsn_disp20(bits))));
		return;
	case UINSN_STG:
		save(path, gpr, slot_at(address(path, bits, uinsn_disp20(bits))));
		return;
	case UINSN_LGDR:
		restore(path, gpr, fpr_slot(uinsn_field(bits, 28)));
		return;
	case UINSN_LDGR:
		save(path, gpr, fpr_slot(uinsn_field(bits, 24)));
		return;
	case UINSN_LGR:
		value = sum(path, uinsn_field(bits, 28), 0);
		break;
	case UINSN_LA:
		value = address(path, bits, uinsn_disp12(bits));
		break;
	case UINSN_LAY:
		value = address(path, bits, uinsn_disp20(bits));
		break;
	case UINSN_AGHI:
		value = sum(path, gpr, uinsn_imm16(bits));
		break;
	case UINSN_AGHIK:
		value = sum(path, uinsn_field(bits, 12), uinsn_imm16(bits));
		break;
	case UINSN_AGFI:
		value = sum(path, gpr, uinsn_imm32(bits));
		break;
	case UINSN_ALGFI:
		value = sum(path, gpr, (u32)uinsn_imm32(bits));
		break;
	default:
		value = sum(path, gpr, -(long)(u32)uinsn_imm32(bits));
		break;
	}
	set(path, gpr, value);
}

/* Leaving the function */

/*
 * The path has reached a point where the registers are the caller's again.
 * That is only believed if it has put back whatever it changed: a path that
 * has strayed into another function, past a call that never returns, has not.
 */
static enum outcome leave(struct uscan_path *path)
{
	struct uscan_value sp = path->now.reg[USCAN_SP];
	enum uscan_reg reg;

	if (path->dirty & TRACKED)
		return DEAD_END;
	for (reg = USCAN_FP; reg <= USCAN_RA; reg++) {
		if (path->now.reg[reg].how == USCAN_SUM &&
		    !same(path->now.reg[reg], first_path.now.reg[reg]))
			return DEAD_END;
	}
	if (sp.how == USCAN_SUM && sp.base == USCAN_SP && sp.offset < 0)
		return DEAD_END;
	return FOUND;
}

static struct uscan_value multiple_slot(struct uscan_value start, u64 bits, unsigned int gpr)
{
	start.offset += 8 * ((gpr - uinsn_field(bits, 8)) & 15);
	return slot_at(start);
}

static enum outcome load_multiple(struct uscan_path *path, u64 bits)
{
	struct uscan_value start = sum(path, uinsn_field(bits, 16), uinsn_disp20(bits));
	unsigned int gprs = uinsn_range(bits);
	enum uscan_reg reg;

	if (start.how == USCAN_LOST) {
		path->dirty |= gprs;
		return GO_ON;
	}
	path->dirty &= ~gprs;
	for (reg = 0; reg < USCAN_REGS; reg++) {
		if (gprs & R(gpr_of[reg]))
			restore(path, gpr_of[reg], multiple_slot(start, bits, gpr_of[reg]));
	}
	/* Only an epilogue ends with %r14 and %r15. A return or a tail call follows. */
	return uinsn_field(bits, 12) == 15 && gprs & R(14) ? leave(path) : GO_ON;
}

/* Is this "stmg %rN,%r15,D(%r15)", with %r14 among them? */
static bool stores_linkage(u64 bits)
{
	return (bits & 0xff0ff000ffff0000ULL) == 0xeb0ff00000240000ULL && uinsn_field(bits, 8) < 15;
}

/* A prologue does so in the save area that the caller provides. _start does not. */
static bool is_prologue(u64 bits)
{
	return stores_linkage(bits) &&
	       uinsn_disp12(bits) + 8 * (16 - uinsn_field(bits, 8)) <= SAVE_AREA_SIZE;
}

static void store_multiple(struct uscan_path *path, u64 bits)
{
	struct uscan_value start = sum(path, uinsn_field(bits, 16), uinsn_disp20(bits));
	unsigned int gprs = uinsn_range(bits);
	enum uscan_reg reg;

	for (reg = 0; reg < USCAN_REGS; reg++) {
		if (gprs & R(gpr_of[reg]))
			save(path, gpr_of[reg], multiple_slot(start, bits, gpr_of[reg]));
	}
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
	if (gpr == 14 && leave(path) == FOUND)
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
		return load_multiple(path, bits);
	case UINSN_STMG:
		/* Ahead of its prologue, a function has the registers as it got them. */
		if (is_prologue(bits))
			return scan->in_body ? DEAD_END : leave(path);
		scan->budget -= COST_DEAR;
		store_multiple(path, bits);
		return GO_ON;
	case UINSN_LA ... UINSN_LAST_MOVE:
		move(path, op, bits);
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

/* Branches to unknown addresses */

/*
 * What the straight-line code that leads to such a branch says about it. The
 * u16 members are sets of registers.
 */
struct lead_in {
	unsigned long fork;	/* its last conditional branch */
	unsigned long label;	/* what its last larl loaded */
	unsigned long table;	/* the last such label that it indexed */
	bool epilogue;		/* it gives the caller its stack pointer back */
	u16 dirty;		/* changed, and not reloaded */
	u16 reloaded;
	u16 bases;		/* loaded through, and not reloaded */
	u16 indexed;		/* set from any table, or by adding two registers */
	u16 is_label;
	u16 is_entry;		/* a doubleword of @table */
	u16 is_relative;	/* @table plus a word of it */
};

static void note_tables(struct lead_in *lead, unsigned long pc, unsigned int writes, u64 bits)
{
	unsigned int index = uinsn_field(bits, 12), base = uinsn_field(bits, 16);
	unsigned int opcode = bits >> 48, rxy_opcode = (bits >> 16) & 0xff;
	unsigned int labels = lead->is_label;

	lead->indexed &= ~writes;
	lead->is_label &= ~writes;
	lead->is_entry &= ~writes;
	lead->is_relative &= ~writes;

	if ((opcode & 0xff0f) == 0xc000) {					/* larl */
		lead->label = pc + 2 * uinsn_imm32(bits);
		lead->is_label = writes;
	} else if (opcode == 0xb908 || opcode == 0xb918 || opcode == 0xb9e8) {	/* agr agfr agrk */
		lead->indexed |= writes;
	} else if (opcode >> 8 == 0xe3 && index && base) {
		lead->indexed |= writes;
		if (!(labels & (R(index) | R(base))) || uinsn_disp20(bits))
			return;
		lead->table = lead->label;
		lead->is_entry = rxy_opcode == 0x04 ? writes : 0;		/* lg */
		lead->is_relative = rxy_opcode == 0x18 ? writes & labels : 0;	/* agf */
	}
}

static void note_lead_in(struct lead_in *lead, unsigned long pc, unsigned int op, u64 bits)
{
	unsigned int writes = uinsn_writes_many(op, bits), r1 = uinsn_field(bits, 8);
	unsigned int index = uinsn_field(bits, 12), base = uinsn_field(bits, 16);
	bool reload = false;

	switch (uinsn_kind(op)) {
	case UINSN_BCR:
		if (!index)
			return;
		fallthrough;
	case UINSN_BRC:
	case UINSN_BRCL:
	case UINSN_BC:
	case UINSN_BIC:
		if (r1 == 15)
			*lead = (struct lead_in){};
		else if (r1)
			lead->fork = pc;
		return;
	case UINSN_COND_REL:
	case UINSN_COND_BASE:
		lead->fork = pc;
		break;
	case UINSN_UNKNOWN:
	case UINSN_BRAS:
	case UINSN_BRASL:
	case UINSN_BASR:
	case UINSN_BAS:
		/* What follows a call may be another function. */
		*lead = (struct lead_in){};
		return;
	case UINSN_LG:
		reload = !index && base == 15;
		/* %r6 may be an argument. Any other has been set up by this function. */
		if (r1 < 6 && base > 6)
			lead->bases |= R(base);
		break;
	case UINSN_LMG:
	case UINSN_LGDR:
		reload = true;
		break;
	default:
		break;
	}

	/* The registers were different at an earlier fork. */
	if (writes & R(15) || (reload && writes & TRACKED))
		lead->fork = 0;
	if (writes & R(15))
		lead->epilogue = reload;
	lead->dirty = reload ? lead->dirty & ~writes : lead->dirty | writes;
	lead->bases &= reload ? ~writes : ~0U;
	lead->reloaded = reload ? lead->reloaded | writes : lead->reloaded & ~writes;
	note_tables(lead, pc, writes, bits);
}

/*
 * Code cannot be decoded backwards. But decoding that starts inside an
 * instruction soon falls into step, and has if it arrives exactly at @pc.
 */
static bool read_lead_in(struct uscan *scan, unsigned long pc, struct lead_in *lead)
{
	unsigned int size = LOOK_BACK, start, at;

	if (!load_window(scan, pc - size, size)) {
		size = pc % TEXT_PAGE;
		if (size >= LOOK_BACK || !load_window(scan, pc - size, size))
			return false;
	}
	for (start = 0; start < UINSN_MAX_LENGTH; start += 2) {
		*lead = (struct lead_in){};
		for (at = start; at < size; at += uinsn_length(scan->text + at)) {
			scan->budget -= COST_DEAR;
			if (at >= LOOK_BACK_SETTLE || size < LOOK_BACK)
				note_lead_in(lead, pc - size + at, uinsn_op(scan->text + at),
					     uinsn_bits(scan->text + at));
		}
		if (at == size)
			return true;
	}
	return false;
}

/* One of the places that the branch @bits can go to, or 0. A table's first entry will do. */
static unsigned long some_target(struct uscan *scan, const struct lead_in *lead, u64 bits)
{
	unsigned int gpr = R(scan->jump_gpr);
	unsigned int operands = R(uinsn_field(bits, 12)) | R(uinsn_field(bits, 16));
	unsigned long base = 0;

	if (scan->jump_gpr && lead->is_label & gpr)
		return lead->label;
	if (scan->jump_gpr && lead->is_relative & gpr)		/* clang's switch */
		return load_window(scan, lead->table, 4) ?
		       lead->table + (s32)(uinsn_bits(scan->text) >> 32) : 0;
	if (bits >> 56 == 0x47 && !uinsn_disp12(bits) &&	/* GCC's, with -fPIC */
	    lead->is_label & operands && lead->is_entry & operands)
		base = lead->label;
	else if (!scan->jump_gpr || !(lead->is_entry & gpr))
		return 0;
	return load_window(scan, lead->table, 8) ? base + uinsn_bits(scan->text) : 0;
}

/* "larl %r1,...; lg %r1,0(%r1); br %r1; basr %r1,0". Data precedes it, so it has no lead-in. */
static bool is_plt_branch(struct uscan *scan, unsigned long pc)
{
	return scan->jump_gpr == 1 && pc % TEXT_PAGE >= 12 && load_window(scan, pc - 12, 16) &&
	       uinsn_bits(scan->text) >> 48 == 0xc010 &&
	       uinsn_bits(scan->text + 6) == 0xe3101000000407f1ULL &&
	       uinsn_bits(scan->text + 14) >> 48 == 0x0d10;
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
	if (is_plt_branch(scan, jump.pc))
		return leave(path) == FOUND;
	if (scan->budget <= 0 || !read_lead_in(scan, jump.pc, &lead))
		return false;
	if (lead.epilogue)
		return leave(path) == FOUND;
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
	target = some_target(scan, &lead, bits);
	if (target && !(target & 1)) {
		path->pc = target;
	} else if (computed || in_use & CALLEE_SAVED) {
		/* Not a tail call, so what follows is this function's, unless it ends here. */
		path->pc = next;
		scan->in_body |= !!(in_use & CALLEE_SAVED);
		path->dirty |= lead.dirty & (R(11) | R(14));
	} else {
		return leave(path) == FOUND;
	}
	scan->jump.pc = 0;
	return search(scan, path);
}

/* Functions that do not return */

/* "stmg ...(%r15)" with a uprobe's breakpoint in place of its opcode and registers */
static bool is_probed_store(u64 bits)
{
	return (bits >> 16 & 0xfffff000ffffULL) == 0x0002f0000024ULL;
}

/* A probed prologue cannot be read, but ends the search: the next is another function's. */
static unsigned long find_prologue(struct uscan *scan, unsigned long pc)
{
	unsigned long end = pc;

	while (scan->budget > 0) {
		unsigned int size = min_t(unsigned long, (end - 1) % TEXT_PAGE + 1,
					  USCAN_WINDOW - UINSN_MAX_LENGTH);
		unsigned long start = end - size, found = 0;
		/* Read on into the previous window, for an instruction that lies in both. */
		unsigned int length = size + min_t(unsigned long, pc - end, 4);
		const u8 *at = scan->text + 5, *stop = scan->text + length;

		if (!load_window(scan, start, length))
			return 0;
		scan->budget -= size / 32;
		/* Look for the last byte of stmg, which a breakpoint leaves alone. */
		while (at < stop && (at = memchr(at, 0x24, stop - at))) {
			unsigned long addr = start + (at - 5 - scan->text);
			u64 bits = uinsn_bits(at - 5);

			scan->budget--;
			if (!(addr & 1) && (stores_linkage(bits) || is_probed_store(bits)))
				found = addr;
			at++;
		}
		if (found)
			return found;
		end = start;
	}
	return 0;
}

/*
 * A function that makes calls has stored %r14 and %r15 in its caller's frame.
 * Take the nearest such store ahead of @pc, and see how far %r15 then moves.
 * The store leaves the stack pointer next to its own address, which lets the
 * walker confirm that this is the right function.
 */
static bool read_prologue(struct uscan *scan, unsigned long pc, struct uscan_rule *rule)
{
	struct uscan_path path = first_path;
	unsigned long start = find_prologue(scan, pc), sp_moved = 0;
	struct uscan_value frame = lost;
	enum uscan_reg reg, base;

	if (!start)
		return false;
	for (path.pc = start; path.pc < pc && path.pc - start < PROLOGUE_SIZE;) {
		const u8 *insn = fetch(scan, path.pc);
		unsigned int op;
		u64 bits;

		if (!insn)
			return false;
		op = uinsn_op(insn);
		bits = uinsn_bits(insn);
		if (path.pc == start && !is_prologue(bits))
			return false;
		/* A loop that probes a large frame moves %r15 more than once. */
		if ((uinsn_kind(op) == UINSN_BRC || uinsn_kind(op) == UINSN_COND_REL) &&
		    path.pc + 2 * uinsn_imm16(bits) <= sp_moved)
			return false;
		if (uinsn_kind(op) == UINSN_UNKNOWN || uinsn_kind(op) >= UINSN_BRC)
			break;
		if (uinsn_writes(op, bits) & R(15))
			sp_moved = path.pc;
		scan->budget -= COST_INSN + COST_DEAR;
		path.pc += uinsn_length(insn);
		if (uinsn_kind(op) == UINSN_STMG)
			store_multiple(&path, bits);
		else if (is_move(op))
			move(&path, op, bits);
		else
			path.dirty |= uinsn_writes_many(op, bits);

		/* Nothing but a frame pointer points to the very bottom of the frame. */
		if (same(get(&path, 11), get(&path, 15)) && get(&path, 15).offset < 0) {
			frame = get(&path, 11);
			break;
		}
	}

	base = frame.how == USCAN_LOST ? USCAN_SP : USCAN_FP;
	frame = get(&path, gpr_of[base]);
	if (frame.how != USCAN_SUM || frame.base != USCAN_SP)
		return false;
	/* Past the prologue there is a frame, and %r15 stays put unless %r11 marks it. */
	if (path.pc != pc && (frame.offset >= 0 || (scan->sp_moves && base == USCAN_SP)))
		return false;
	for (reg = 0; reg < USCAN_REGS; reg++) {
		struct uscan_value slot = path.saved.reg[reg];

		slot.base = base;
		slot.offset -= frame.offset;
		rule->reg[reg] = slot.how == USCAN_LOAD ? slot : first_path.now.reg[reg];
	}
	return true;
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
		found = read_prologue(scan, pc, rule);
	scan->budget += spare - reserve;
	return found;
}
