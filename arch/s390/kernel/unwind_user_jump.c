// SPDX-License-Identifier: GPL-2.0
/*
 * Read the code that leads to an indirect branch, which tells a tail call from
 * a switch, and often where the switch can go.
 */

#include "unwind_user_internal.h"

#define LOOK_BACK		96
#define LOOK_BACK_SETTLE	16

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
bool uscan_read_lead_in(struct uscan *scan, unsigned long pc, struct lead_in *lead)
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
unsigned long uscan_some_target(struct uscan *scan, const struct lead_in *lead, u64 bits)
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
bool uscan_is_plt_branch(struct uscan *scan, unsigned long pc)
{
	return scan->jump_gpr == 1 && pc % TEXT_PAGE >= 12 && load_window(scan, pc - 12, 16) &&
	       uinsn_bits(scan->text) >> 48 == 0xc010 &&
	       uinsn_bits(scan->text + 6) == 0xe3101000000407f1ULL &&
	       uinsn_bits(scan->text + 14) >> 48 == 0x0d10;
}
