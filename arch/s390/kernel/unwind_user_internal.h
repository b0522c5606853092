/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the parts of the scanner share.
 */
#ifndef _S390_UNWIND_USER_INTERNAL_H
#define _S390_UNWIND_USER_INTERNAL_H

#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/nospec.h>

#include "unwind_user_insn.h"
#include "unwind_user_scan.h"

#define R(n)			((unsigned int)BIT(n))
#define TRACKED			(R(11) | R(14) | R(15))
#define SAVE_AREA_SIZE		160
#define TEXT_PAGE		4096UL

#define COST_INSN		4	/* one that needs more than a table look-up */
#define COST_DEAR		8	/* in addition, for the few that need much more */
#define COST_READ		4

/* Reading code */

static inline bool load_window(struct uscan *scan, unsigned long addr, unsigned int size)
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

const u8 *uscan_refill(struct uscan *scan, unsigned long pc);

/* The whole instruction at @pc, valid until the next read, or NULL. */
static __always_inline const u8 *fetch(struct uscan *scan, unsigned long pc)
{
	unsigned long offset = pc - scan->text_addr;

	if (likely(offset < scan->text_size && offset + UINSN_MAX_LENGTH <= scan->text_size))
		return scan->text + array_index_nospec(offset, USCAN_WINDOW);
	return uscan_refill(scan, pc);
}

static inline bool is_move(unsigned int op)
{
	return uinsn_kind(op) >= UINSN_LA && uinsn_kind(op) <= UINSN_LAST_MOVE;
}

/* Is this "stmg %rN,%r15,D(%r15)", with %r14 among them? */
static inline bool stores_linkage(u64 bits)
{
	return (bits & 0xff0ff000ffff0000ULL) == 0xeb0ff00000240000ULL && uinsn_field(bits, 8) < 15;
}

/* A prologue does so in the save area that the caller provides. _start does not. */
static inline bool is_prologue(u64 bits)
{
	return stores_linkage(bits) &&
	       uinsn_disp12(bits) + 8 * (16 - uinsn_field(bits, 8)) <= SAVE_AREA_SIZE;
}

/* The state of a path: unwind_user_path.c */

static const struct uscan_value lost __maybe_unused = { .how = USCAN_LOST };
static const u8 gpr_of[USCAN_REGS] __maybe_unused = { 11, 14, 15 };

static const struct uscan_path first_path __maybe_unused = {
	.now.reg = {
		{ .how = USCAN_SUM, .base = USCAN_FP },
		{ .how = USCAN_SUM, .base = USCAN_RA },
		{ .how = USCAN_SUM, .base = USCAN_SP },
	},
};

static inline enum uscan_reg tracked(unsigned int gpr)
{
	return gpr == 11 ? USCAN_FP : gpr - 14 + USCAN_RA;
}

static inline bool same(struct uscan_value a, struct uscan_value b)
{
	return a.how == b.how && a.base == b.base && a.offset == b.offset;
}

static inline struct uscan_value get(const struct uscan_path *path, unsigned int gpr)
{
	return R(gpr) & TRACKED & ~path->dirty ? path->now.reg[tracked(gpr)] : lost;
}

void uscan_move(struct uscan_path *path, unsigned int op, u64 bits);
bool uscan_load_multiple(struct uscan_path *path, u64 bits);
void uscan_store_multiple(struct uscan_path *path, u64 bits);
bool uscan_can_leave(const struct uscan_path *path);

/* Branches to unknown addresses: unwind_user_jump.c */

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

bool uscan_read_lead_in(struct uscan *scan, unsigned long pc, struct lead_in *lead);
unsigned long uscan_some_target(struct uscan *scan, const struct lead_in *lead, u64 bits);
bool uscan_is_plt_branch(struct uscan *scan, unsigned long pc);

/* Functions that do not return: unwind_user_prologue.c */

bool uscan_read_prologue(struct uscan *scan, unsigned long pc, struct uscan_rule *rule);

#endif /* _S390_UNWIND_USER_INTERNAL_H */
