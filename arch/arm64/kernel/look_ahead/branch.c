// SPDX-License-Identifier: GPL-2.0
/* Branches. Each has the type that BRBE would give it. */

#include <linux/sizes.h>
#include <uapi/linux/perf_event.h>

#include "internal.h"

/* A target that no user code can be at is left to the CPU. */
static bool take(struct look_ahead *la, struct look_ahead_value to, unsigned int type)
{
	u64 next = la->ip + INSN_SIZE;

	if (!look_ahead_is_known(to) || to.bits % INSN_SIZE ||
	    to.bits & (TAG_BITS | KERNEL_BIT | leg_of(la)->pac_mask))
		return false;
	look_ahead_take(la, to.bits, type);
	if (type == PERF_BR_CALL || type == PERF_BR_IND_CALL)
		la->reg[ARM64_LA_LR] = look_ahead_known(next);
	/* A loop of exclusives has only plain branches, so this one has left it. */
	if (type != PERF_BR_COND && type != PERF_BR_UNCOND)
		la->atomic = false;
	return true;
}

/* The offset is in bits @high to @low, and counts instructions. */
static struct look_ahead_value label(struct look_ahead *la, u32 insn, unsigned int high,
				     unsigned int low)
{
	return look_ahead_known(la->ip + signed_field(insn, high, low) * INSN_SIZE);
}

static bool take_if(struct look_ahead *la, enum answer answer, bool opposite,
		    struct look_ahead_value to)
{
	if (answer == UNSURE)
		return false;
	return (answer == YES) == opposite || take(la, to, PERF_BR_COND);
}

static bool direct(struct look_ahead *la, u32 insn)
{
	return take(la, label(la, insn, 25, 0), insn & BIT(31) ? PERF_BR_CALL : PERF_BR_UNCOND);
}

static bool on_flags(struct look_ahead *la, u32 insn)
{
	return take_if(la, arm64_la_condition(la, field(insn, 3, 0)), false,
		       label(la, insn, 23, 5));
}

/*
 * An interrupt makes a store-exclusive fail, so the retry says nothing about the
 * program. This looks only within the page, since the one before may be absent.
 */
static bool tests_interrupted_store(struct look_ahead *la, u32 insn)
{
	bool fetched;
	u32 store;

	if (!leg_of(la)->interrupted || la->ip != la->start || la->taken || !(la->ip % SZ_4K) ||
	    read_reg(la, RD(insn), 8).bits != 1)
		return false;
	la->ip -= INSN_SIZE;
	fetched = arm64_la_fetch(la, 0, &store);
	la->ip += INSN_SIZE;
	return fetched && RM(store) == RD(insn) &&
	       ((store & 0x3fe00000) == 0x08000000 ||	/* stxr*, stlxr* */
		(store & 0xbfe00000) == 0x88200000);	/* stxp, stlxp */
}

static bool on_zero(struct look_ahead *la, u32 insn)
{
	if (tests_interrupted_store(la, insn)) {
		leg_of(la)->refused_retry = true;
		return false;
	}
	return take_if(la, is_zero(read_reg(la, RD(insn), size_of(insn))), insn & BIT(24),
		       label(la, insn, 23, 5));
}

static bool on_bit(struct look_ahead *la, u32 insn)
{
	unsigned int nr = field(insn, 31, 31) << 5 | field(insn, 23, 19);
	struct look_ahead_value bit = look_ahead_shift_down(read_reg(la, RD(insn), 8), nr);

	return take_if(la, is_zero(extended(bit, 1, false)), insn & BIT(24),
		       label(la, insn, 18, 5));
}

/* FEAT_CMPBR. Where a register form has "at least", the immediate form has "less than". */
static bool on_comparison(struct look_ahead *la, u32 insn)
{
	bool immediate = insn & BIT(24), is_signed = !field(insn, 23, 22), odd = insn & BIT(21);
	unsigned int width = 8 * size_of(insn);
	struct look_ahead_value a, b;
	bool holds;

	if (!immediate && insn & BIT(15))
		width = insn & BIT(14) ? 16 : 8;
	a = extended(read_reg(la, RD(insn), 8), width, is_signed);
	b = immediate ? look_ahead_known(field(insn, 20, 15)) :
			extended(read_reg(la, RM(insn), 8), width, is_signed);
	if (!both_known(a, b) || field(insn, 23, 22) == 2)
		return false;

	if (insn & BIT(23))
		holds = (a.bits == b.bits) != odd;
	else if (a.bits == b.bits)
		holds = odd && !immediate;
	else
		holds = (is_signed ? (s64)a.bits > (s64)b.bits : a.bits > b.bits) !=
			(odd && immediate);
	return !holds || take(la, label(la, insn, 13, 5), PERF_BR_COND);
}

static struct look_ahead_value target_in(struct look_ahead *la, unsigned int nr)
{
	return address_in(la, read_reg(la, nr, 8));
}

/* If the signature is wrong the task faults, so it does not matter what it is. */
static struct look_ahead_value signed_target_in(struct look_ahead *la, unsigned int nr)
{
	struct look_ahead_value pointer = read_reg(la, nr, 8);

	pointer.known &= ~leg_of(la)->pac_mask;
	return address_in(la, pointer);
}

static unsigned int indirect_type(u32 insn)
{
	return insn & BIT(21) ? PERF_BR_IND_CALL : PERF_BR_IND;
}

static bool indirect(struct look_ahead *la, u32 insn)
{
	return take(la, target_in(la, RN(insn)), indirect_type(insn));
}

static bool signed_indirect(struct look_ahead *la, u32 insn)
{
	return take(la, signed_target_in(la, RN(insn)), indirect_type(insn));
}

static bool ret(struct look_ahead *la, u32 insn)
{
	return take(la, target_in(la, RN(insn)), PERF_BR_RET);
}

static bool signed_ret(struct look_ahead *la, u32 insn)
{
	return take(la, signed_target_in(la, ARM64_LA_LR), PERF_BR_RET);
}

const struct row arm64_la_branch_rows[] = {
	{ 0xff000000, 0x54000000, on_flags },		/* b.cond, bc.cond */
	{ 0x7e000000, 0x34000000, on_zero },		/* cbz, cbnz */
	{ 0x7c000000, 0x14000000, direct },		/* b, bl */
	{ 0x7e000000, 0x36000000, on_bit },		/* tbz, tbnz */
	{ 0xfffffc1f, 0xd65f0000, ret },
	{ 0xffdffc1f, 0xd61f0000, indirect },		/* br, blr */
	{ 0xfffffbe0, 0xd65f0be0, signed_ret },		/* reta[ab], reta[ab]sppcr */
	{ 0xffc0001f, 0x5500001f, signed_ret },		/* reta[ab]sppc */
	{ 0xffdff81f, 0xd61f081f, signed_indirect },	/* bra[ab]z, blra[ab]z */
	{ 0xffdff800, 0xd71f0800, signed_indirect },	/* bra[ab], blra[ab] */
	{ 0x7f00c000, 0x74000000, on_comparison },	/* cb<cc>, with a register */
	{ 0xff008000, 0x74008000, on_comparison },	/* cbb<cc>, cbh<cc> */
	{ 0x7f004000, 0x75000000, on_comparison },	/* cb<cc>, with an immediate */
	{}
};
