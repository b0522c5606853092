// SPDX-License-Identifier: GPL-2.0
/*
 * Data processing in general registers. Moves, shifts and logic follow each bit,
 * and arithmetic needs the whole of its inputs.
 */

#include "internal.h"

/* In add and subtract, and in the conditional compares */
#define SUBTRACTS	BIT(30)
#define SETS_FLAGS	BIT(29)

enum shift { LSL, LSR, ASR, ROR };

enum answer arm64_la_condition(struct look_ahead *la, unsigned int cond)
{
	/* For eq, cs, mi, vs, hi, ge, gt and al. The odd conditions are their opposites. */
	static const u32 tested[8] = {
		FLAG_Z, FLAG_C, FLAG_N, FLAG_V, FLAG_C | FLAG_Z, FLAG_N | FLAG_V,
		FLAG_N | FLAG_V | FLAG_Z, 0,
	};
	struct look_ahead_value flags = la->reg[ARM64_LA_NZCV];
	u64 mask = tested[cond / 2], set = flags.bits & mask;
	bool holds;

	if (!mask)
		return YES;
	if (mask & ~flags.known)
		return UNSURE;
	if (cond / 2 < 4)
		holds = set;
	else if (mask & FLAG_C)
		holds = set == FLAG_C;
	else
		holds = !set || set == (FLAG_N | FLAG_V);
	return holds != (cond & 1) ? YES : NO;
}

/* Shift the pair @high:@low to the right. */
static struct look_ahead_value funnel(struct look_ahead_value high, struct look_ahead_value low,
				      unsigned int by, unsigned int size)
{
	if (by) {
		low = look_ahead_shift_down(low, by);
		look_ahead_insert(&low, high, 8 * size - by, ~0ULL << (8 * size - by));
	}
	return low;
}

static struct look_ahead_value shifted(struct look_ahead_value value, enum shift type,
				       unsigned int by, unsigned int size)
{
	if (type == LSL)
		return shift_left(value, by);
	if (type == ROR)
		return funnel(value, value, by, size);
	return extended(look_ahead_shift_down(value, by), 8 * size - by, type == ASR);
}

/* Rm with the shift of a "shifted register" form */
static bool shifted_reg(struct look_ahead *la, u32 insn, struct look_ahead_value *value)
{
	unsigned int size = size_of(insn), by = field(insn, 15, 10);

	if (by >= 8 * size)
		return false;
	*value = shifted(read_reg(la, RM(insn), size), field(insn, 23, 22), by, size);
	return true;
}

/* Rm with the extension that the option field names */
struct look_ahead_value arm64_la_extended_reg(struct look_ahead *la, u32 insn)
{
	return extended(read_reg(la, RM(insn), 8), 8 << field(insn, 14, 13), insn & BIT(15));
}

static struct look_ahead_value add_with_carry(struct look_ahead *la, u32 insn,
					      struct look_ahead_value a, struct look_ahead_value b,
					      struct look_ahead_value carry)
{
	/* At the top of a word, both sizes carry and overflow in the same place. */
	unsigned int spare = 64 - 8 * size_of(insn);
	u64 total, flags;

	a = shift_left(a, spare);
	b = shift_left(insn & SUBTRACTS ? inverted(b) : b, spare);
	if (!both_known(a, b) || !look_ahead_is_known(carry)) {
		if (insn & SETS_FLAGS)
			write_flags(la, LOOK_AHEAD_UNKNOWN);
		return LOOK_AHEAD_UNKNOWN;
	}

	total = a.bits + b.bits + (carry.bits << spare);
	if (insn & SETS_FLAGS) {
		flags = (s64)total < 0 ? FLAG_N : total ? 0 : FLAG_Z;
		if (total < a.bits || (carry.bits && total == a.bits))
			flags |= FLAG_C;
		if ((s64)(~(a.bits ^ b.bits) & (a.bits ^ total)) < 0)
			flags |= FLAG_V;
		write_flags(la, look_ahead_known(flags));
	}
	return look_ahead_known(total >> spare);
}

static struct look_ahead_value add(struct look_ahead *la, u32 insn, struct look_ahead_value a,
				   struct look_ahead_value b)
{
	return add_with_carry(la, insn, a, b, look_ahead_known(!!(insn & SUBTRACTS)));
}

/* The forms in which register 31 is the stack pointer, except as the result of a compare */
static bool add_with_sp(struct look_ahead *la, u32 insn, struct look_ahead_value b)
{
	struct look_ahead_value result = add(la, insn, la->reg[RN(insn)], b);

	if (insn & SETS_FLAGS)
		write_reg(la, RD(insn), size_of(insn), result);
	else
		write_reg_or_sp(la, RD(insn), size_of(insn), result);
	return true;
}

