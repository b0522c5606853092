// SPDX-License-Identifier: GPL-2.0
/* Operands, and the instructions that move data or control */

#include <linux/minmax.h>
#include <linux/string.h>
#include <uapi/linux/perf_event.h>

#include "internal.h"

/* A longer string operation is the last of its leg. */
#define MAX_REPEATS	32

struct look_ahead_value __x86_la_get(struct look_ahead *la, const struct instruction *insn,
				     struct operand from)
{
	switch (from.place) {
	case IN_HIGH_BYTE:
		return look_ahead_low(look_ahead_shift_down(la->reg[from.nr], 8), 1);
	case IN_MASK:
		return look_ahead_low(masks(la)[from.nr], from.size);
	case IS_ADDRESS:
		return look_ahead_low(insn->addr, from.size);
	case IN_MEMORY:
		/* A lock says that other threads write there. */
		if (!insn->locked)
			return look_ahead_load(la, insn->addr, from.size);
	}
	return LOOK_AHEAD_UNKNOWN;
}

void __x86_la_put(struct look_ahead *la, const struct instruction *insn, struct operand to,
		  struct look_ahead_value value)
{
	switch (to.place) {
	case IN_HIGH_BYTE:
		look_ahead_insert(&la->reg[to.nr], value, 8, 0xff00);
		break;
	case IN_MASK:
		masks(la)[to.nr] = value;
		break;
	case IN_MEMORY:
		look_ahead_store(la, insn->addr, to.size, value);
		break;
	}
}

static void forget_memory(struct look_ahead *la, struct look_ahead_value addr, unsigned int size)
{
	for (unsigned int at = 0; at < size; at += 8)
		look_ahead_store(la, offset_by(addr, at), min(size - at, 8U), LOOK_AHEAD_UNKNOWN);
}

/* A register goes whole, since not every such instruction clears its upper half. */
static void forget_operand(struct look_ahead *la, const struct instruction *insn, struct operand op)
{
	if (op.place == IN_MEMORY)
		forget_memory(la, insn->addr, op.size);
	else if (op.place == IN_VECTOR)
		vectors(la)[op.nr] = (struct x86_la_vector){};
	else if (op.place == IN_MASK)
		masks(la)[op.nr] = LOOK_AHEAD_UNKNOWN;
	else if (op.place != NOWHERE)
		la->reg[op.nr] = LOOK_AHEAD_UNKNOWN;
}

static void forget(struct look_ahead *la, const struct instruction *insn, unsigned int also)
{
	forget_operand(la, insn, insn->dst);
	if (also & AND_A)
		forget_operand(la, insn, insn->a);
	if (also & AND_FLAGS)
		la->reg[X86_LA_FLAGS].known &= ~STATUS_FLAGS;
	for (unsigned int nr = X86_LA_AX; nr <= X86_LA_DX; nr++) {
		if (also & BIT(nr))
			la->reg[nr] = LOOK_AHEAD_UNKNOWN;
	}
}

/* The x87's own registers are not followed. */
static void x87(struct look_ahead *la, const struct instruction *insn)
{
	static const u8 bytes_stored[8][8] = {
		[0xd9 & 7] = { 0, 0, 4, 4, 0, 0, 28, 2 },
		[0xdb & 7] = { 0, 4, 4, 4, 0, 0, 0, 10 },
		[0xdd & 7] = { 0, 8, 8, 8, 0, 0, 108, 2 },
		[0xdf & 7] = { 0, 2, 2, 2, 0, 0, 10, 8 },
	};

	if (insn->a.place == IN_MEMORY)
		forget_memory(la, insn->addr, bytes_stored[insn->opcode & 7][insn->modrm >> 3 & 7]);
	else if (insn->opcode == 0xdb)
		forget(la, insn, AND_FLAGS);		/* fcomi */
	else if (insn->opcode == 0xdf)
		forget(la, insn, AND_FLAGS | AND_AX);	/* fcomip, fnstsw */
}

