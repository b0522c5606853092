// SPDX-License-Identifier: GPL-2.0
/*
 * From bytes that any user controls to a row of opcodes.c and its operands
 *
 * insn_decode() finds only an instruction's fields, so the table would be needed
 * anyway. Combinations of prefixes that compilers do not emit are refused.
 *
 * The CPU seldom predicts a test of the bytes well, so tables and arithmetic stand
 * in for the frequent ones.
 */

#include <linux/minmax.h>
#include <linux/nospec.h>
#include <linux/string.h>

#include "internal.h"

#define EVEX4		0x62
#define VEX3		0xc4
#define VEX2		0xc5
#define NOP		0x90

enum legacy_prefix {
	HAS_66		= BIT(0),
	HAS_F3		= BIT(1),
	HAS_F2		= BIT(2),
	HAS_LOCK	= BIT(3),
	HAS_ADDR32	= BIT(4),
	HAS_FS		= BIT(5),
	HAS_GS		= BIT(6),
	HAS_FLAT_SEG	= BIT(7),
};

static const u8 legacy_prefixes[256] = {
	[0x26] = HAS_FLAT_SEG, [0x2e] = HAS_FLAT_SEG, [0x36] = HAS_FLAT_SEG, [0x3e] = HAS_FLAT_SEG,
	[0x64] = HAS_FS, [0x65] = HAS_GS, [0x66] = HAS_66, [0x67] = HAS_ADDR32,
	[0xf0] = HAS_LOCK, [0xf2] = HAS_F2, [0xf3] = HAS_F3,
};

/**
 * struct decoder - what is needed only while decoding
 * @code:	the bytes
 * @length:	how many were taken, which may be more than could be read
 * @legacy:	the HAS_* prefixes
 * @rex:	the REX prefix, or the same bits of a VEX prefix
 * @vvvv:	the register in a VEX prefix
 * @evex:	there is an EVEX prefix
 * @high_reg:	what that adds to the number of a vector register in ModRM.reg
 * @high_rm:	and in ModRM.rm
 * @b:		the second source, which a whole group may share
 * @memory:	1 if ModRM names memory
 * @sib:	its scale, index and base; ModRM, for its base, if there is no such byte
 * @disp:	its displacement
 */
struct decoder {
	const u8 *code;
	unsigned int length;
	u8 legacy;
	u8 rex;
	u8 vvvv;
	bool evex;
	u8 high_reg;
	u8 high_rm;
	u8 b;
	unsigned int memory;
	u8 sib;
	s64 disp;
};

static u8 peek(const struct decoder *d)
{
	return d->code[d->length];
}

static u8 take(struct decoder *d)
{
	u8 byte = peek(d);

	d->length++;
	return byte;
}

/* Take 0 to 8 bytes. */
static s64 take_signed(struct decoder *d, unsigned int size)
{
	u64 bits;

	memcpy(&bits, d->code + d->length, sizeof(bits));
	d->length += size;
	return to_signed(bits, size + !size) & -(s64)!!size;
}

static bool is_ambiguous(unsigned int prefixes)
{
	return prefixes & (prefixes - 1);
}

static bool take_prefixes(struct decoder *d, struct instruction *insn)
{
	bool has_rex;

	while (legacy_prefixes[peek(d)] && d->length < MAX_LENGTH)
		d->legacy |= legacy_prefixes[take(d)];
	has_rex = (peek(d) & 0xf0) == REX;
	d->rex = peek(d) * has_rex;
	d->length += has_rex;
	if (likely(!d->legacy))
		return true;

	insn->prefix = d->legacy & HAS_F3 ? PREFIX_F3 : d->legacy & HAS_F2 ? PREFIX_F2 :
		       d->legacy & HAS_66 ? PREFIX_66 : PREFIX_NONE;
	insn->locked = d->legacy & HAS_LOCK;
	insn->plain = !(d->legacy & (HAS_ADDR32 | HAS_FS | HAS_GS));
	return !is_ambiguous(d->legacy & (HAS_F3 | HAS_F2)) &&
	       !is_ambiguous(d->legacy & (HAS_FS | HAS_GS | HAS_FLAT_SEG));
}

/* Returns the opcode map, or NR_MAPS if the prefix is not valid. */
static unsigned int take_vex(struct decoder *d, struct instruction *insn, bool three_bytes)
{
	unsigned int map = MAP_0F;
	u8 byte = take(d);

	if (d->rex || insn->prefix)
		return NR_MAPS;
	d->rex = ~byte >> 5 & (three_bytes ? REX_R | REX_X | REX_B : REX_R);
	if (three_bytes) {
		map = byte & 0x1f;
		byte = take(d);
		d->rex |= byte & 0x80 ? REX_W : 0;
	}
	d->vvvv = ~byte >> 3 & 15;
	insn->vex = true;
	insn->width = byte & 4 ? 32 : 16;
	insn->prefix = byte & 3;
	return map == MAP_PLAIN ? NR_MAPS : map;
}