static bool write_rd(struct look_ahead *la, u32 insn, struct look_ahead_value value)
{
	write_reg(la, RD(insn), size_of(insn), value);
	return true;
}

static struct look_ahead_value read_rn(struct look_ahead *la, u32 insn)
{
	return read_reg(la, RN(insn), size_of(insn));
}

static struct look_ahead_value read_rm(struct look_ahead *la, u32 insn)
{
	return read_reg(la, RM(insn), size_of(insn));
}

static bool add_immediate(struct look_ahead *la, u32 insn)
{
	u32 imm = field(insn, 21, 10);

	return add_with_sp(la, insn, look_ahead_known(insn & BIT(22) ? imm << 12 : imm));
}

static bool add_extended(struct look_ahead *la, u32 insn)
{
	unsigned int by = field(insn, 12, 10);

	return by <= 4 && add_with_sp(la, insn, shift_left(arm64_la_extended_reg(la, insn), by));
}

static bool add_shifted(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value b;

	return field(insn, 23, 22) != ROR && shifted_reg(la, insn, &b) &&
	       write_rd(la, insn, add(la, insn, read_rn(la, insn), b));
}

static bool add_carry(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value carry;

	carry = look_ahead_shift_down(la->reg[ARM64_LA_NZCV], __ffs(FLAG_C));
	return write_rd(la, insn, add_with_carry(la, insn, read_rn(la, insn), read_rm(la, insn),
						 extended(carry, 1, false)));
}

static bool compare_if(struct look_ahead *la, u32 insn)
{
	switch (arm64_la_condition(la, field(insn, 15, 12))) {
	case YES:
		add(la, insn, read_rn(la, insn),
		    insn & BIT(11) ? look_ahead_known(RM(insn)) : read_rm(la, insn));
		break;
	case NO:
		write_flags(la, look_ahead_known(field(insn, 3, 0) * FLAG_V));
		break;
	case UNSURE:
		write_flags(la, LOOK_AHEAD_UNKNOWN);
		break;
	}
	return true;
}

static bool select_if(struct look_ahead *la, u32 insn)
{
	enum answer holds = arm64_la_condition(la, field(insn, 15, 12));
	struct look_ahead_value other = read_rm(la, insn);

	if (holds != NO)
		return write_rd(la, insn, holds == YES ? read_rn(la, insn) : LOOK_AHEAD_UNKNOWN);
	if (insn & BIT(30))
		other = inverted(other);
	return write_rd(la, insn, insn & BIT(10) ? offset_by(other, 1) : other);
}

struct look_ahead_value arm64_la_logic(enum logic op, struct look_ahead_value a,
				       struct look_ahead_value b)
{
	u64 known = a.known & b.known;

	if (op == LOGIC_EOR)
		return (struct look_ahead_value){ a.bits ^ b.bits, known };
	if (op == LOGIC_ORR)
		return (struct look_ahead_value){ a.bits | b.bits,
						  known | (a.known & a.bits) | (b.known & b.bits) };
	return (struct look_ahead_value){ a.bits & b.bits,
					  known | (a.known & ~a.bits) | (b.known & ~b.bits) };
}

static struct look_ahead_value logic(struct look_ahead *la, u32 insn, struct look_ahead_value b)
{
	struct look_ahead_value result, flags = look_ahead_known(0);
	enum logic op = field(insn, 30, 29);
	unsigned int size = size_of(insn);

	result = look_ahead_low(arm64_la_logic(op, read_rn(la, insn), b), size);
	if (op == LOGIC_ANDS) {
		look_ahead_insert(&flags, look_ahead_shift_down(result, 8 * size - 32), 0, FLAG_N);
		if (is_zero(result) == YES)
			flags.bits |= FLAG_Z;
		else if (is_zero(result) == UNSURE)
			flags.known &= ~FLAG_Z;
		write_flags(la, flags);
	}
	return result;
}

static bool logic_shifted(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value b;

	return shifted_reg(la, insn, &b) &&
	       write_rd(la, insn, logic(la, insn, insn & BIT(21) ? inverted(b) : b));
}

