// SPDX-License-Identifier: GPL-2.0
/*
 * Floating point and Advanced SIMD
 *
 * Compilers copy and clear structures through vector registers, and the C library
 * searches strings in them. This follows just enough of that, in general registers.
 * Any other result is forgotten.
 */

#include "internal.h"

/* The U bit and the opcode of the operations on elements that are followed */
enum operation {
	ADD	= 0x10,
	ADDP	= 0x17,
	CMHS	= 0x27,
	SUB	= 0x30,
	CMEQ	= 0x31,
	UMAXP	= 0x34,
	UMINP	= 0x35,
};

static const struct arm64_la_vector zeros = { { { 0, ~0ULL }, { 0, ~0ULL } } };

/* The bytes of a vector, by the Q bit */
static unsigned int width_of(u32 insn)
{
	return insn & BIT(30) ? 16 : 8;
}

static struct look_ahead_value element(const struct arm64_la_vector *v, unsigned int offset,
				       unsigned int size)
{
	return look_ahead_low(look_ahead_shift_down(v->word[offset / 8], offset % 8 * 8), size);
}

static void set_element(struct arm64_la_vector *v, unsigned int offset, unsigned int size,
			struct look_ahead_value value)
{
	unsigned int shift = offset % 8 * 8;

	look_ahead_insert(&v->word[offset / 8], value, shift, look_ahead_mask(size) << shift);
}

static bool fill(struct look_ahead *la, u32 insn, unsigned int size, struct look_ahead_value value)
{
	struct arm64_la_vector *vd = vector(la, RD(insn));

	*vd = zeros;
	for (unsigned int at = 0; at < width_of(insn); at += size)
		set_element(vd, at, size, value);
	return true;
}

static u64 imm8(u32 insn)
{
	return field(insn, 18, 16) << 5 | field(insn, 9, 5);
}

static bool move_shifted(struct look_ahead *la, u32 insn)
{
	u64 imm = imm8(insn) << 8 * field(insn, 14, 13);

	if (insn & BIT(29))
		imm = ~imm;
	return fill(la, insn, insn & BIT(15) ? 2 : 4, look_ahead_known(imm));
}

static bool move_byte(struct look_ahead *la, u32 insn)
{
	return fill(la, insn, 1, look_ahead_known(imm8(insn)));
}

static bool move_byte_mask(struct look_ahead *la, u32 insn)
{
	u64 imm = 0;

	for (unsigned int i = 0; i < 8; i++)
		imm |= (imm8(insn) >> i & 1) * 0xff << 8 * i;
	return fill(la, insn, 8, look_ahead_known(imm));
}

/* The lowest bit that is set in imm5 is the size of an element, and those above choose one. */
static bool decode_lane(u32 insn, unsigned int *offset, unsigned int *size)
{
	unsigned int imm5 = field(insn, 20, 16);

	*size = imm5 & -imm5;
	*offset = (imm5 - *size) / 2;
	return imm5 % 16;
}

static bool duplicate(struct look_ahead *la, u32 insn)
{
	unsigned int offset, size;

	return decode_lane(insn, &offset, &size) &&
	       fill(la, insn, size, insn & BIT(11) ? read_reg(la, RN(insn), 8) :
						     element(vector(la, RN(insn)), offset, size));
}

static bool insert(struct look_ahead *la, u32 insn)
{
	struct look_ahead_value value = read_reg(la, RN(insn), 8);
	unsigned int offset, size;

	if (!decode_lane(insn, &offset, &size))
		return false;
	if (insn & BIT(29))
		value = element(vector(la, RN(insn)), field(insn, 14, 11) & -size, size);
	set_element(vector(la, RD(insn)), offset, size, value);
	return true;
}

static bool lane_to_general(struct look_ahead *la, u32 insn)
{
	unsigned int offset, size;

	if (!decode_lane(insn, &offset, &size))
		return false;
	write_reg(la, RD(insn), 8, element(vector(la, RN(insn)), offset, size));
	return true;
}

