// SPDX-License-Identifier: GPL-2.0
/*
 * What one instruction does to the registers that the scanner tracks.
 */

#include "unwind_user_internal.h"

#define MAX_OFFSET		0x4000000L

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

void uscan_move(struct uscan_path *path, unsigned int op, u64 bits)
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

/*
 * The path has reached a point where the registers are the caller's again.
 * That is only believed if it has put back whatever it changed: a path that
 * has strayed into another function, past a call that never returns, has not.
 */
bool uscan_can_leave(const struct uscan_path *path)
{
	struct uscan_value sp = path->now.reg[USCAN_SP];
	enum uscan_reg reg;

	if (path->dirty & TRACKED)
		return false;
	for (reg = USCAN_FP; reg <= USCAN_RA; reg++) {
		if (path->now.reg[reg].how == USCAN_SUM &&
		    !same(path->now.reg[reg], first_path.now.reg[reg]))
			return false;
	}
	return sp.how != USCAN_SUM || sp.base != USCAN_SP || sp.offset >= 0;
}

static struct uscan_value multiple_slot(struct uscan_value start, u64 bits, unsigned int gpr)
{
	start.offset += 8 * ((gpr - uinsn_field(bits, 8)) & 15);
	return slot_at(start);
}

/* Returns true for an epilogue: only that ends with %r14 and %r15. */
bool uscan_load_multiple(struct uscan_path *path, u64 bits)
{
	struct uscan_value start = sum(path, uinsn_field(bits, 16), uinsn_disp20(bits));
	unsigned int gprs = uinsn_range(bits);
	enum uscan_reg reg;

	if (start.how == USCAN_LOST) {
		path->dirty |= gprs;
		return false;
	}
	path->dirty &= ~gprs;
	for (reg = 0; reg < USCAN_REGS; reg++) {
		if (gprs & R(gpr_of[reg]))
			restore(path, gpr_of[reg], multiple_slot(start, bits, gpr_of[reg]));
	}
	return uinsn_field(bits, 12) == 15 && gprs & R(14);
}

void uscan_store_multiple(struct uscan_path *path, u64 bits)
{
	struct uscan_value start = sum(path, uinsn_field(bits, 16), uinsn_disp20(bits));
	unsigned int gprs = uinsn_range(bits);
	enum uscan_reg reg;

	for (reg = 0; reg < USCAN_REGS; reg++) {
		if (gprs & R(gpr_of[reg]))
			save(path, gpr_of[reg], multiple_slot(start, bits, gpr_of[reg]));
	}
}
