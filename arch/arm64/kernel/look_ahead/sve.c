// SPDX-License-Identifier: GPL-2.0
/*
 * SVE
 *
 * The C library's memcpy() counts the bytes of a short copy into a predicate, and
 * loads and stores under that. Those instructions are followed. Any other result is
 * forgotten, and with it every predicate, since most classes can write one.
 */

#include <linux/minmax.h>

#include "internal.h"

#define PD(insn)	field(insn, 3, 0)
#define PG(insn)	field(insn, 12, 10)

static bool forget_zd(struct look_ahead *la, u32 insn)
{
	leg_of(la)->counted = 0;
	return arm64_la_forget_vd(la, insn);
}

static bool forget_zd_and_flags(struct look_ahead *la, u32 insn)
{
	return forget_zd(la, insn) && arm64_la_forget_flags(la, insn);
}

static bool forget_rd_or_sp(struct look_ahead *la, u32 insn)
{
	la->reg[RD(insn)] = LOOK_AHEAD_UNKNOWN;
	return true;
}

/* A load of structures has up to four registers. */
static bool any_load(struct look_ahead *la, u32 insn)
{
	forget_vectors(la, RD(insn) + 1, 3);
	return forget_zd(la, insn);
}

static bool any_store(struct look_ahead *la, u32 insn)
{
	look_ahead_lose_memory(la);
	return true;
}

static bool count_elements(struct look_ahead *la, u32 insn)
{
	u64 count = (leg_of(la)->sve_bytes >> field(insn, 23, 22)) * (field(insn, 19, 16) + 1);

	write_reg(la, RD(insn), 8, count ? look_ahead_known(count) : LOOK_AHEAD_UNKNOWN);
	return true;
}

static bool while_lower(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value from = read_reg(la, RN(insn), 8), to = read_reg(la, RM(insn), 8);
	struct arm64_look_ahead *leg = leg_of(la);

	if (!leg->sve_bytes || !both_known(from, to))
		return forget_zd_and_flags(la, insn);
	leg->counted |= BIT(PD(insn));
	leg->active[PD(insn)] = min_t(u64, to.bits - min(from.bits, to.bits), leg->sve_bytes);
	return arm64_la_forget_flags(la, insn);
}

/* The offset counts vectors. */
static struct look_ahead_value address_of(struct look_ahead *la, u32 insn, unsigned int byte)
{
	return offset_by(la->reg[RN(insn)],
			 signed_field(insn, 19, 16) * leg_of(la)->sve_bytes + byte);
}

static bool load_bytes(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value *word = vector(la, RD(insn))->word;
	unsigned int size = leg_of(la)->active[PG(insn)];

	if (!(leg_of(la)->counted & BIT(PG(insn))))
		return arm64_la_forget_vd(la, insn);
	for (unsigned int at = 0; at < 16; at += 8)
		word[at / 8] = at < size ? load(la, address_of(la, insn, at), min(size - at, 8U)) :
					   look_ahead_known(0);
	return true;
}

static bool store_bytes(struct look_ahead *la, u32 insn)
{
	const struct look_ahead_value *word = vector(la, RD(insn))->word;
	unsigned int size = leg_of(la)->active[PG(insn)];

	if (!(leg_of(la)->counted & BIT(PG(insn))))
		return any_store(la, insn);
	for (unsigned int at = 0; at < size; at += 8)
		store(la, address_of(la, insn, at), min(size - at, 8U),
		      at < 16 ? word[at / 8] : LOOK_AHEAD_UNKNOWN);
	return true;
}

const struct row arm64_la_sve_rows[] = {
	{ 0xff30ffe0, 0x0420e3e0, count_elements },	/* cnt[bhwd], of all elements */
	{ 0xffe0fc10, 0x25201c00, while_lower },	/* whilelo, of bytes and X registers */
	{ 0xfff0e000, 0xa400a000, load_bytes },		/* ld1b, at an immediate offset */
	{ 0xfff0e000, 0xe400e000, store_bytes },	/* st1b, likewise */

	/* All others that write a general register */
	{ 0xff20f000, 0x04205000, forget_rd_or_sp },	/* addvl, addpl, rdvl, and SME's */
	{ 0xff20e000, 0x0420e000, arm64_la_forget_rd },	/* cnt*, inc*, dec*, [su]q{inc,dec}* */
	{ 0xff2ee000, 0x0520a000, arm64_la_forget_rd },	/* last[ab], clast[ab] */
	{ 0xff38c000, 0x25208000, arm64_la_forget_rd },	/* cntp, firstp, lastp */
	{ 0xff38f800, 0x25288800, arm64_la_forget_rd },	/* incp, decp, [su]q{inc,dec}p */

	/* The classes in which some set the flags */
	{ 0xfe000000, 0x24000000, forget_zd_and_flags },	/* compares and predicates */
	{ 0xff20e000, 0x45208000, forget_zd_and_flags },	/* match, nmatch */

	{ 0x80000000, 0x00000000, forget_zd },		/* other data processing */
	{ 0xe0000000, 0xe0000000, any_store },
	{ 0x80000000, 0x80000000, any_load },
	{}
};