static bool to_general(struct look_ahead *la, u32 insn)
{
	write_reg(la, RD(insn), size_of(insn), vector(la, RN(insn))->word[0]);
	return true;
}

static bool from_general(struct look_ahead *la, u32 insn)
{
	*vector(la, RD(insn)) = zeros;
	vector(la, RD(insn))->word[0] = read_reg(la, RN(insn), size_of(insn));
	return true;
}

/* The bits of @a where @mask is set, and those of @b elsewhere */
static struct look_ahead_value blend(struct look_ahead_value mask, struct look_ahead_value a,
				     struct look_ahead_value b)
{
	return arm64_la_logic(LOGIC_ORR, arm64_la_logic(LOGIC_AND, mask, a),
			      arm64_la_logic(LOGIC_AND, inverted(mask), b));
}

static struct look_ahead_value bitwise_word(u32 insn, struct look_ahead_value d,
					    struct look_ahead_value n, struct look_ahead_value m)
{
	enum { EOR, BSL, BIT_IF_TRUE, BIT_IF_FALSE };

	if (!(insn & BIT(29)))
		return arm64_la_logic(insn & BIT(23) ? LOGIC_ORR : LOGIC_AND, n,
				      insn & BIT(22) ? inverted(m) : m);
	switch (field(insn, 23, 22)) {
	case EOR:
		return arm64_la_logic(LOGIC_EOR, n, m);
	case BSL:
		return blend(d, n, m);
	case BIT_IF_TRUE:
		return blend(m, n, d);
	}
	return blend(m, d, n);
}

static bool bitwise(struct look_ahead *la, u32 insn)
{
	struct arm64_la_vector *vd = vector(la, RD(insn)), result = zeros;

	for (unsigned int i = 0; i < width_of(insn) / 8; i++)
		result.word[i] = bitwise_word(insn, vd->word[i], vector(la, RN(insn))->word[i],
					      vector(la, RM(insn))->word[i]);
	*vd = result;
	return true;
}

static struct look_ahead_value combine(enum operation op, struct look_ahead_value a,
				       struct look_ahead_value b)
{
	if (!both_known(a, b))
		return LOOK_AHEAD_UNKNOWN;

	switch (op) {
	case ADD:
	case ADDP:
		return look_ahead_known(a.bits + b.bits);
	case SUB:
		return look_ahead_known(a.bits - b.bits);
	case CMEQ:
		return look_ahead_known(-(a.bits == b.bits));
	case CMHS:
		return look_ahead_known(-(a.bits >= b.bits));
	case UMAXP:
		return a.bits > b.bits ? a : b;
	case UMINP:
		return a.bits < b.bits ? a : b;
	}
	return LOOK_AHEAD_UNKNOWN;
}

static enum operation operation_of(u32 insn)
{
	return field(insn, 29, 29) << 5 | field(insn, 15, 11);
}

static bool combine_with(struct look_ahead *la, u32 insn, enum operation op,
			 const struct arm64_la_vector *vm)
{
	unsigned int size = BIT(field(insn, 23, 22));
	struct arm64_la_vector result = zeros;

	for (unsigned int at = 0; at < width_of(insn); at += size)
		set_element(&result, at, size, combine(op, element(vector(la, RN(insn)), at, size),
						       element(vm, at, size)));
	*vector(la, RD(insn)) = result;
	return true;
}

static bool elementwise(struct look_ahead *la, u32 insn)
{
	return combine_with(la, insn, operation_of(insn), vector(la, RM(insn)));
}

static bool compare_with_zero(struct look_ahead *la, u32 insn)
{
	return combine_with(la, insn, CMEQ, &zeros);
}

/* The low half of the result comes from the neighbours in Vn, and the high half from Vm. */
static bool pairwise(struct look_ahead *la, u32 insn)
{
	unsigned int size = BIT(field(insn, 23, 22));
	struct arm64_la_vector result = zeros;

	for (unsigned int at = 0; at < 16; at += size) {
		const struct arm64_la_vector *from = vector(la, at < 8 ? RN(insn) : RM(insn));

		set_element(&result, at, size,
			    combine(operation_of(insn), element(from, at % 8 * 2, size),
				    element(from, at % 8 * 2 + size, size)));
	}
	*vector(la, RD(insn)) = result;
	return true;
}

