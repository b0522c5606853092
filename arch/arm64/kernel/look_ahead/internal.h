/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An interpreter of A64 user code, for looking ahead
 *
 * step.c	finds an instruction's row, in the table of one of these:
 * integer.c	data processing in general registers
 * memory.c	loads, stores and atomics
 * branch.c	branches
 * system.c	hints, barriers, system registers and pointer authentication
 * vector.c	floating point and Advanced SIMD
 * sve.c	SVE
 *
 * An instruction with no row ends the leg. An output that is not computed becomes
 * unknown. Faults are not foreseen: the task either repeats the instruction or gets
 * a signal, which drops the leg. The names of fields are those of the Arm ARM.
 */
#ifndef __ARM64_LOOK_AHEAD_INTERNAL_H
#define __ARM64_LOOK_AHEAD_INTERNAL_H

#include <linux/bitops.h>
#include <linux/container_of.h>
#include <asm/look_ahead.h>

#define INSN_SIZE	4
#define ZERO_REG	31

#define FLAG_V		BIT_ULL(28)
#define FLAG_C		BIT_ULL(29)
#define FLAG_Z		BIT_ULL(30)
#define FLAG_N		BIT_ULL(31)
#define FLAGS		(FLAG_N | FLAG_Z | FLAG_C | FLAG_V)

/* The top byte of a user address is ignored, and the bit below it is clear. */
#define TAG_BITS	GENMASK_ULL(63, 56)
#define KERNEL_BIT	BIT_ULL(55)

/**
 * struct row - a class of instructions
 * @mask:	the bits that identify it
 * @value:	what they hold
 * @run:	interprets one, or returns false with nothing changed
 *
 * The first row that matches is used. An empty one ends the table.
 */
struct row {
	u32 mask;
	u32 value;
	bool (*run)(struct look_ahead *la, u32 insn);
};

extern const struct row arm64_la_immediate_rows[], arm64_la_register_rows[];
extern const struct row arm64_la_memory_rows[], arm64_la_branch_rows[], arm64_la_system_rows[];
extern const struct row arm64_la_vector_rows[], arm64_la_sve_rows[];

static inline struct arm64_look_ahead *leg_of(struct look_ahead *la)
{
	return container_of(la, struct arm64_look_ahead, la);
}

static inline u32 field(u32 insn, unsigned int high, unsigned int low)
{
	return insn >> low & (BIT(high - low + 1) - 1);
}

static inline s64 signed_field(u32 insn, unsigned int high, unsigned int low)
{
	return sign_extend64(field(insn, high, low), high - low);
}

/* Rt is in the place of Rd, Rs in that of Rm, and Rt2 in that of Ra. */
#define RD(insn)	field(insn, 4, 0)
#define RN(insn)	field(insn, 9, 5)
#define RA(insn)	field(insn, 14, 10)
#define RM(insn)	field(insn, 20, 16)

/* The bytes of a W or an X register, by the sf bit */
static inline unsigned int size_of(u32 insn)
{
	return insn & BIT(31) ? 8 : 4;
}

static inline struct look_ahead_value read_reg_or_sp(struct look_ahead *la, unsigned int nr,
						     unsigned int size)
{
	return look_ahead_low(la->reg[nr], size);
}

static inline struct look_ahead_value read_reg(struct look_ahead *la, unsigned int nr,
					       unsigned int size)
{
	return nr == ZERO_REG ? look_ahead_known(0) : read_reg_or_sp(la, nr, size);
}

static inline void write_reg_or_sp(struct look_ahead *la, unsigned int nr, unsigned int size,
				   struct look_ahead_value value)
{
	la->reg[nr] = look_ahead_low(value, size);
}

static inline void write_reg(struct look_ahead *la, unsigned int nr, unsigned int size,
			     struct look_ahead_value value)
{
	if (nr != ZERO_REG)
		write_reg_or_sp(la, nr, size, value);
}

static inline void forget_reg(struct look_ahead *la, unsigned int nr)
{
	write_reg(la, nr, 8, LOOK_AHEAD_UNKNOWN);
}

