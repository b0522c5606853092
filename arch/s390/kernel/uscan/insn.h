/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an instruction does to the general registers and to the flow of control.
 */
#ifndef _S390_USCAN_INSN_H
#define _S390_USCAN_INSN_H

#include <linux/types.h>
#include <linux/unaligned.h>

enum uinsn_kind {
	UINSN_UNKNOWN,		/* illegal, privileged, or too odd to follow */
	UINSN_PLAIN,		/* does nothing but what uinsn_writes() says */

	/* These move or adjust the register that uinsn_reg() names. */
	UINSN_LA,
	UINSN_LAY,
	UINSN_LGR,
	UINSN_AGHI,
	UINSN_AGHIK,
	UINSN_AGFI,
	UINSN_ALGFI,
	UINSN_SLGFI,
	UINSN_LG,
	UINSN_STG,
	UINSN_LGDR,
	UINSN_LDGR,

	UINSN_CLGR,		/* may end a loop that moves the stack pointer */

	/* These touch several registers: see uinsn_writes_many(). */
	UINSN_LMG,
	UINSN_STMG,
	UINSN_RANGE,
	UINSN_TWO_RRE,
	UINSN_PAIRS_RR,
	UINSN_PAIRS_RRE,
	UINSN_PAIRS_RRF,

	UINSN_FIRST_BRANCH,
	UINSN_BRC = UINSN_FIRST_BRANCH,
	UINSN_BRCL,
	UINSN_COND_REL,		/* compare or count, and branch relative */
	UINSN_BRCTH,
	UINSN_BCR,
	UINSN_BC,
	UINSN_BIC,
	UINSN_COND_BASE,	/* compare, and branch to base and displacement */
	UINSN_BRAS,
	UINSN_BRASL,
	UINSN_BASR,
	UINSN_BAS,
	UINSN_EXRL,
	UINSN_SVC,
	UINSN_KINDS,
};

/*
 * An operation is 16 bits: its kind, the shift that brings its register field
 * to the bottom of uinsn_bits(), and a mask of what it writes from that
 * register on. The shift is a multiple of four, which leaves room for the mask.
 */
#define UINSN_KIND_SHIFT	8
#define UINSN_FIELD_MASK	0x3c
#define UINSN_WRITES_MASK	0x03

/* The instructions that share a first byte. */
struct uinsn_group {
	const u16 *ops;
	u8 byte;		/* which byte of the instruction indexes @ops */
	u8 mask;		/* and which bits of it */
	u8 length;
};

extern const struct uinsn_group uinsn_groups[256];

#define UINSN_MAX_LENGTH	6

static inline unsigned int uinsn_length(const u8 *insn)
{
	return uinsn_groups[insn[0]].length;
}

static inline unsigned int uinsn_op(const u8 *insn)
{
	const struct uinsn_group *group = &uinsn_groups[insn[0]];

	return group->ops[insn[group->byte] & group->mask];
}

static inline enum uinsn_kind uinsn_kind(unsigned int op)
{
	return op >> UINSN_KIND_SHIFT;
}

/* The instruction, left-aligned. Eight bytes must be readable at @insn. */
static inline u64 uinsn_bits(const u8 *insn)
{
	return get_unaligned_be64(insn);
}

/* The four bits from @bit on, numbered as in the Principles of Operation. */
static inline unsigned int uinsn_field(u64 bits, unsigned int bit)
{
	return (bits >> (60 - bit)) & 15;
}

static inline unsigned int uinsn_reg(unsigned int op, u64 bits)
{
	return (bits >> (op & UINSN_FIELD_MASK)) & 15;
}

/* Bit n stands for %rn. What is written implicitly, %r0 to %r3, is left out. */
static inline unsigned int uinsn_writes(unsigned int op, u64 bits)
{
	return (op & UINSN_WRITES_MASK) << uinsn_reg(op, bits);
}

unsigned int uinsn_range(u64 bits);
unsigned int uinsn_writes_many(unsigned int op, u64 bits);

/* May anything but the next instruction follow? */
static inline bool uinsn_diverts(unsigned int op)
{
	return uinsn_kind(op) == UINSN_UNKNOWN || uinsn_kind(op) >= UINSN_FIRST_BRANCH;
}

static inline long uinsn_imm16(u64 bits)
{
	return (s16)(bits >> 32);
}

static inline long uinsn_imm32(u64 bits)
{
	return (s32)(bits >> 16);
}

static inline long uinsn_disp12(u64 bits)
{
	return (bits >> 32) & 0xfff;
}

/* Is this @insn, a six-byte instruction, with any displacement that is negative? */
static inline bool uinsn_is_below_base(u64 bits, u64 insn)
{
	return (bits >> 16 & 0xfffff00080ffULL) == (insn | 0x8000);
}

static inline long uinsn_disp20(u64 bits)
{
	return (s8)(bits >> 24) * 4096L + uinsn_disp12(bits);
}

enum uinsn_flow {
	UINSN_NEXT,		/* to the next instruction */
	UINSN_DIRECT,		/* to @distance from this one */
	UINSN_INDIRECT,		/* to an address in registers or memory */
	UINSN_CALL,		/* and back to the next instruction, by %r14 */
	UINSN_EXECUTE,		/* as the instruction at @distance does */
	UINSN_NOWHERE,		/* that is known */
};

/**
 * struct uinsn_branch - where control goes after an instruction
 * @distance:	in bytes
 * @flow:	the kind of transfer
 * @gpr:	for UINSN_INDIRECT, the register, if it alone is the target; or 0
 * @always:	the next instruction is not another possibility
 */
struct uinsn_branch {
	long distance;
	enum uinsn_flow flow;
	u8 gpr;
	bool always;
};

/* The mask of a branch that is taken whatever the condition code */
#define UINSN_ALWAYS	15

static inline struct uinsn_branch uinsn_direct(long halfwords, unsigned int mask)
{
	struct uinsn_branch branch = { 2 * halfwords, UINSN_DIRECT, 0, mask == UINSN_ALWAYS };

	/* "j .+2" goes into the middle of itself, and is how compilers trap. */
	if (!mask || halfwords == 1)
		branch.flow = branch.always ? UINSN_NOWHERE : UINSN_NEXT;
	return branch;
}

void uinsn_branch(struct uinsn_branch *branch, unsigned int op, u64 bits);

#endif /* _S390_USCAN_INSN_H */
