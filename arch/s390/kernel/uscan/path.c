// SPDX-License-Identifier: GPL-2.0
/*
 * What instructions do to the registers that it takes to reach a caller.
 */

#include "internal.h"

#define MAX_OFFSET	0xff0000L

/* A hook is called with %r0. */
#define SAVED_GPRS	(LINKAGE_GPRS | GPR(0))

static const struct uscan_value lost = { .how = USCAN_LOST };

void uscan_path_start(struct uscan_path *path, unsigned long pc)
{
	static const struct uscan_path start = {
		.now = {
			{ .how = USCAN_SUM, .base = 0 },
			{ .how = USCAN_SUM, .base = 1 },
			{ .how = USCAN_SUM, .base = GPR_FP },
			{ .how = USCAN_SUM, .base = GPR_RA },
			{ .how = USCAN_SUM, .base = GPR_SP },
		},
	};

	*path = start;
	path->pc = pc;
}

/* Where the path has stored a tracked register as it found it */
struct uscan_value uscan_path_saved(const struct uscan_path *path, unsigned int gpr)
{
	return path->spoilt & GPR(gpr) ? lost : path->saved[uscan_slot(gpr)];
}

static void set_gpr(struct uscan_path *path, unsigned int gpr, struct uscan_value value)
{
	if (value.how == USCAN_LOST || !(TRACKED_GPRS & GPR(gpr))) {
		path->dirty |= GPR(gpr);
		return;
	}
	path->now[uscan_slot(gpr)] = value;
	path->dirty &= ~GPR(gpr);
	path->moved |= gpr == GPR_SP;
}

static struct uscan_value sum(const struct uscan_path *path, unsigned int gpr, long addend)
{
	struct uscan_value value = uscan_path_gpr(path, gpr);
	long offset = value.offset + addend;

	if (!addend)
		return value;
	if (value.how != USCAN_SUM || offset <= -MAX_OFFSET || offset >= MAX_OFFSET)
		return lost;
	value.offset = offset;
	return value;
}

/* The address of an RX or RXY operand. Either register field may be the one in use. */
static struct uscan_value address(const struct uscan_path *path, u64 bits, long disp)
{
	unsigned int index = uinsn_field(bits, 12), base = uinsn_field(bits, 16);

	return !index == !base ? lost : sum(path, index | base, disp);
}

/* Other memory than the stack may be anything, such as another thread of control's context. */
static struct uscan_value stack_slot(struct uscan_value addr)
{
	if (addr.how != USCAN_SUM || addr.base > GPR_SP || !(TRACKED_GPRS & GPR(addr.base)))
		return lost;
	addr.how = USCAN_LOAD;
	return addr;
}

static struct uscan_value fpr(unsigned int n)
{
	return (struct uscan_value){ .how = USCAN_SUM, .base = USCAN_FPR(n) };
}

/* A register's first store is the one that saves it. Later ones are spills. */
static void save(struct uscan_path *path, unsigned int gpr, struct uscan_value place)
{
	if (!(SAVED_GPRS & GPR(gpr)) || place.how == USCAN_LOST ||
	    path->saved[uscan_slot(gpr)].how != USCAN_LOST)
		return;
	path->saved[uscan_slot(gpr)] = place;
	if (!uscan_is_unchanged(path, gpr))
		path->spoilt |= GPR(gpr);
}

static void restore(struct uscan_path *path, unsigned int gpr, struct uscan_value place)
{
	struct uscan_value *saved = &path->saved[uscan_slot(gpr)];

	if (!(SAVED_GPRS & GPR(gpr)) || (place.base > GPR_SP && path->called)) {
		place = lost;
	} else if (place.how != USCAN_LOST && uscan_same_value(place, *saved)) {
		place = path->spoilt & GPR(gpr) ? lost : uscan_gpr_itself(gpr);
		/* After a tail call, the next function saves it anew. */
		if (place.how != USCAN_LOST && saved->base > GPR_SP)
			*saved = lost;
	}
	set_gpr(path, gpr, place);
}

static void transfer_multiple(struct uscan_path *path, u64 bits, bool load)
{
	static const u8 linkage[] = { 0, GPR_FP, GPR_RA, GPR_SP };
	unsigned int first = uinsn_field(bits, 8), base = uinsn_field(bits, 16);
	struct uscan_value start = base ? stack_slot(sum(path, base, uinsn_disp20(bits))) : lost;
	unsigned int gprs = uinsn_range(bits), i;

	if (uscan_is_within_frame(bits))
		gprs &= ~GPR(GPR_SP);
	if (load)
		path->dirty |= gprs;
	for (i = 0; i < sizeof(linkage); i++) {
		struct uscan_value slot = start;

		if (!(gprs & GPR(linkage[i])) || start.how == USCAN_LOST)
			continue;
		slot.offset += 8 * ((linkage[i] - first) & 15);
		if (load)
			restore(path, linkage[i], slot);
		else
			save(path, linkage[i], slot);
	}
}

/*
 * A loop that probes a large frame lowers %r15 until it equals another register,
 * with "clgr; jh" or "clgrjh". The path takes only one round of it.
 */