/* As take_vex(). It refuses broadcasts, rounding, and the bits that APX has taken. */
static unsigned int take_evex(struct decoder *d, struct instruction *insn)
{
	u8 p0 = take(d), p1 = take(d), p2 = take(d);
	unsigned int map = p0 & 0x0f;

	if (d->rex || insn->prefix || !(p1 & 4) || p2 & 0x10 || (p2 & 0x60) == 0x60)
		return NR_MAPS;
	d->evex = true;
	d->rex = (~p0 >> 5 & (REX_R | REX_X | REX_B)) | (p1 & 0x80 ? REX_W : 0);
	d->high_reg = p0 & 0x10 ? 0 : 16;
	d->high_rm = d->rex & REX_X ? 16 : 0;
	d->vvvv = (~p1 >> 3 & 15) | (p2 & 8 ? 0 : 16);
	insn->vex = true;
	insn->width = 16 << (p2 >> 5 & 3);
	insn->prefix = p1 & 3;
	insn->mask = p2 & 7;
	insn->zeroing = p2 & 0x80;
	return map == MAP_PLAIN ? NR_MAPS : map;
}

static bool accepts_prefixes(const struct decoder *d, const struct opcode *row,
			     const struct instruction *insn)
{
	unsigned int accepted = row->flags & ANY_PREFIX ?: NP | P66;

	if (d->evex) {
		if (!(row->flags & EVEX) || (row->flags & MASKED ? d->rex & REX_W : insn->mask))
			return false;
	} else if (insn->vex ? !(row->flags & (SSE | VEX)) : row->flags & VEX) {
		return false;
	}
	return accepted & BIT(insn->prefix);
}

static const struct opcode *find_avx512(const struct decoder *d, const struct instruction *insn,
					unsigned int map)
{
	for (const struct listed_opcode *op = x86_la_avx512_opcodes; op->row.op; op++) {
		if (op->opcode == insn->opcode && op->map == map &&
		    accepts_prefixes(d, &op->row, insn))
			return &op->row;
	}
	return NULL;
}

static const struct opcode *take_opcode(struct decoder *d, struct instruction *insn)
{
	static const struct opcode nop = { OP_NOP, .flags = NP | P66 | PF3 };
	unsigned int map = MAP_PLAIN;
	const struct opcode *row;
	u8 byte = take(d);

	if (byte == VEX2 || byte == VEX3) {
		map = take_vex(d, insn, byte == VEX3);
	} else if (byte == EVEX4) {
		map = take_evex(d, insn);
	} else if (byte == 0x0f) {
		map = MAP_0F;
		if (peek(d) == 0x38 || peek(d) == 0x3a)
			map = take(d) == 0x38 ? MAP_0F38 : MAP_0F3A;
	} else if (byte == NOP && !(d->rex & REX_B)) {
		/* Unlike "xchg %eax,%eax", it leaves the upper half alone. */
		return &nop;
	}
	if (map >= NR_MAPS)
		return NULL;

	insn->opcode = map == MAP_PLAIN ? byte : take(d);
	row = &x86_la_opcodes[array_index_nospec(map, NR_MAPS)][insn->opcode];
	/* With VEX, the opcodes of cmov and setcc are those of the mask registers. */
	if (d->evex || (insn->vex && (row->op == OP_CMOV || row->op == OP_SETCC)))
		return find_avx512(d, insn, map);
	if (row->op == OP_BY_REG) {
		d->b = row->b;
		return &x86_la_groups[row->arg][peek(d) >> 3 & 7];
	}
	if (row->op == OP_BY_PREFIX)
		return &x86_la_groups[row->arg][insn->prefix];
	return row;
}

/* Returns 0 for the 16-bit branches, on which Intel and AMD disagree, and their like. */
static unsigned int operand_size(const struct decoder *d, const struct instruction *insn)
{
	unsigned int flags = insn->row->flags;

	if (unlikely(flags & (insn->opcode & 1 ? BYTE : BYTE | W_BIT)))
		return 1;
	if (unlikely(d->legacy & HAS_66) && !(flags & SSE) && !(d->rex & REX_W))
		return flags & STACK ? 0 : 2;
	return 4 << !!((d->rex & REX_W) | (flags & STACK));
}

static bool has_sib(const struct instruction *insn)
{
	return (insn->modrm & 7) == X86_LA_SP;
}

static bool has_base(const struct decoder *d, const struct instruction *insn)
{
	return ((insn->modrm & 0xc0) | (d->sib & 7)) != X86_LA_BP;
}

