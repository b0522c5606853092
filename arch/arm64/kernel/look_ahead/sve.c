// SPDX-License-Identifier: GPL-2.0
/* SVE, whose results are all forgotten */

#include "internal.h"

static bool forget_rd_or_sp(struct look_ahead *la, u32 insn)
{
	la->reg[RD(insn)] = LOOK_AHEAD_UNKNOWN;
	return true;
}

static bool forget_zd_and_flags(struct look_ahead *la, u32 insn)
{
	return arm64_la_forget_vd(la, insn) && arm64_la_forget_flags(la, insn);
}

/* A load of structures has up to four registers. */
static bool load(struct look_ahead *la, u32 insn)
{
	forget_vectors(la, RD(insn), 4);
	return true;
}

const struct row arm64_la_sve_rows[] = {
	/* All that write a general register */
	{ 0xff20f000, 0x04205000, forget_rd_or_sp },	/* addvl, addpl, rdvl, and SME's */
	{ 0xff20e000, 0x0420e000, arm64_la_forget_rd },	/* cnt*, inc*, dec*, [su]q{inc,dec}* */
	{ 0xff2ee000, 0x0520a000, arm64_la_forget_rd },	/* last[ab], clast[ab] */
	{ 0xff38c000, 0x25208000, arm64_la_forget_rd },	/* cntp, firstp, lastp */
	{ 0xff38f800, 0x25288800, arm64_la_forget_rd },	/* incp, decp, [su]q{inc,dec}p */

	/* The classes in which some set the flags */
	{ 0xfe000000, 0x24000000, forget_zd_and_flags },	/* compares and predicates */
	{ 0xff20e000, 0x45208000, arm64_la_forget_flags },	/* match, nmatch */

	{ 0x80000000, 0x00000000, arm64_la_forget_vd },	/* other data processing */
	{ 0xe0000000, 0xe0000000, arm64_la_lose_memory },	/* stores */
	{ 0x80000000, 0x80000000, load },
	{}
};