static inline void write_flags(struct look_ahead *la, struct look_ahead_value value)
{
	look_ahead_insert(&la->reg[ARM64_LA_NZCV], value, 0, FLAGS);
}

/* A list of registers wraps round from the last to the first. */
static inline struct arm64_la_vector *vector(struct look_ahead *la, unsigned int nr)
{
	return &leg_of(la)->vector[nr % ARM64_LA_NR_VECTORS];
}

static inline void forget_vectors(struct look_ahead *la, unsigned int first, unsigned int count)
{
	while (count--)
		*vector(la, first + count) = (struct arm64_la_vector){};
}

static inline bool both_known(struct look_ahead_value a, struct look_ahead_value b)
{
	return (a.known & b.known) == ~0ULL;
}

static inline struct look_ahead_value sum(struct look_ahead_value a, struct look_ahead_value b)
{
	return both_known(a, b) ? look_ahead_known(a.bits + b.bits) : LOOK_AHEAD_UNKNOWN;
}

static inline struct look_ahead_value offset_by(struct look_ahead_value addr, s64 offset)
{
	return sum(addr, look_ahead_known(offset));
}

static inline struct look_ahead_value inverted(struct look_ahead_value value)
{
	return (struct look_ahead_value){ ~value.bits, value.known };
}

static inline struct look_ahead_value shift_left(struct look_ahead_value value, unsigned int by)
{
	return (struct look_ahead_value){ value.bits << by, ~(~value.known << by) };
}

/* Keep the low @width bits, from 1 to 64. */
static inline struct look_ahead_value extended(struct look_ahead_value value, unsigned int width,
					       bool is_signed)
{
	u64 mask = ~0ULL >> (64 - width);

	if (!is_signed)
		return (struct look_ahead_value){ value.bits & mask, value.known | ~mask };
	return (struct look_ahead_value){ sign_extend64(value.bits, width - 1),
					  sign_extend64(value.known, width - 1) };
}

/* In the order of the opc field */
enum logic { LOGIC_AND, LOGIC_ORR, LOGIC_EOR, LOGIC_ANDS };

enum answer { NO, YES, UNSURE };

static inline enum answer is_zero(struct look_ahead_value value)
{
	if (value.bits & value.known)
		return NO;
	return look_ahead_is_known(value) ? YES : UNSURE;
}

/*
 * Where a pointer leads. If any bit of its signature is set, it leads only to a
 * fault, so those that are unknown can be taken to be clear.
 */
static inline struct look_ahead_value address_in(struct look_ahead *la,
						 struct look_ahead_value pointer)
{
	look_ahead_insert(&pointer, look_ahead_known(0), 0,
			  TAG_BITS | (leg_of(la)->pac_mask & ~pointer.known));
	return pointer;
}

/* An offset may have brought a tag of its own. */
static inline struct look_ahead_value load(struct look_ahead *la, struct look_ahead_value addr,
					   unsigned int size)
{
	return look_ahead_load(la, address_in(la, addr), size);
}

static inline void store(struct look_ahead *la, struct look_ahead_value addr, unsigned int size,
			 struct look_ahead_value value)
{
	look_ahead_store(la, address_in(la, addr), size, value);
}

struct look_ahead_value arm64_la_logic(enum logic op, struct look_ahead_value a,
				       struct look_ahead_value b);
struct look_ahead_value arm64_la_extended_reg(struct look_ahead *la, u32 insn);
enum answer arm64_la_condition(struct look_ahead *la, unsigned int cond);
bool arm64_la_fetch(struct look_ahead *la, unsigned int index, u32 *insn);

/* For the rows of more than one table */
bool arm64_la_nop(struct look_ahead *la, u32 insn);
bool arm64_la_forget_rd(struct look_ahead *la, u32 insn);
bool arm64_la_forget_vd(struct look_ahead *la, u32 insn);
bool arm64_la_forget_flags(struct look_ahead *la, u32 insn);
bool arm64_la_sign_rd(struct look_ahead *la, u32 insn);
bool arm64_la_strip_rd(struct look_ahead *la, u32 insn);

#endif /* __ARM64_LOOK_AHEAD_INTERNAL_H */
