// SPDX-License-Identifier: GPL-2.0
/*
 * Most words are not allocated, and some classes are a single word. So this starts
 * from one of the interpreter's own rows, and sometimes strays from it by a bit.
 */
#include "generate.h"

#include "../../../arch/arm64/kernel/look_ahead/internal.h"

#define CLREX		0xd5033f5f
#define LDXR_ZR		0xc85f7c1f
#define PACIA		0xdac10000
#define PACIZA		0xdac123e0
#define WHILELO		0x25201c00

static u32 from_a_row(void)
{
	static const struct row *const tables[] = {
		arm64_la_immediate_rows, arm64_la_register_rows, arm64_la_register_rows,
		arm64_la_memory_rows, arm64_la_memory_rows, arm64_la_memory_rows,
		arm64_la_branch_rows, arm64_la_system_rows, arm64_la_vector_rows,
		arm64_la_vector_rows, arm64_la_sve_rows,
	};
	const struct row *rows = tables[below(ARRAY_SIZE(tables))], *row = rows;
	u32 insn = random_bits();

	while (row->run)
		row++;
	row = &rows[below(row - rows)];
	/* Small offsets and shifts, and the registers 0 and 31 */
	for (int i = below(3); i; i--)
		insn = below(4) ? insn & ~(0x1f << PICK(0, 5, 10, 16, 19)) :
				  insn | 0x1f << PICK(0, 5, 10, 16);
	insn = (insn & ~row->mask) | row->value;
	if (rows == arm64_la_sve_rows)
		insn = (insn & ~0x1e000000) | 0x04000000;
	if (!below(8))
		insn ^= BIT(below(32));
	/* QEMU 10.0 aborts at a braa or a brab through any register but x16 or x17. */
	if ((insn & 0xfffff800) == 0xd71f0800)
		insn = (insn & ~(0x1e << 5)) | 16 << 5;
	return insn;
}

/* Returns what must come first if @insn is to do anything but fail, or 0. */
static u32 opener(u32 insn)
{
	u32 key = insn & BIT(10);

	if ((insn & 0x3fc00000) == 0x08000000)		/* a store-exclusive */
		return LDXR_ZR | RN(insn) << 5;
	if ((insn & 0xbff0a000) == 0xa400a000)		/* ld1b, st1b */
		return WHILELO | below(32) << 16 | PICK(31, below(32)) << 5 | (insn >> 10 & 7);
	if ((insn & 0xffffff9f) == 0xd503239f)		/* auti[ab]{z,sp} */
		return insn & ~BIT(7);
	if ((insn & 0xffffd000) == 0xdac11000)		/* aut[id]* */
		return insn & ~BIT(12);
	if ((insn & 0xfffffbff) == 0xd65f0bff)		/* reta[ab] */
		return PACIA | key | 31 << 5 | 30;
	if ((insn & 0xffdff800) == 0xd61f0800)		/* bra[ab]z, blra[ab]z */
		return PACIZA | key | RN(insn);
	if ((insn & 0xffdff800) == 0xd71f0800)		/* bra[ab], blra[ab] */
		return PACIA | key | RD(insn) << 5 | RN(insn);
	return 0;
}

unsigned int generate(u8 **ip, u64 regs[NR_REGS])
{
	u32 insn = from_a_row(), first = opener(insn);
	u32 next_part = (insn >> 22 & 3) == 3 ? BIT(14) : BIT(22), *at;

	/* From a later part of a copy or a set, the kernel would send the task back. */
	if ((insn & 0x3b200c00) == 0x19000400)
		insn &= ~(3 * next_part);
	for (int i = 0; i < NR_GENERAL; i++) {
		if (!below(8))
			regs[i] ^= random_bits() & TAG_BITS;
	}
	*ip += 4 * below(32);
	at = (u32 *)*ip;
	if (first)
		*at++ = first;
	*at++ = insn;
	/* A leg cannot stop after a load-exclusive. */
	if ((insn & 0x3fc00000) == 0x08400000) {
		*at = CLREX;
		return 2;
	}
	/* These are read only if it is a copy or a set. */
	*at++ = insn + next_part;
	*at++ = insn + 2 * next_part;
	return first ? 2 : 1;
}