static bool narrow_to_bytes(struct look_ahead *la, u32 insn)
{
	unsigned int by = 8 - field(insn, 18, 16);
	struct arm64_la_vector result = zeros;

	for (unsigned int at = 0; at < 8; at++)
		set_element(&result, at, 1,
			    look_ahead_shift_down(element(vector(la, RN(insn)), 2 * at, 2), by));
	*vector(la, RD(insn)) = result;
	return true;
}

static bool javascript_convert(struct look_ahead *la, u32 insn)
{
	return arm64_la_forget_rd(la, insn) && arm64_la_forget_flags(la, insn);
}

/* Newer CPUs have conversions in this class whose integer is in a vector register. */
static bool convert(struct look_ahead *la, u32 insn)
{
	return arm64_la_forget_rd(la, insn) && arm64_la_forget_vd(la, insn);
}

const struct row arm64_la_vector_rows[] = {
	{ 0x9ff89c00, 0x0f000400, move_shifted },	/* movi, mvni, of words */
	{ 0x9ff8dc00, 0x0f008400, move_shifted },	/* of halfwords */
	{ 0xbff8fc00, 0x0f00e400, move_byte },		/* movi */
	{ 0xbff8fc00, 0x2f00e400, move_byte_mask },	/* movi */
	{ 0xbfe0f400, 0x0e000400, duplicate },		/* dup */
	{ 0xffe0fc00, 0x4e001c00, insert },		/* ins, from a general register */
	{ 0xffe08400, 0x6e000400, insert },		/* from an element */
	{ 0x9f20fc00, 0x0e201c00, bitwise },		/* and, bic, orr, orn, eor, bsl, bit, bif */
	{ 0x9f20fc00, 0x0e208400, elementwise },	/* add, sub */
	{ 0xbf20fc00, 0x2e208c00, elementwise },	/* cmeq */
	{ 0xbf20fc00, 0x2e203c00, elementwise },	/* cmhs */
	{ 0xbf3ffc00, 0x0e209800, compare_with_zero },	/* cmeq */
	{ 0xff20fc00, 0x4e20bc00, pairwise },		/* addp, of 128 bits */
	{ 0xff20f400, 0x6e20a400, pairwise },		/* umaxp, uminp, of 128 bits */
	{ 0xfff8fc00, 0x0f088400, narrow_to_bytes },	/* shrn */
	{ 0xfffffc00, 0x1e270000, from_general },	/* fmov s, w */
	{ 0xfffffc00, 0x9e670000, from_general },	/* fmov d, x */
	{ 0x7f3efc00, 0x1e220000, arm64_la_forget_vd },	/* scvtf, ucvtf */

	/* All that write a general register or the flags */
	{ 0xfffffc00, 0x1e260000, to_general },		/* fmov w, s */
	{ 0xfffffc00, 0x9e660000, to_general },		/* fmov x, d */
	{ 0xbfe0fc00, 0x0e003c00, lane_to_general },	/* umov */
	{ 0xbfe0fc00, 0x0e002c00, arm64_la_forget_rd },	/* smov */
	{ 0xfffffc00, 0x1e7e0000, javascript_convert },	/* fjcvtzs */
	{ 0x5f20fc00, 0x1e200000, convert },		/* fcvt* to an integer, other fmov */
	{ 0x5f200000, 0x1e000000, convert },		/* to and from fixed point */
	{ 0x5f203c00, 0x1e202000, arm64_la_forget_flags },	/* fcmp, fcmpe */
	{ 0x5f200c00, 0x1e200400, arm64_la_forget_flags },	/* fccmp, fccmpe */

	{ 0x0e000000, 0x0e000000, arm64_la_forget_vd },
	{}
};