static void end_probe_loop(struct uscan_path *path, u64 bits)
{
	if ((bits >> 16 & 0xfffffff0ffffULL) == 0xb92100f0a724ULL)
		set_gpr(path, GPR_SP, uscan_path_gpr(path, uinsn_field(bits, 28)));
	else if ((bits >> 16 & 0xfff0ffe0ffffULL) == 0xecf0ffe02065ULL)
		set_gpr(path, GPR_SP, uscan_path_gpr(path, uinsn_field(bits, 12)));
}

/* Everything that an instruction does, except to path->pc */
void uscan_path_execute(struct uscan_path *path, unsigned int op, u64 bits)
{
	unsigned int gpr = uinsn_reg(op, bits);

	switch (uinsn_kind(op)) {
	case UINSN_LA:
		set_gpr(path, gpr, address(path, bits, uinsn_disp12(bits)));
		break;
	case UINSN_LAY:
		set_gpr(path, gpr, address(path, bits, uinsn_disp20(bits)));
		break;
	case UINSN_LGR:
		set_gpr(path, gpr, uscan_path_gpr(path, uinsn_field(bits, 28)));
		break;
	case UINSN_AGHI:
		set_gpr(path, gpr, sum(path, gpr, uinsn_imm16(bits)));
		break;
	case UINSN_AGHIK:
		set_gpr(path, gpr, sum(path, uinsn_field(bits, 12), uinsn_imm16(bits)));
		break;
	case UINSN_AGFI:
		set_gpr(path, gpr, sum(path, gpr, uinsn_imm32(bits)));
		break;
	case UINSN_ALGFI:
		set_gpr(path, gpr, sum(path, gpr, (u32)uinsn_imm32(bits)));
		break;
	case UINSN_SLGFI:
		set_gpr(path, gpr, sum(path, gpr, -(long)(u32)uinsn_imm32(bits)));
		break;
	case UINSN_LG:
		restore(path, gpr, stack_slot(address(path, bits, uinsn_disp20(bits))));
		break;
	case UINSN_STG:
		save(path, gpr, stack_slot(address(path, bits, uinsn_disp20(bits))));
		break;
	case UINSN_LGDR:
		restore(path, gpr, fpr(uinsn_field(bits, 28)));
		break;
	case UINSN_LDGR:
		save(path, gpr, fpr(uinsn_field(bits, 24)));
		break;
	case UINSN_LMG:
	case UINSN_STMG:
		transfer_multiple(path, bits, uinsn_kind(op) == UINSN_LMG);
		break;
	case UINSN_CLGR:
	case UINSN_COND_REL:
		end_probe_loop(path, bits);
		fallthrough;
	default:
		path->dirty |= uinsn_writes_many(op, bits);
	}
}

/* A walk does not know the other registers that a callee preserves, so they count as changed. */
void uscan_path_call(struct uscan_path *path)
{
	path->dirty |= ~(GPR(GPR_FP) | GPR(GPR_SP));
	path->called = true;
}

/* Go the rest of the way to the function's return, which @rule describes from here. */
void uscan_path_apply(struct uscan_path *path, const struct uscan_rule *rule)
{
	const struct uscan_value values[] = { rule->fp, rule->ra, rule->sp };
	static const u8 gprs[] = { GPR_FP, GPR_RA, GPR_SP };
	const struct uscan_path before = *path;
	unsigned int i;

	for (i = 0; i < sizeof(gprs); i++) {
		struct uscan_value value = sum(&before, values[i].base, values[i].offset);

		if (values[i].how == USCAN_LOAD)
			restore(path, gprs[i], stack_slot(value));
		else
			set_gpr(path, gprs[i], values[i].how == USCAN_SUM ? value : lost);
	}
}

static bool is_unchanged_or_restored(struct uscan_value value, unsigned int gpr)
{
	if (value.how != USCAN_SUM)
		return value.how == USCAN_LOAD;
	return !value.offset && (value.base == gpr || value.base > GPR_SP);
}

/*
 * The path has reached a point where the registers should be the caller's again.
 * That is only believed if it has put back what it changed: a path that has run
 * past a call that never returns, into another function, has not.
 */
bool uscan_path_leave(const struct uscan_path *path, struct uscan_rule *rule)
{
	struct uscan_value ra = uscan_path_gpr(path, GPR_RA), sp = uscan_path_gpr(path, GPR_SP);
	struct uscan_value fp = uscan_path_gpr(path, GPR_FP);

	if (sp.how == USCAN_LOST || !is_unchanged_or_restored(ra, GPR_RA))
		return false;
	/* V8 pushes before its prologue, and has helpers that add to their caller's frame. */
	if (sp.how == USCAN_SUM && sp.base == GPR_SP && sp.offset < 0) {
		if (ra.how == USCAN_LOAD)
			return false;
		sp.offset = 0;
	}
	/* Above the caller's save area, it is not a return address but a spilled pointer. */
	if (ra.how == USCAN_LOAD && sp.how == USCAN_SUM &&
	    (ra.base != sp.base || ra.offset >= sp.offset + SAVE_AREA_SIZE))
		return false;

	/* Go does not preserve %r11. */
	rule->fp = is_unchanged_or_restored(fp, GPR_FP) ? fp : lost;
	rule->ra = ra;
	rule->sp = sp;
	rule->trust = USCAN_SURE;
	rule->exit = USCAN_RETURNS;
	return true;
}
