// SPDX-License-Identifier: GPL-2.0
/*
 * A quick way through the instructions that make up nine tenths of compiled code
 *
 * A leg starts with cold caches and branch predictors, so its time depends on how
 * much of the interpreter it runs. These instructions need no rows and few tests.
 * Anything unusual is refused before it changes the leg, and takes the long way.
 */

#include <linux/minmax.h>
#include <linux/unaligned.h>
#include <uapi/linux/perf_event.h>

#include "internal.h"

enum kind {
	NO_SHORTCUT,
	JCC, JMP, CALL, RET, PUSH, POP, SET_REG,

	FIRST_WITH_MODRM,
	NOP = FIRST_WITH_MODRM, STORE, SET, LEA,

	FIRST_TO_READ_RM,
	LOAD = FIRST_TO_READ_RM, LOAD_SIGNED, JUMP_GROUP,

	FIRST_ALU,
	ALU_E_G = FIRST_ALU, ALU_G_E, ALU_GROUP, TEST, TEST_GROUP,
	NR_KINDS
};

/* As bits 3 to 5 of the opcode give them, or those of ModRM in a group */
enum alu_op { ADD, OR, ADC, SBB, AND, SUB, XOR, CMP };
enum { CALL_RM = 2, JMP_RM = 4 };

/**
 * struct shortcut - an opcode
 * @kind:	what it does
 * @immediate:	the most bytes that its constant has
 * @size:	of the operation, unless the prefixes decide that
 * @narrow:	of the source, if that is extended
 */
struct shortcut {
	u8 kind;
	u8 immediate;
	u8 size;
	u8 narrow;
};

static const struct shortcut shortcuts[2][256] = {
[MAP_PLAIN] = {
	[0x01] = { ALU_E_G },		[0x03] = { ALU_G_E },
	[0x09] = { ALU_E_G },		[0x0b] = { ALU_G_E },
	[0x21] = { ALU_E_G },		[0x23] = { ALU_G_E },
	[0x29] = { ALU_E_G },		[0x2b] = { ALU_G_E },
	[0x31] = { ALU_E_G },		[0x33] = { ALU_G_E },
	[0x38] = { ALU_E_G, 0, 1 },	[0x3a] = { ALU_G_E, 0, 1 },
	[0x39] = { ALU_E_G },		[0x3b] = { ALU_G_E },
	[0x50 ... 0x57] = { PUSH },	[0x58 ... 0x5f] = { POP },
	[0x63] = { LOAD_SIGNED, 0, 0, 4 },
	[0x70 ... 0x7f] = { JCC, 1 },
	[0x80] = { ALU_GROUP, 1, 1 },	[0x81] = { ALU_GROUP, 4 },	[0x83] = { ALU_GROUP, 1 },
	[0x84] = { TEST, 0, 1 },	[0x85] = { TEST },
	[0x88] = { STORE, 0, 1 },	[0x89] = { STORE },
	[0x8b] = { LOAD },		[0x8d] = { LEA },
	[0xb8 ... 0xbf] = { SET_REG, 4 },
	[0xc3] = { RET },
	[0xc6] = { SET, 1, 1 },		[0xc7] = { SET, 4 },
	[0xe8] = { CALL, 4 },		[0xe9] = { JMP, 4 },		[0xeb] = { JMP, 1 },
	[0xf6] = { TEST_GROUP, 1, 1 },	[0xf7] = { TEST_GROUP, 4 },
	[0xff] = { JUMP_GROUP, 0, 8 },
},
[MAP_0F] = {
	[0x1f] = { NOP },
	[0x80 ... 0x8f] = { JCC, 4 },
	[0xb6] = { LOAD, 0, 0, 1 },		[0xb7] = { LOAD, 0, 0, 2 },
	[0xbe] = { LOAD_SIGNED, 0, 0, 1 },	[0xbf] = { LOAD_SIGNED, 0, 0, 2 },
},
};

/**
 * struct fields - an instruction as far as it has been read
 * @code:	its bytes
 * @length:	how many of them have been taken
 * @rex:	its REX prefix, or 0
 * @opcode:	the last byte of its opcode
 * @size:	of the operation
 */
