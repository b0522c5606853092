// SPDX-License-Identifier: GPL-2.0
/* Integer arithmetic. If any bit of an input is unknown, so are all the outputs. */

#include <linux/cpufeature.h>
#include <linux/swab.h>

#include "internal.h"

#define CF	X86_EFLAGS_CF
#define PF	X86_EFLAGS_PF
#define ZF	X86_EFLAGS_ZF
#define SF	X86_EFLAGS_SF
#define OF	X86_EFLAGS_OF

/**
 * struct alu - one operation
 * @a:		the first input, extended with zeros
 * @b:		the second
 * @size:	of the inputs and the result, in bytes
 * @bits:	the same in bits
 * @result:	unknown until it is set
 * @upper:	the same, for the upper half of a product, or a remainder
 * @flags:	and for the flags
 * @written:	the flags that the operation may change
 */
struct alu {
	u64 a;
	u64 b;
	unsigned int size;
	unsigned int bits;
	struct look_ahead_value result;
	struct look_ahead_value upper;
	struct look_ahead_value flags;
	u64 written;
};

static void set_flags(struct alu *alu, u64 flags, bool set)
{
	alu->flags.bits |= set ? flags : 0;
	alu->flags.known |= flags;
}

static bool sign(const struct alu *alu, u64 value)
{
	return value >> (alu->bits - 1) & 1;
}

/* Set the result, and those of ZF, SF and PF that are @defined. */
static void set_result(struct alu *alu, u64 result, u64 defined)
{
	result &= look_ahead_mask(alu->size);
	alu->result = look_ahead_known(result);
	set_flags(alu, ZF & defined, !result);
	set_flags(alu, SF & defined, sign(alu, result));
	set_flags(alu, PF & defined, has_even_parity(result));
}

static void add(struct alu *alu, bool carry)
{
	u64 a = alu->a, b = alu->b, sum = a + b + carry;

	set_result(alu, sum, ZF | SF | PF);
	set_flags(alu, CF, sign(alu, (a & b) | ((a | b) & ~sum)));
	set_flags(alu, OF, sign(alu, (a ^ sum) & (b ^ sum)));
}

static void subtract(struct alu *alu, bool borrow)
{
	alu->b = ~alu->b;
	add(alu, !borrow);
	alu->flags.bits ^= CF;
}

static void logic(struct alu *alu, u64 result, u64 defined)
{
	set_result(alu, result, defined);
	set_flags(alu, CF | OF, false);
}

static void shift(struct alu *alu, enum operation op)
{
	unsigned int count = alu->b & (alu->size == 8 ? 63 : 31), turn = count & (alu->bits - 1);
	u64 a = alu->a;

	if (!count) {
		alu->written = 0;
		set_result(alu, a, 0);
	} else if (op == OP_ROL || op == OP_ROR) {
		unsigned int left = op == OP_ROL ? turn : alu->bits - turn;

		alu->written = CF | OF;
		set_result(alu, turn ? a << left | a >> (alu->bits - left) : a, 0);
	} else if (op == OP_SHL) {
		set_result(alu, a << count, ZF | SF | PF);
		set_flags(alu, count < alu->bits ? CF : 0, sign(alu, a << (count - 1)));
	} else {
		set_result(alu, op == OP_SAR ? (u64)(to_signed(a, alu->size) >> count) : a >> count,
			   ZF | SF | PF);
		set_flags(alu, count < alu->bits ? CF : 0, a >> (count - 1) & 1);
	}
}

static void multiply(struct alu *alu, bool is_signed)
{
	u128 product = (u128)alu->a * alu->b;
	u64 upper = product >> alu->bits, extension = 0;

	if (is_signed) {
		upper -= (sign(alu, alu->a) ? alu->b : 0) + (sign(alu, alu->b) ? alu->a : 0);
		extension = -(u64)sign(alu, product);
	}
	set_result(alu, product, 0);
	alu->upper = look_ahead_known(upper);
	set_flags(alu, CF | OF, (upper ^ extension) & look_ahead_mask(alu->size));
}

/* Only a dividend that fits in its lower half is followed. No division here can trap. */
static void divide(struct alu *alu, struct look_ahead_value upper, bool is_signed)
{
	s64 a = to_signed(alu->a, alu->size), b = to_signed(alu->b, alu->size);
	u64 extension = is_signed && a < 0 ? look_ahead_mask(alu->size) : 0;

	if (!look_ahead_is_known(upper) || upper.bits != extension || !b || (is_signed && b == -1))
		return;
	set_result(alu, is_signed ? (u64)(a / b) : alu->a / alu->b, 0);
	alu->upper = look_ahead_known(is_signed ? (u64)(a % b) : alu->a % alu->b);
}

static void bit_test(struct alu *alu, enum operation op)
{
	u64 a = alu->a, bit = BIT_ULL(alu->b & (alu->bits - 1));

	set_result(alu, op == OP_BTS ? a | bit : op == OP_BTR ? a & ~bit : a ^ bit, 0);
	set_flags(alu, CF, a & bit);
}

