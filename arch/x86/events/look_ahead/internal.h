/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An interpreter of 64-bit user code, for looking ahead
 *
 * opcodes.c	has a row for each instruction that is understood
 * decode.c	turns bytes into a row and its operands
 * step.c	reads and writes operands, and does branches, the stack and strings
 * integer.c	computes integers and the flags
 * vector.c	computes the few vector results that lead to branches
 * shortcut.c	does all of that more quickly for the commonest instructions
 *
 * An instruction with no row ends the leg. An output that is not computed, or that
 * either Intel or AMD leaves undefined, becomes unknown. Faults are not foreseen:
 * the task either repeats the instruction or gets a signal, which drops the leg.
 */
#ifndef _X86_LOOK_AHEAD_INTERNAL_H
#define _X86_LOOK_AHEAD_INTERNAL_H

#include <linux/bitops.h>
#include <linux/container_of.h>
#include <asm/look_ahead.h>
#include <asm/processor-flags.h>

#define MAX_LENGTH	15

#define REX_B		BIT(0)
#define REX_X		BIT(1)
#define REX_R		BIT(2)
#define REX_W		BIT(3)
#define REX		0x40

/* The auxiliary carry is never known, since no branch tests it. */
#define STATUS_FLAGS	(X86_EFLAGS_CF | X86_EFLAGS_PF | X86_EFLAGS_ZF | X86_EFLAGS_SF | \
			 X86_EFLAGS_OF)

enum operation {
	OP_NONE,
	/* The row is one of x86_la_groups[arg], chosen by ModRM.reg or by the prefix. */
	OP_BY_REG, OP_BY_PREFIX,

	OP_NOP, OP_FORGET, OP_X87, OP_MOV, OP_MOVSX, OP_XCHG, OP_CMOV, OP_SETCC,
	OP_PUSH, OP_POP, OP_LEAVE, OP_STRING,
	/* Every branch is in this range. */
	OP_JCC, OP_JMP, OP_CALL, OP_RET,

	OP_FIRST_INTEGER,
	OP_ADD = OP_FIRST_INTEGER, OP_ADC, OP_SUB, OP_SBB, OP_AND, OP_ANDN, OP_OR, OP_XOR,
	OP_SHL, OP_SHR, OP_SAR, OP_ROL, OP_ROR, OP_MUL, OP_IMUL, OP_DIV, OP_IDIV,
	OP_BT, OP_BTS, OP_BTR, OP_BTC, OP_BSF, OP_BSR, OP_TZCNT, OP_LZCNT, OP_POPCNT,
	OP_BSWAP, OP_BZHI, OP_BLSR, OP_BLSMSK,

	/* For these, arg is the size of an element. */
	OP_FIRST_VECTOR,
	OP_VMOV = OP_FIRST_VECTOR, OP_VMOVHIGH, OP_VUNPACK, OP_VSHUFFLE, OP_VBROADCAST,
	OP_VSIGNS, OP_VZERO,
	OP_VAND, OP_VANDN, OP_VOR, OP_VXOR, OP_VADD, OP_VSUB, OP_VEQ, OP_VGT, OP_VMINU,
	OP_VTEST, OP_VTESTN, OP_VCMP, OP_VCMPU,
};

/* How an operand is encoded. The letters are mostly those of the manuals' opcode maps. */
enum encoding {
	NO,
	AX, CL, DX,
	HALF_AX,		/* half as wide as the operation */
	Z,			/* a register in the opcode's low bits */
	B,			/* a general register in VEX.vvvv */

	FIRST_CONSTANT,
	ZERO = FIRST_CONSTANT, ONE, ONES,
	IB, IW, IZ, IV,		/* an immediate of 1, 2, at most 4, or at most 8 bytes */