struct fields {
	const u8 *code;
	unsigned int length;
	unsigned int rex;
	unsigned int opcode;
	unsigned int size;
};

static bool take_if(struct fields *f, u8 mask, u8 value)
{
	bool present = (f->code[f->length] & mask) == value;

	f->length += present;
	return present;
}

/* Take 0 to 4 bytes. */
static s64 take_signed(struct fields *f, unsigned int size)
{
	u32 bits = get_unaligned_le32(f->code + f->length);

	f->length += size;
	return to_signed(bits, size + !size) & -(s64)!!size;
}

static bool without_modrm(struct look_ahead *la, struct fields *f, struct shortcut how)
{
	struct look_ahead_value *reg = &la->reg[register_in(f->opcode, f->rex & REX_B)];
	s64 constant = take_signed(f, how.immediate);
	u64 next = la->ip + f->length;

	switch (how.kind) {
	case JCC:
		return x86_la_branch_if(la, f->opcode, next, constant);
	case JMP:
		look_ahead_take(la, next + constant, PERF_BR_UNCOND);
		return true;
	case CALL:
		x86_la_call(la, next, next + constant, PERF_BR_CALL);
		return true;
	case RET:
		return x86_la_return(la, 0);
	case PUSH:
		x86_la_push(la, *reg);
		break;
	case POP:
		*reg = x86_la_pop(la);
		break;
	case SET_REG:
		if (f->size != 4)
			return false;
		*reg = look_ahead_known((u32)constant);
	}
	la->ip = next;
	return true;
}

/* A constant of @immediate bytes follows. */
static struct look_ahead_value take_address(struct look_ahead *la, struct fields *f,
					    unsigned int modrm, unsigned int immediate)
{
	static const u8 disp_size[4] = { 0, 1, 4 };
	unsigned int base = modrm, mod = modrm >> 6;
	struct look_ahead_value addr = look_ahead_known(0);

	if ((modrm & 7) == X86_LA_SP) {
		unsigned int sib = f->code[f->length++];
		unsigned int index = register_in(sib >> 3, f->rex & REX_X);

		base = sib;
		if (index != X86_LA_SP)
			add_scaled(&addr, la->reg[index], sib >> 6);
	}
	if (mod || (base & 7) != X86_LA_BP) {
		addr.bits += take_signed(f, disp_size[mod]);
		add_scaled(&addr, la->reg[register_in(base, f->rex & REX_B)], 0);
	} else {
		addr.bits += take_signed(f, 4);
		if ((modrm & 7) == X86_LA_BP)
			addr.bits += la->ip + f->length + immediate;
	}
	return look_ahead_is_known(addr) ? addr : LOOK_AHEAD_UNKNOWN;
}

static struct look_ahead_value alu(struct look_ahead *la, enum alu_op op, unsigned int size,
				   struct look_ahead_value a, struct look_ahead_value b)
{
	u64 known = look_ahead_is_known(a) && look_ahead_is_known(b) ? ~0ULL : 0;
	/* At the top of a word, every size has the same carry and sign. */
	u64 x = a.bits << (64 - 8 * size), y = b.bits << (64 - 8 * size), result, flags = 0;

	if (op == SUB || op == CMP) {
		result = x - y;
		flags = (x < y) * X86_EFLAGS_CF | (((x ^ y) & (x ^ result)) >> 63) * X86_EFLAGS_OF;
	} else if (op == ADD) {
		result = x + y;
		flags = (result < x) * X86_EFLAGS_CF |
			(((x ^ result) & (y ^ result)) >> 63) * X86_EFLAGS_OF;
	} else {
		result = op == AND ? x & y : op == OR ? x | y : x ^ y;
	}
	flags |= !result * X86_EFLAGS_ZF | (result >> 63) * X86_EFLAGS_SF;
	result >>= 64 - 8 * size;
	flags |= has_even_parity(result) * X86_EFLAGS_PF;
	look_ahead_insert(&la->reg[X86_LA_FLAGS], (struct look_ahead_value){ flags, known }, 0,
			  STATUS_FLAGS);
	return (struct look_ahead_value){ result, known };
}

