// SPDX-License-Identifier: GPL-2.0
/* From an instruction to its row */

#include <linux/string.h>
#include <linux/unaligned.h>

#include "internal.h"

/*
 * A load-exclusive need not be followed by a store. The architecture promises
 * progress only to a loop of at most this many instructions.
 */
#define LONGEST_EXCLUSIVE	32

bool arm64_la_nop(struct look_ahead *la, u32 insn)
{
	return true;
}

bool arm64_la_forget_rd(struct look_ahead *la, u32 insn)
{
	forget_reg(la, RD(insn));
	return true;
}

bool arm64_la_forget_vd(struct look_ahead *la, u32 insn)
{
	forget_vectors(la, RD(insn), 1);
	return true;
}

bool arm64_la_forget_flags(struct look_ahead *la, u32 insn)
{
	write_flags(la, LOOK_AHEAD_UNKNOWN);
	return true;
}

/* Get the instruction at the leg's ip, or the one that is @index after it. */
bool arm64_la_fetch(struct look_ahead *la, unsigned int index, u32 *insn)
{
	unsigned int wanted = (index + 1) * INSN_SIZE, size = wanted;
	const u8 *code = look_ahead_fetch(la, &size);

	if (size < wanted || la->ip % INSN_SIZE)
		return false;
	*insn = get_unaligned_le32(code + index * INSN_SIZE);
	return true;
}

static const struct row *table_of(u32 insn)
{
	static const struct row no_rows[1];

	switch (field(insn, 28, 25)) {
	case 0x8: case 0x9:
		return arm64_la_immediate_rows;
	case 0x5: case 0xd:
		return arm64_la_register_rows;
	case 0x4: case 0x6: case 0xc: case 0xe:
		return arm64_la_memory_rows;
	case 0xa: case 0xb:
		return field(insn, 31, 24) == 0xd5 ? arm64_la_system_rows : arm64_la_branch_rows;
	case 0x7: case 0xf:
		return arm64_la_vector_rows;
	case 0x2:
		return arm64_la_sve_rows;
	}
	return no_rows;
}

static bool step(struct look_ahead *la)
{
	unsigned int taken = la->taken;
	const struct row *row;
	u32 insn;

	if (!arm64_la_fetch(la, 0, &insn))
		return false;
	for (row = table_of(insn); (insn & row->mask) != row->value; row++)
		;
	if (!row->run || !row->run(la, insn))
		return false;

	if (la->taken == taken)
		la->ip += INSN_SIZE;
	if (la->atomic && ++leg_of(la)->exclusive == LONGEST_EXCLUSIVE)
		la->atomic = false;
	return true;
}

/* An instruction that is not defined leads to a signal, which drops the leg. */
static bool is_plain(u32 insn)
{
	const struct row *table = table_of(insn);

	/* Leave out the exclusives and MOPS, with the few others that are among them. */
	if (table == arm64_la_memory_rows)
		return field(insn, 29, 25) != 0x04 && (insn & 0x3b200c00) != 0x19000400;
	if (table == arm64_la_system_rows)
		return (insn & 0xfffff01f) == 0xd503201f;	/* hints */
	return table == arm64_la_immediate_rows || table == arm64_la_register_rows ||
	       table == arm64_la_vector_rows;
}

static bool pass(struct look_ahead *la)
{
	u32 insn;

	if (!arm64_la_fetch(la, 0, &insn) || !is_plain(insn))
		return false;
	la->ip += INSN_SIZE;
	return true;
}

static void begin(struct look_ahead *la)
{
	memset(leg_of(la)->vector, 0, sizeof(leg_of(la)->vector));
	leg_of(la)->counted = 0;
	leg_of(la)->refused_retry = false;
}

const struct look_ahead_arch arm64_look_ahead_arch = {
	.nr_regs	= ARM64_LA_NR_REGS,
	.begin		= begin,
	.step		= step,
	.pass		= pass,
};