static void take_modrm(struct decoder *d, struct instruction *insn)
{
	static const u8 disp_size[2][4] = { { 4 }, { 0, 1, 4 } };

	insn->modrm = take(d);
	d->memory = insn->modrm >> 6 != 3;
	if (!d->memory)
		return;

	d->length += has_sib(insn);
	d->sib = d->code[d->length - 1];
	d->disp = take_signed(d, disp_size[has_base(d, insn)][insn->modrm >> 6]);
}

static bool is_constant(enum encoding encoding)
{
	return encoding >= FIRST_CONSTANT && encoding < FIRST_MODRM;
}

static u64 take_constant(struct decoder *d, enum encoding kind, unsigned int size)
{
	static const u8 most[HW + 1] = { [IB] = 1, [IZ] = 4, [IV] = 8 };

	if (likely(most[kind]))
		return take_signed(d, min_t(unsigned int, most[kind], size));
	if (kind == IW)
		return (u16)take_signed(d, 2);
	return kind == ONES ? ~0ULL : kind == ONE;
}

/* A compiler would clear the whole structure with a string instruction, which is slow. */
static void set_defaults(struct instruction *insn)
{
	insn->constant = 0;
	insn->addr = LOOK_AHEAD_UNKNOWN;
	insn->width = 16;
	insn->opcode = 0;
	insn->modrm = 0;
	insn->prefix = PREFIX_NONE;
	insn->mask = 0;
	insn->zeroing = false;
	insn->vex = false;
	insn->locked = false;
	insn->plain = true;
}

/* Take all of the instruction's bytes. Returns false if it is not understood. */
static bool parse(struct look_ahead *la, struct decoder *d, struct instruction *insn)
{
	unsigned int size = MAX_LENGTH;
	const struct opcode *row;
	enum encoding source;

	*d = (struct decoder){ .code = look_ahead_fetch(la, &size) };
	set_defaults(insn);
	if (!take_prefixes(d, insn))
		return false;
	row = take_opcode(d, insn);
	if (!row || row->op == OP_NONE || !accepts_prefixes(d, row, insn))
		return false;
	insn->row = row;
	insn->size = operand_size(d, insn);
	d->b = d->b ?: row->b;

	if (max3(row->dst, row->a, row->b) >= FIRST_MODRM)
		take_modrm(d, insn);
	if (!insn->size || (d->memory && (row->flags & REG_ONLY)))
		return false;
	source = is_constant(d->b) ? d->b : row->a;
	if (is_constant(source))
		insn->constant = take_constant(d, source, insn->size);
	else if (row->flags & THEN_IB)
		insn->constant = take(d);
	insn->next = la->ip + d->length;
	return d->length <= size;
}

static unsigned int extend(const struct decoder *d, unsigned int field, unsigned int rex_bit)
{
	return register_in(field, d->rex & rex_bit);
}

static unsigned int memory_size(const struct instruction *insn)
{
	if (insn->dst.place == IN_MEMORY)
		return insn->dst.size;
	return insn->a.place == IN_MEMORY ? insn->a.size : insn->b.size;
}

static struct look_ahead_value address(struct look_ahead *la, const struct decoder *d,
				       const struct instruction *insn)
{
	struct look_ahead_value addr = look_ahead_known(d->disp);
	unsigned int index = extend(d, d->sib >> 3, REX_X);

	if (d->evex && insn->modrm >> 6 == 1)
		addr.bits *= memory_size(insn);
	if (has_sib(insn) && index != X86_LA_SP)
		add_scaled(&addr, la->reg[index], d->sib >> 6);
	if (has_base(d, insn))
		add_scaled(&addr, la->reg[extend(d, d->sib, REX_B)], 0);
	else if (!has_sib(insn))
		addr.bits += insn->next;

	if (d->legacy & HAS_ADDR32)
		addr.bits = (u32)addr.bits;
	if ((d->legacy & (HAS_FS | HAS_GS)) && insn->a.place != IS_ADDRESS)
		add_scaled(&addr, la->reg[d->legacy & HAS_FS ? X86_LA_FS_BASE : X86_LA_GS_BASE], 0);
	if (!look_ahead_is_known(addr))
		return LOOK_AHEAD_UNKNOWN;
	return insn->a.place == IS_ADDRESS ? addr : unless_tagged(addr);
}

/* Where the number of an operand's register is */
enum field { IS_AX, IS_CX, IS_DX, IN_OPCODE, IN_VVVV, IN_REG_FIELD, IN_RM_FIELD };

/**
 * struct form - what an encoding stands for
 * @place:	where the operand is, if ModRM names a register and if it names memory
 * @field:	which gives its number
 * @size:	in bytes, or 0 for that of the operation
 */
struct form {
	u8 place[2];
	u8 field;
	u8 size;
};