/* The immediate is a run of ones, rotated within an element that fills the register. */
static bool logic_immediate(struct look_ahead *la, u32 insn)
{
	unsigned int imms = field(insn, 15, 10), widths = field(insn, 22, 22) << 6 | (imms ^ 0x3f);
	unsigned int width = BIT(__fls(widths | 1)), ones = imms % width + 1;
	struct look_ahead_value result;
	u64 imm;

	if (ones == width || width > 8 * size_of(insn))
		return false;
	for (imm = BIT_ULL(ones) - 1; width < 64; width *= 2)
		imm |= imm << width;
	result = logic(la, insn, look_ahead_known(ror64(imm, field(insn, 21, 16))));
	if (field(insn, 30, 29) == LOGIC_ANDS)
		return write_rd(la, insn, result);
	write_reg_or_sp(la, RD(insn), size_of(insn), result);
	return true;
}

static bool pc_relative(struct look_ahead *la, u32 insn)
{
	u64 offset = signed_field(insn, 23, 5) * 4 + field(insn, 30, 29);
	u64 addr = insn & BIT(31) ? ((la->ip >> 12) + offset) << 12 : la->ip + offset;

	write_reg(la, RD(insn), 8, look_ahead_known(addr));
	return true;
}

static bool move_wide(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value value = look_ahead_known(0);
	unsigned int at = 16 * field(insn, 22, 21);

	if (at >= 8 * size_of(insn))
		return false;
	if (insn & BIT(29))
		value = read_reg(la, RD(insn), 8);
	look_ahead_insert(&value, look_ahead_known(field(insn, 20, 5)), at, 0xffffULL << at);
	return write_rd(la, insn, insn & BIT(30) ? value : inverted(value));
}

/* The N bit of a bitfield move or an extract must agree with sf. */
static bool has_valid_size(u32 insn)
{
	return field(insn, 22, 22) == field(insn, 31, 31);
}

static bool bitfield(struct look_ahead *la, u32 insn)
{
	unsigned int immr = field(insn, 21, 16), imms = field(insn, 15, 10);
	unsigned int bits = 8 * size_of(insn), width = imms + 1, to = 0;
	struct look_ahead_value value = read_rn(la, insn), old;

	if (!has_valid_size(insn) || immr >= bits || imms >= bits)
		return false;
	if (imms >= immr) {
		value = look_ahead_shift_down(value, immr);
		width -= immr;
	} else {
		to = bits - immr;
	}
	value = extended(value, width, !(insn & BIT(30)));
	if (!(insn & BIT(29)))
		return write_rd(la, insn, shift_left(value, to));

	old = read_reg(la, RD(insn), 8);
	look_ahead_insert(&old, value, to, ~0ULL >> (64 - width) << to);
	return write_rd(la, insn, old);
}

static bool extract(struct look_ahead *la, u32 insn)
{
	unsigned int size = size_of(insn), by = field(insn, 15, 10);

	return has_valid_size(insn) && by < 8 * size &&
	       write_rd(la, insn, funnel(read_rn(la, insn), read_rm(la, insn), by, size));
}

static bool shift_by_reg(struct look_ahead *la, u32 insn)
{
	unsigned int size = size_of(insn);
	struct look_ahead_value by = extended(read_rm(la, insn), __ffs(8 * size), false);

	if (!look_ahead_is_known(by))
		return write_rd(la, insn, LOOK_AHEAD_UNKNOWN);
	return write_rd(la, insn, shifted(read_rn(la, insn), field(insn, 11, 10), by.bits, size));
}

static bool multiply_add(struct look_ahead *la, u32 insn, struct look_ahead_value a,
			 struct look_ahead_value b)
{
	u64 product = a.bits * b.bits;

	if (!both_known(a, b))
		return write_rd(la, insn, LOOK_AHEAD_UNKNOWN);
	return write_rd(la, insn, offset_by(read_reg(la, RA(insn), size_of(insn)),
					    insn & BIT(15) ? -product : product));
}

static bool multiply(struct look_ahead *la, u32 insn)
{
	return multiply_add(la, insn, read_rn(la, insn), read_rm(la, insn));
}

static bool multiply_long(struct look_ahead *la, u32 insn)
{
	bool is_signed = !(insn & BIT(23));

	return multiply_add(la, insn, extended(read_rn(la, insn), 32, is_signed),
			    extended(read_rm(la, insn), 32, is_signed));
}

static bool multiply_high(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value a = read_rn(la, insn), b = read_rm(la, insn);
	u64 high = (u128)a.bits * b.bits >> 64;

	if (!(insn & BIT(23)))
		high -= ((s64)a.bits < 0 ? b.bits : 0) + ((s64)b.bits < 0 ? a.bits : 0);
	return write_rd(la, insn, both_known(a, b) ? look_ahead_known(high) : LOOK_AHEAD_UNKNOWN);
}