	FIRST_MODRM,
	G = FIRST_MODRM,	/* a general register in ModRM.reg */
	E, EB, EW, ED,		/* one in ModRM.rm, or memory; the same of 1, 2 or 4 bytes */
	M,			/* the address itself */
	K, KR,			/* a mask register in ModRM.reg; in ModRM.rm */
	V, VQ,			/* a vector register in ModRM.reg; its low 8 bytes */
	W, WB, WD, WQ, WO,	/* one in ModRM.rm, or memory; 1, 4, 8 or 16 bytes of it */
	H,			/* one in VEX.vvvv, or V without VEX */
	HW,			/* one in VEX.vvvv, or W without VEX */
};

enum prefix { PREFIX_NONE, PREFIX_66, PREFIX_F3, PREFIX_F2 };

/* The prefixes that a row accepts. If it names none, it takes 66 or no prefix. */
#define NP		BIT(PREFIX_NONE)
#define P66		BIT(PREFIX_66)
#define PF3		BIT(PREFIX_F3)
#define PF2		BIT(PREFIX_F2)
#define ANY_PREFIX	(NP | P66 | PF3 | PF2)
#define SSE		BIT(4)	/* with or without VEX, and 66 is not a size */
#define VEX		BIT(5)	/* only with VEX */
#define BYTE		BIT(6)
#define W_BIT		BIT(7)	/* BYTE if the opcode is even */
#define STACK		BIT(8)	/* 64 bits wide; the 16-bit form is refused */
#define REG_ONLY	BIT(9)	/* the form with a memory operand is refused */
#define KEEP_CF		BIT(10)
#define KEEP_FLAGS	BIT(11)
#define WIDE		BIT(12)	/* DX has the upper half */
#define EVEX		BIT(13)	/* only with EVEX */
#define MASKED		BIT(14)	/* its elements are bytes, which a mask may choose; W is clear */
#define THEN_IB		BIT(15)	/* an immediate byte follows the sources */

/* What OP_FORGET forgets beside its destination, as its arg */
#define AND_AX		BIT(X86_LA_AX)
#define AND_CX		BIT(X86_LA_CX)
#define AND_DX		BIT(X86_LA_DX)
#define AND_A		BIT(3)	/* the first source */
#define AND_FLAGS	BIT(4)

/* A row says that dst = a op b. */
struct opcode {
	u8 op;
	u8 dst, a, b;
	u16 flags;
	u8 arg;
};

enum opcode_map { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A, NR_MAPS };

/* The rows of AVX-512 are few, so they are a list, which an empty one ends. */
struct listed_opcode {
	u8 map;
	u8 opcode;
	struct opcode row;
};

extern const struct listed_opcode x86_la_avx512_opcodes[];
extern const struct opcode x86_la_opcodes[NR_MAPS][256];
extern const struct opcode x86_la_groups[][8];

enum place {
	NOWHERE, IN_REG, IN_HIGH_BYTE, IN_VECTOR, IN_MASK, IN_MEMORY, IS_ADDRESS, IS_CONSTANT,
};

struct operand {
	u8 place;
	u8 nr;
	u16 size;
};

/**
 * struct instruction - a decoded instruction
 * @row:	what it does
 * @next:	the address that follows it
 * @constant:	the value of the operand that %IS_CONSTANT
 * @addr:	the address of the memory operand, if there is one
 * @dst:	the result
 * @a:		the first source
 * @b:		the second
 * @size:	the size of an integer operation
 * @width:	and of a vector operation
 * @opcode:	the last byte of the opcode
 * @modrm:	the ModRM byte
 * @prefix:	the prefix that may select the operation
 * @mask:	the register that chooses which elements are written, or 0 for all
 * @zeroing:	the others are cleared
 * @vex:	it has a VEX or an EVEX prefix
 * @locked:	it has a LOCK prefix
 * @plain:	it has no prefix that changes an address
 */
struct instruction {
	const struct opcode *row;
	u64 next;
	u64 constant;
	struct look_ahead_value addr;
	struct operand dst, a, b;
	u8 size;
	u8 width;
	u8 opcode;
	u8 modrm;
	u8 prefix;
	u8 mask;
	bool zeroing;
	bool vex;
	bool locked;
	bool plain;
};