/* Returns the condition in the opcode's low bits, as 0 or 1. */
static struct look_ahead_value condition(struct look_ahead *la, u8 opcode)
{
	static const u16 tested[8] = {
		X86_EFLAGS_OF, X86_EFLAGS_CF, X86_EFLAGS_ZF, X86_EFLAGS_CF | X86_EFLAGS_ZF,
		X86_EFLAGS_SF, X86_EFLAGS_PF, X86_EFLAGS_SF | X86_EFLAGS_OF,
		X86_EFLAGS_SF | X86_EFLAGS_OF | X86_EFLAGS_ZF,
	};
	const u64 less = X86_EFLAGS_SF | X86_EFLAGS_OF;
	u64 mask = tested[opcode >> 1 & 7], set = la->reg[X86_LA_FLAGS].bits & mask;

	if (mask & ~la->reg[X86_LA_FLAGS].known)
		return LOOK_AHEAD_UNKNOWN;
	/* In the signed comparisons, the sign and the overflow cancel out. */
	if ((set & less) == less)
		set &= ~less;
	return look_ahead_known(!!set ^ (opcode & 1));
}

void x86_la_push(struct look_ahead *la, struct look_ahead_value value)
{
	la->reg[X86_LA_SP] = offset_by(la->reg[X86_LA_SP], -8);
	look_ahead_store(la, unless_tagged(la->reg[X86_LA_SP]), 8, value);
}

static struct look_ahead_value top_of_stack(struct look_ahead *la)
{
	return look_ahead_load_saved(la, unless_tagged(la->reg[X86_LA_SP]));
}

struct look_ahead_value x86_la_pop(struct look_ahead *la)
{
	struct look_ahead_value value = top_of_stack(la);

	la->reg[X86_LA_SP] = offset_by(la->reg[X86_LA_SP], 8);
	return value;
}

/* movs and stos. Their repeats are not branches. */
static bool string(struct look_ahead *la, const struct instruction *insn,
		   struct look_ahead_value value)
{
	struct look_ahead_value *si = &la->reg[X86_LA_SI], *di = &la->reg[X86_LA_DI];
	bool repeats = insn->prefix == PREFIX_F3, copies = insn->a.place == NOWHERE;
	struct look_ahead_value count = repeats ? la->reg[X86_LA_CX] : look_ahead_known(1);
	s64 stride = la->reg[X86_LA_FLAGS].bits & X86_EFLAGS_DF ? -insn->size : insn->size;

	if (!insn->plain || !look_ahead_is_known(count))
		return false;
	if (count.bits > MAX_REPEATS)
		look_ahead_lose_memory(la);
	for (unsigned int i = 0; i < count.bits && !la->last; i++) {
		if (copies)
			value = look_ahead_load(la, unless_tagged(offset_by(*si, i * stride)),
						insn->size);
		look_ahead_store(la, unless_tagged(offset_by(*di, i * stride)), insn->size, value);
	}
	if (copies)
		*si = offset_by(*si, count.bits * stride);
	*di = offset_by(*di, count.bits * stride);
	if (repeats)
		la->reg[X86_LA_CX] = look_ahead_known(0);
	return true;
}

static bool move(struct look_ahead *la, const struct instruction *insn)
{
	struct look_ahead_value a = x86_la_get(la, insn, insn->a), other;

	switch (insn->row->op) {
	case OP_MOVSX:
		a = extend_sign(a, insn->a.size);
		break;
	case OP_XCHG:
		/* With memory, it is always locked. */
		other = insn->dst.place == IN_MEMORY ? LOOK_AHEAD_UNKNOWN :
						       x86_la_get(la, insn, insn->dst);
		x86_la_put(la, insn, insn->a, other);
		break;
	case OP_CMOV:
		other = condition(la, insn->opcode);
		if (!look_ahead_is_known(other))
			a = LOOK_AHEAD_UNKNOWN;
		else if (other.bits)
			a = x86_la_get(la, insn, insn->b);
		break;
	case OP_SETCC:
		a = condition(la, insn->opcode);
		break;
	case OP_PUSH:
		x86_la_push(la, a);
		break;
	case OP_POP:
		a = x86_la_pop(la);
		break;
	case OP_LEAVE:
		la->reg[X86_LA_SP] = la->reg[X86_LA_BP];
		la->reg[X86_LA_BP] = x86_la_pop(la);
		break;
	case OP_STRING:
		return string(la, insn, a);
	}
	x86_la_put(la, insn, insn->dst, a);
	return true;
}