static bool divide(struct look_ahead *la, u32 insn)
{
	bool is_signed = insn & BIT(10);
	struct look_ahead_value a = extended(read_rn(la, insn), 8 * size_of(insn), is_signed);
	struct look_ahead_value b = extended(read_rm(la, insn), 8 * size_of(insn), is_signed);
	u64 quotient;

	if (!both_known(a, b))
		return write_rd(la, insn, LOOK_AHEAD_UNKNOWN);
	if (!b.bits)
		quotient = 0;
	else if (!is_signed)
		quotient = a.bits / b.bits;
	else if (b.bits == -1ULL)	/* C leaves the overflow undefined. */
		quotient = -a.bits;
	else
		quotient = (s64)a.bits / (s64)b.bits;
	return write_rd(la, insn, look_ahead_known(quotient));
}

/* Reverse the order of the pieces of @piece bits within each @container. */
static u64 reversed(u64 bits, unsigned int piece, unsigned int container)
{
	for (; piece < container; piece *= 2) {
		u64 even = ~0ULL / (BIT_ULL(piece) + 1);

		bits = (bits & even) << piece | (bits >> piece & even);
	}
	return bits;
}

static bool reverse(struct look_ahead *la, u32 insn)
{
	unsigned int opc = field(insn, 11, 10), bits = 8 * size_of(insn);
	unsigned int piece = opc ? 8 : 1, container = opc ? 8 << opc : bits;
	struct look_ahead_value value = read_rn(la, insn);

	value.bits = reversed(value.bits, piece, container);
	value.known = reversed(value.known, piece, container);
	return container <= bits && write_rd(la, insn, value);
}

static bool count_leading(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value value = read_rn(la, insn);
	unsigned int bits = 8 * size_of(insn);

	if (!look_ahead_is_known(value))
		return write_rd(la, insn, LOOK_AHEAD_UNKNOWN);
	/* cls counts the bits that are the same as their neighbours. */
	if (insn & BIT(10))
		value.bits = (value.bits ^ value.bits >> 1) & (BIT_ULL(--bits) - 1);
	return write_rd(la, insn, look_ahead_known(bits - fls64(value.bits)));
}

const struct row arm64_la_immediate_rows[] = {
	{ 0x1f800000, 0x11000000, add_immediate },	/* add, adds, sub, subs */
	{ 0x5f800000, 0x52800000, move_wide },		/* movz, movk */
	{ 0x1f000000, 0x10000000, pc_relative },	/* adr, adrp */
	{ 0x1f800000, 0x12000000, logic_immediate },	/* and, orr, eor, ands */
	{ 0x3f800000, 0x13000000, bitfield },		/* sbfm, ubfm */
	{ 0x7f800000, 0x12800000, move_wide },		/* movn */
	{ 0x7f800000, 0x33000000, bitfield },		/* bfm */
	{ 0x7fa00000, 0x13800000, extract },		/* extr */
	{}
};

const struct row arm64_la_register_rows[] = {
	{ 0x1f000000, 0x0a000000, logic_shifted },	/* and, bic, orr, orn, eor, eon, ... */
	{ 0x1f200000, 0x0b000000, add_shifted },	/* add, adds, sub, subs */
	{ 0x1fe00000, 0x0b200000, add_extended },
	{ 0x3fe00800, 0x1a800000, select_if },		/* csel, csinc, csinv, csneg */
	{ 0x3fe00410, 0x3a400000, compare_if },		/* ccmn, ccmp */
	{ 0x7fe0f000, 0x1ac02000, shift_by_reg },	/* lslv, lsrv, asrv, rorv */
	{ 0x7fe00000, 0x1b000000, multiply },		/* madd, msub */
	{ 0xff600000, 0x9b200000, multiply_long },	/* smaddl, smsubl, umaddl, umsubl */
	{ 0xff60fc00, 0x9b407c00, multiply_high },	/* smulh, umulh */
	{ 0x7fe0f800, 0x1ac00800, divide },		/* udiv, sdiv */
	{ 0x7ffff000, 0x5ac00000, reverse },		/* rbit, rev16, rev32, rev */
	{ 0x7ffff800, 0x5ac01000, count_leading },	/* clz, cls */
	{ 0x1fe0fc00, 0x1a000000, add_carry },		/* adc, adcs, sbc, sbcs */
	{ 0x7fe0e000, 0x1ac04000, arm64_la_forget_rd },	/* crc32* */
	{ 0xffe0fc00, 0x9ac03000, arm64_la_forget_rd },	/* pacga */
	{ 0xffffc000, 0xdac10000, arm64_la_sign_rd },	/* pac[id]*, aut[id]* */
	{ 0xfffffbe0, 0xdac143e0, arm64_la_strip_rd },	/* xpaci, xpacd */
	{}
};