static void count_zeros(struct alu *alu, unsigned int count)
{
	set_result(alu, count, ZF);
	set_flags(alu, CF, !alu->a);
}

/* A CPU without tzcnt and lzcnt runs them as bsf and bsr. */
static enum operation operation_of(const struct instruction *insn)
{
	if (insn->row->op == OP_TZCNT && !cpu_feature_enabled(X86_FEATURE_BMI1))
		return OP_BSF;
	if (insn->row->op == OP_LZCNT && !cpu_feature_enabled(X86_FEATURE_ABM))
		return OP_BSR;
	return insn->row->op;
}

/* Where a product's or a dividend's upper half is */
static struct operand upper_half(const struct instruction *insn)
{
	if (insn->size == 1)
		return (struct operand){ IN_HIGH_BYTE, X86_LA_AX, 1 };
	return (struct operand){ IN_REG, X86_LA_DX, insn->size };
}

static void compute(struct look_ahead *la, const struct instruction *insn, enum operation op,
		    struct alu *alu)
{
	struct look_ahead_value flags = la->reg[X86_LA_FLAGS];
	u64 a = alu->a, b = alu->b;

	switch (op) {
	case OP_ADD:
		return add(alu, false);
	case OP_SUB:
		return subtract(alu, false);
	case OP_ADC:
		if (flags.known & CF)
			add(alu, flags.bits & CF);
		return;
	case OP_SBB:
		if (flags.known & CF)
			subtract(alu, flags.bits & CF);
		return;
	case OP_AND:
		return logic(alu, a & b, ZF | SF | PF);
	case OP_ANDN:
		return logic(alu, ~a & b, ZF | SF);
	case OP_OR:
		return logic(alu, a | b, ZF | SF | PF);
	case OP_XOR:
		return logic(alu, a ^ b, ZF | SF | PF);
	case OP_SHL: case OP_SHR: case OP_SAR: case OP_ROL: case OP_ROR:
		return shift(alu, op);
	case OP_MUL: case OP_IMUL:
		return multiply(alu, op == OP_IMUL);
	case OP_DIV: case OP_IDIV:
		return divide(alu, x86_la_get(la, insn, upper_half(insn)), op == OP_IDIV);
	case OP_BT: case OP_BTS: case OP_BTR: case OP_BTC:
		return bit_test(alu, op);
	case OP_BSF: case OP_BSR:
		if (a)
			set_result(alu, op == OP_BSF ? __ffs(a) : __fls(a), 0);
		return set_flags(alu, ZF, !a);
	case OP_TZCNT:
		return count_zeros(alu, a ? __ffs(a) : alu->bits);
	case OP_LZCNT:
		return count_zeros(alu, a ? alu->bits - 1 - __fls(a) : alu->bits);
	case OP_POPCNT:
		return logic(alu, hweight64(a), ZF | SF);
	case OP_BSWAP:
		return set_result(alu, swab64(a) >> (64 - alu->bits), 0);
	case OP_BZHI:
		return set_result(alu, (u8)b < alu->bits ? a & (BIT_ULL((u8)b) - 1) : a, ZF | SF);
	case OP_BLSR:
		return set_result(alu, a & (a - 1), ZF | SF);
	case OP_BLSMSK:
		return set_result(alu, a ^ (a - 1), ZF | SF);
	default:
		return;
	}
}

__flatten void x86_la_integer(struct look_ahead *la, const struct instruction *insn)
{
	struct look_ahead_value a = x86_la_get(la, insn, insn->a);
	struct look_ahead_value b = x86_la_get(la, insn, insn->b);
	struct alu alu = { .size = insn->size, .bits = 8 * insn->size, .written = STATUS_FLAGS };
	enum operation op = operation_of(insn);
	unsigned int flags = insn->row->flags;

	if ((op == OP_XOR || op == OP_SUB || op == OP_SBB) && has_equal_sources(insn)) {
		a = look_ahead_known(0);
		b = a;
	}
	alu.a = a.bits;
	alu.b = b.bits;
	if (look_ahead_is_known(a) && look_ahead_is_known(b))
		compute(la, insn, op, &alu);

	if (flags & (KEEP_CF | KEEP_FLAGS))
		alu.written &= flags & KEEP_CF ? ~CF : 0;
	look_ahead_insert(&la->reg[X86_LA_FLAGS], alu.flags, 0, alu.written);
	x86_la_put(la, insn, insn->dst, alu.result);
	if (flags & WIDE)
		x86_la_put(la, insn, upper_half(insn), alu.upper);
	/* With no bit to find, these need not even clear the upper half. */
	if ((op == OP_BSF || op == OP_BSR) && !alu.result.known)
		la->reg[insn->dst.nr] = LOOK_AHEAD_UNKNOWN;
}