bool x86_la_branch_if(struct look_ahead *la, u8 opcode, u64 next, s64 offset)
{
	struct look_ahead_value taken = condition(la, opcode);

	if (!look_ahead_is_known(taken))
		return false;
	if (taken.bits)
		look_ahead_take(la, next + offset, PERF_BR_COND);
	else
		la->ip = next;
	return true;
}

void x86_la_call(struct look_ahead *la, u64 next, u64 to, unsigned int type)
{
	look_ahead_take(la, to, type);
	x86_la_push(la, look_ahead_known(next));
}

static bool jump_or_call(struct look_ahead *la, const struct instruction *insn)
{
	struct look_ahead_value to = x86_la_get(la, insn, insn->a);
	bool direct = insn->a.place == IS_CONSTANT;

	if (!look_ahead_is_known(to))
		return false;
	if (direct)
		to.bits += insn->next;
	if (insn->row->op == OP_CALL)
		x86_la_call(la, insn->next, to.bits, direct ? PERF_BR_CALL : PERF_BR_IND_CALL);
	else
		look_ahead_take(la, to.bits, direct ? PERF_BR_UNCOND : PERF_BR_IND);
	return true;
}

/* @arguments is the number of bytes that it pops after the address. */
bool x86_la_return(struct look_ahead *la, unsigned int arguments)
{
	struct look_ahead_value to = top_of_stack(la);

	if (!look_ahead_is_known(to))
		return false;
	look_ahead_take(la, to.bits, PERF_BR_RET);
	la->reg[X86_LA_SP].bits += 8 + arguments;
	return true;
}

static noinline bool step_by_row(struct look_ahead *la)
{
	struct instruction insn __uninitialized;

	if (!x86_la_decode(la, &insn))
		return false;

	switch (insn.row->op) {
	case OP_MOV:
		x86_la_put(la, &insn, insn.dst, x86_la_get(la, &insn, insn.a));
		break;
	case OP_JCC:
		return x86_la_branch_if(la, insn.opcode, insn.next, insn.constant);
	case OP_JMP:
	case OP_CALL:
		return jump_or_call(la, &insn);
	case OP_RET:
		return x86_la_return(la, insn.constant);
	case OP_NOP:
		break;
	case OP_FORGET:
		forget(la, &insn, insn.row->arg);
		break;
	case OP_X87:
		x87(la, &insn);
		break;
	default:
		if (insn.row->op >= OP_FIRST_VECTOR)
			x86_la_vector(la, &insn);
		else if (insn.row->op >= OP_FIRST_INTEGER)
			x86_la_integer(la, &insn);
		else if (!move(la, &insn))
			return false;
	}
	la->ip = insn.next;
	return true;
}

static bool step(struct look_ahead *la)
{
	return x86_la_shortcut(la) || step_by_row(la);
}

static void begin(struct look_ahead *la)
{
	/* No row changes the direction flag, so it stays known. */
	la->reg[X86_LA_FLAGS].known = STATUS_FLAGS | X86_EFLAGS_DF;
	memset(vectors(la), 0, X86_LA_NR_VECTORS * sizeof(*vectors(la)));
	memset(masks(la), 0, X86_LA_NR_MASKS * sizeof(*masks(la)));
}

const struct look_ahead_arch x86_look_ahead_arch = {
	.nr_regs	= X86_LA_NR_REGS,
	.passes_start	= true,
	.begin		= begin,
	.step		= step,
	.pass		= x86_la_pass,
};
