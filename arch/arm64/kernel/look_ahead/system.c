// SPDX-License-Identifier: GPL-2.0
/*
 * Hints, barriers, system registers and pointer authentication
 *
 * What changes the meaning of later instructions has no row. Examples are a write
 * to POR_EL0, the start of streaming mode, and a hint that is not allocated yet.
 */

#include "internal.h"

/*
 * Forget a pointer's signature. That is right for signing, for a hint that does
 * nothing because the CPU or the task has no such key, and for authenticating,
 * which on some CPUs fails by leaving bits set there. The pointer can still be
 * followed: see address_in().
 */
static bool forget_signature(struct look_ahead *la, unsigned int nr)
{
	struct look_ahead_value pointer = read_reg(la, nr, 8);

	/* A kernel address has another layout. */
	if (~pointer.known & KERNEL_BIT || pointer.bits & KERNEL_BIT)
		pointer = LOOK_AHEAD_UNKNOWN;
	pointer.known &= ~leg_of(la)->pac_mask;
	write_reg(la, nr, 8, pointer);
	return true;
}

bool arm64_la_sign_rd(struct look_ahead *la, u32 insn)
{
	return forget_signature(la, RD(insn));
}

static bool sign_lr(struct look_ahead *la, u32 insn)
{
	return forget_signature(la, ARM64_LA_LR);
}

static bool sign_x17(struct look_ahead *la, u32 insn)
{
	return forget_signature(la, 17);
}

/* Forget a signature, except for the bits in @clear. */
static bool strip(struct look_ahead *la, unsigned int nr, u64 clear)
{
	forget_signature(la, nr);
	if (nr != ZERO_REG && la->reg[nr].known & KERNEL_BIT)
		look_ahead_insert(&la->reg[nr], look_ahead_known(0), 0,
				  clear & leg_of(la)->pac_mask);
	return true;
}

bool arm64_la_strip_rd(struct look_ahead *la, u32 insn)
{
	return strip(la, RD(insn), ~0ULL);
}

/* This hint may do nothing, so a bit is sure to be clear only if it was before. */
static bool strip_lr(struct look_ahead *la, u32 insn)
{
	return strip(la, ARM64_LA_LR, la->reg[ARM64_LA_LR].known & ~la->reg[ARM64_LA_LR].bits);
}

static bool check_features(struct look_ahead *la, u32 insn)
{
	forget_reg(la, 16);
	return true;
}

static bool clear_exclusive(struct look_ahead *la, u32 insn)
{
	la->atomic = false;
	return true;
}

static bool read_tpidr(struct look_ahead *la, u32 insn)
{
	write_reg(la, RD(insn), 8, la->reg[ARM64_LA_TPIDR]);
	return true;
}

static bool read_random(struct look_ahead *la, u32 insn)
{
	return arm64_la_forget_rd(la, insn) && arm64_la_forget_flags(la, insn);
}

/* The size of the block depends on the CPU. */
static bool zero_block(struct look_ahead *la, u32 insn)
{
	look_ahead_lose_memory(la);
	return true;
}

const struct row arm64_la_system_rows[] = {
	{ 0xffffff9f, 0xd503201f, arm64_la_nop },	/* nop, yield, wfe, wfi */
	{ 0xffffff3f, 0xd503241f, arm64_la_nop },	/* bti */
	{ 0xffffff1f, 0xd503231f, sign_lr },		/* paci[ab]{z,sp}, auti[ab]{z,sp} */
	{ 0xffffffe0, 0xd53bd040, read_tpidr },		/* mrs tpidr_el0 */
	{ 0xffffff3f, 0xd503211f, sign_x17 },		/* paci[ab]1716, auti[ab]1716 */
	{ 0xffffffff, 0xd50320ff, strip_lr },		/* xpaclri */
	{ 0xffffff9f, 0xd503209f, arm64_la_nop },	/* sev, sevl, dgh */
	{ 0xffffffff, 0xd503229f, arm64_la_nop },	/* csdb */
	{ 0xffffffff, 0xd50324ff, arm64_la_nop },	/* pacm */
	{ 0xffffffff, 0xd503251f, check_features },	/* chkfeat */
	{ 0xfffff09f, 0xd503309f, arm64_la_nop },	/* dsb, dmb, isb, sb */
	{ 0xfffff0ff, 0xd503305f, clear_exclusive },	/* clrex */
	{ 0xffffffc0, 0xd53b2400, read_random },	/* mrs rndr, mrs rndrrs */
	{ 0xfff00000, 0xd5300000, arm64_la_forget_rd },	/* any other mrs */
	{ 0xffffffc0, 0xd51b4400, arm64_la_nop },	/* msr fpcr, msr fpsr */
	{ 0xffffffe0, 0xd51b4200, arm64_la_forget_flags },	/* msr nzcv */
	{ 0xffffffe0, 0xd50b7420, zero_block },		/* dc zva */
	{}
};