static inline struct x86_la_vector *vectors(struct look_ahead *la)
{
	return container_of(la, struct x86_look_ahead, la)->vector;
}

static inline struct look_ahead_value *masks(struct look_ahead *la)
{
	return container_of(la, struct x86_look_ahead, la)->mask;
}

static inline struct look_ahead_value offset_by(struct look_ahead_value addr, s64 offset)
{
	if (!look_ahead_is_known(addr))
		return LOOK_AHEAD_UNKNOWN;
	return look_ahead_known(addr.bits + offset);
}

static inline void add_scaled(struct look_ahead_value *addr, struct look_ahead_value reg,
			      unsigned int scale)
{
	addr->bits += reg.bits << scale;
	addr->known &= reg.known;
}

/* A LAM tag would hide from the store buffer that two addresses are the same. */
static inline struct look_ahead_value unless_tagged(struct look_ahead_value addr)
{
	return addr.bits >> 57 ? LOOK_AHEAD_UNKNOWN : addr;
}

static inline s64 to_signed(u64 bits, unsigned int size)
{
	return sign_extend64(bits, 8 * size - 1);
}

static inline struct look_ahead_value extend_sign(struct look_ahead_value value, unsigned int size)
{
	value.bits = to_signed(value.bits, size);
	value.known = to_signed(value.known, size);
	return value;
}

static inline bool has_even_parity(u8 byte)
{
	return 0x9669 >> ((byte ^ byte >> 4) & 15) & 1;
}

/* The number in the low three bits of @field, and in a bit of REX */
static inline unsigned int register_in(unsigned int field, bool extended)
{
	return (field & 7) | extended << 3;
}

static inline void put_register(struct look_ahead *la, unsigned int nr, unsigned int size,
				struct look_ahead_value value)
{
	if (size >= 4)
		la->reg[nr] = look_ahead_low(value, size);
	else
		look_ahead_insert(&la->reg[nr], value, 0, look_ahead_mask(size));
}

/* As in "xor %eax,%eax", whose result does not depend on the register */
static inline bool has_equal_sources(const struct instruction *insn)
{
	return insn->a.place == insn->b.place && insn->a.nr == insn->b.nr;
}

bool x86_la_shortcut(struct look_ahead *la);
void x86_la_push(struct look_ahead *la, struct look_ahead_value value);
struct look_ahead_value x86_la_pop(struct look_ahead *la);
bool x86_la_branch_if(struct look_ahead *la, u8 opcode, u64 next, s64 offset);
void x86_la_call(struct look_ahead *la, u64 next, u64 to, unsigned int type);
bool x86_la_return(struct look_ahead *la, unsigned int arguments);
bool x86_la_decode(struct look_ahead *la, struct instruction *insn);
bool x86_la_pass(struct look_ahead *la);
struct look_ahead_value __x86_la_get(struct look_ahead *la, const struct instruction *insn,
				     struct operand from);
void __x86_la_put(struct look_ahead *la, const struct instruction *insn, struct operand to,
		  struct look_ahead_value value);
void x86_la_integer(struct look_ahead *la, const struct instruction *insn);
void x86_la_vector(struct look_ahead *la, const struct instruction *insn);

/* Returns the operand, extended with zeros. */
static __always_inline struct look_ahead_value
x86_la_get(struct look_ahead *la, const struct instruction *insn, struct operand from)
{
	if (from.place == IN_REG)
		return look_ahead_low(la->reg[from.nr], from.size);
	if (from.place == IS_CONSTANT)
		return look_ahead_low(look_ahead_known(insn->constant), from.size);
	return __x86_la_get(la, insn, from);
}

static __always_inline void x86_la_put(struct look_ahead *la, const struct instruction *insn,
				       struct operand to, struct look_ahead_value value)
{
	if (to.place == IN_REG)
		put_register(la, to.nr, to.size, value);
	else if (to.place != NOWHERE)
		__x86_la_put(la, insn, to, value);
}

#endif /* _X86_LOOK_AHEAD_INTERNAL_H */