static bool jump_group(struct look_ahead *la, unsigned int choice, u64 next,
		       struct look_ahead_value to)
{
	if (!look_ahead_is_known(to))
		return false;
	if (choice == CALL_RM)
		x86_la_call(la, next, to.bits, PERF_BR_IND_CALL);
	else
		look_ahead_take(la, to.bits, PERF_BR_IND);
	return true;
}

/* A bit for each value of ModRM.reg that has no shortcut */
static const u8 refused[NR_KINDS] = {
	[SET]		= 0xff - BIT(0),
	[JUMP_GROUP]	= 0xff - BIT(CALL_RM) - BIT(JMP_RM),
	[ALU_GROUP]	= BIT(ADC) | BIT(SBB),
	[TEST_GROUP]	= 0xff - BIT(0),
};

static bool with_modrm(struct look_ahead *la, struct fields *f, struct shortcut how)
{
	unsigned int modrm = f->code[f->length++], choice = modrm >> 3 & 7;
	unsigned int g = register_in(choice, f->rex & REX_R);
	unsigned int e = register_in(modrm, f->rex & REX_B);
	unsigned int size = f->size, from = how.narrow ?: size;
	unsigned int immediate = min_t(unsigned int, how.immediate, size);
	struct look_ahead_value addr = LOOK_AHEAD_UNKNOWN, value = la->reg[e], other = la->reg[g];
	bool memory = modrm < 0xc0, to_g = false;

	if (refused[how.kind] >> choice & 1 || from > size)
		return false;
	/* Without REX, these are the second bytes of other registers. */
	if (from == 1 && !f->rex && ((!memory && e >= 4) || (size == 1 && !immediate && g >= 4)))
		return false;

	if (memory)
		addr = take_address(la, f, modrm, immediate);
	if (immediate)
		other = look_ahead_known(take_signed(f, immediate));
	if (how.kind >= FIRST_TO_READ_RM)
		value = memory ? look_ahead_load(la, unless_tagged(addr), from) :
				 look_ahead_low(value, from);

	if (how.kind >= FIRST_ALU) {
		bool is_test = how.kind == TEST || how.kind == TEST_GROUP;
		enum alu_op op = is_test ? AND : immediate ? choice : f->opcode >> 3;

		/* The result does not depend on the register. */
		if (!memory && !immediate && e == g && (op == SUB || op == XOR || op == CMP)) {
			value = look_ahead_known(0);
			other = value;
		}
		other = look_ahead_low(other, size);
		to_g = how.kind == ALU_G_E;
		value = alu(la, op, size, to_g ? other : value, to_g ? value : other);
		if (op == CMP || is_test)
			goto done;
	} else if (how.kind == JUMP_GROUP) {
		return jump_group(la, choice, la->ip + f->length, value);
	} else if (how.kind == NOP) {
		goto done;
	} else if (how.kind == STORE || how.kind == SET) {
		value = other;
	} else {
		to_g = true;
		if (how.kind == LEA)
			value = addr;
		else if (how.kind == LOAD_SIGNED)
			value = extend_sign(value, from);
	}

	if (memory && !to_g)
		look_ahead_store(la, unless_tagged(addr), size, value);
	else
		put_register(la, to_g ? g : e, size, value);
done:
	la->ip += f->length;
	return true;
}

/* Interpret the instruction at the leg's ip, if it has a shortcut. */
__flatten bool x86_la_shortcut(struct look_ahead *la)
{
	unsigned int readable = MAX_LENGTH;
	struct fields f = { .code = look_ahead_fetch(la, &readable) };
	struct shortcut how;
	bool has_66, escaped;

	if (readable < MAX_LENGTH)
		return false;
	has_66 = take_if(&f, 0xff, 0x66);
	f.rex = f.code[f.length];
	f.rex *= take_if(&f, 0xf0, REX);
	escaped = take_if(&f, 0xff, 0x0f);
	f.opcode = f.code[f.length++];
	how = shortcuts[escaped][f.opcode];
	f.size = how.size ?: f.rex & REX_W ? 8 : 4 >> has_66;

	/* Intel and AMD disagree on 16-bit branches. */
	if (!how.kind || (has_66 && (how.kind < FIRST_WITH_MODRM || how.kind == JUMP_GROUP)))
		return false;
	return how.kind < FIRST_WITH_MODRM ? without_modrm(la, &f, how) : with_modrm(la, &f, how);
}