/* The vectors' and the masks' rows are empty. */
static const struct form forms[HW + 1] = {
	[AX]		= { { IN_REG, IN_REG }, IS_AX },
	[CL]		= { { IN_REG, IN_REG }, IS_CX, 1 },
	[DX]		= { { IN_REG, IN_REG }, IS_DX },
	[HALF_AX]	= { { IN_REG, IN_REG }, IS_AX },
	[Z]		= { { IN_REG, IN_REG }, IN_OPCODE },
	[B]		= { { IN_REG, IN_REG }, IN_VVVV },
	[ZERO ... IV]	= { { IS_CONSTANT, IS_CONSTANT } },
	[G]		= { { IN_REG, IN_REG }, IN_REG_FIELD },
	[E]		= { { IN_REG, IN_MEMORY }, IN_RM_FIELD },
	[EB]		= { { IN_REG, IN_MEMORY }, IN_RM_FIELD, 1 },
	[EW]		= { { IN_REG, IN_MEMORY }, IN_RM_FIELD, 2 },
	[ED]		= { { IN_REG, IN_MEMORY }, IN_RM_FIELD, 4 },
	[M]		= { { IS_ADDRESS, IS_ADDRESS } },
};

static struct operand vector(unsigned int nr, unsigned int size)
{
	return (struct operand){ IN_VECTOR, nr, size };
}

static struct operand vector_operand(const struct decoder *d, const struct instruction *insn,
				     enum encoding encoding)
{
	static const u8 fixed_size[HW + 1] = { [VQ] = 8, [WB] = 1, [WD] = 4, [WQ] = 8, [WO] = 16 };
	unsigned int reg = extend(d, insn->modrm >> 3, REX_R), rm = extend(d, insn->modrm, REX_B);
	unsigned int size = fixed_size[encoding] ?: insn->width;

	switch (encoding) {
	case K:
		return (struct operand){ IN_MASK, reg % X86_LA_NR_MASKS, insn->size };
	case KR:
		return (struct operand){ IN_MASK, rm % X86_LA_NR_MASKS, insn->size };
	case V: case VQ:
		return vector(reg + d->high_reg, size);
	case H:
		return vector(insn->vex ? d->vvvv : reg, size);
	case HW:
		return vector(insn->vex ? d->vvvv : rm, size);
	default:
		if (d->memory)
			return (struct operand){ IN_MEMORY, 0, size };
		return vector(rm + d->high_rm, size);
	}
}

/* A byte for each field */
static u64 gather_fields(const struct decoder *d, const struct instruction *insn)
{
	return X86_LA_CX << 8 * IS_CX | X86_LA_DX << 8 * IS_DX |
	       (u64)extend(d, insn->opcode, REX_B) << 8 * IN_OPCODE | (u64)d->vvvv << 8 * IN_VVVV |
	       (u64)extend(d, insn->modrm >> 3, REX_R) << 8 * IN_REG_FIELD |
	       (u64)extend(d, insn->modrm, REX_B) << 8 * IN_RM_FIELD;
}

static struct operand operand(const struct decoder *d, const struct instruction *insn, u64 fields,
			      enum encoding encoding)
{
	const struct form *form;
	struct operand op;

	if (unlikely(encoding >= K))
		return vector_operand(d, insn, encoding);

	form = &forms[encoding];
	op.place = form->place[d->memory];
	op.nr = fields >> 8 * form->field;
	op.size = (form->size ?: insn->size) >> (encoding == HALF_AX);
	if (unlikely(op.size == 1) && op.place == IN_REG && !d->rex && op.nr >= 4)
		return (struct operand){ IN_HIGH_BYTE, op.nr - 4, 1 };
	return op;
}

/* Decode the instruction at the leg's ip. Returns false if it is not understood. */
__flatten bool x86_la_decode(struct look_ahead *la, struct instruction *insn)
{
	struct decoder d;
	u64 fields;

	if (!parse(la, &d, insn))
		return false;
	/* The commonest branch needs only its constant. */
	if (insn->row->op == OP_JCC)
		return true;
	fields = gather_fields(&d, insn);
	insn->dst = operand(&d, insn, fields, insn->row->dst);
	insn->a = operand(&d, insn, fields, insn->row->a);
	insn->b = operand(&d, insn, fields, d.b);
	if (d.memory)
		insn->addr = address(la, &d, insn);
	return true;
}

/* Once parse() is inlined, little is left of it but the length. */
__flatten bool x86_la_pass(struct look_ahead *la)
{
	struct instruction insn __uninitialized;
	struct decoder d;

	if (!parse(la, &d, &insn) || (insn.row->op >= OP_JCC && insn.row->op <= OP_RET))
		return false;
	la->ip = insn.next;
	return true;
}
