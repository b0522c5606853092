// SPDX-License-Identifier: GPL-2.0
/*
 * Compilers copy structures through vector registers, and the C library compares
 * strings in them. This follows just enough of that, in general registers.
 */

#include <linux/minmax.h>

#include "internal.h"

/* AVX works on two separate lanes of this many bytes. */
#define LANE		16
/* The bytes of a register that are followed. AVX-512's others are always unknown. */
#define FOLLOWED	(2U * LANE)
/* The registers that an instruction without EVEX can reach */
#define NR_VEX_VECTORS	16

static struct look_ahead_value element(const struct x86_la_vector *v, unsigned int offset,
				       unsigned int size)
{
	if (offset >= FOLLOWED)
		return LOOK_AHEAD_UNKNOWN;
	return look_ahead_low(look_ahead_shift_down(v->word[offset / 8], offset % 8 * 8), size);
}

static void set_element(struct x86_la_vector *v, unsigned int offset, unsigned int size,
			struct look_ahead_value value)
{
	unsigned int shift = offset % 8 * 8;

	if (offset < FOLLOWED)
		look_ahead_insert(&v->word[offset / 8], value, shift,
				  look_ahead_mask(size) << shift);
}

static void clear(struct x86_la_vector *v, unsigned int offset)
{
	for (; offset < FOLLOWED; offset += 8)
		v->word[offset / 8] = look_ahead_known(0);
}

/* Get an operand, extended with zeros. */
static void get(struct look_ahead *la, const struct instruction *insn, struct operand from,
		struct x86_la_vector *v)
{
	unsigned int size = min_t(unsigned int, from.size, 8);

	clear(v, 0);
	for (unsigned int at = 0; at < from.size && at < FOLLOWED; at += 8) {
		if (from.place == IN_VECTOR)
			v->word[at / 8] = element(&vectors(la)[from.nr], at, size);
		else if (from.place == IN_MEMORY)
			v->word[at / 8] = look_ahead_load(la, offset_by(insn->addr, at), size);
		else
			v->word[at / 8] = x86_la_get(la, insn, from);
	}
}

static void put(struct look_ahead *la, const struct instruction *insn,
		const struct x86_la_vector *v)
{
	struct operand to = insn->dst;

	if (to.place == IN_VECTOR) {
		for (unsigned int at = 0; at < insn->width && at < FOLLOWED; at += 8)
			vectors(la)[to.nr].word[at / 8] = v->word[at / 8];
		if (insn->vex)
			clear(&vectors(la)[to.nr], insn->width);
	} else if (to.place == IN_MEMORY && to.size > 8) {
		for (unsigned int at = 0; at < to.size; at += 8)
			look_ahead_store(la, offset_by(insn->addr, at), 8, element(v, at, 8));
	} else {
		x86_la_put(la, insn, to, v->word[0]);
	}
}

/* Write only the bytes that a mask chooses. */
static void put_masked(struct look_ahead *la, const struct instruction *insn,
		       struct x86_la_vector *v)
{
	struct look_ahead_value mask = masks(la)[insn->mask];
	bool to_memory = insn->dst.place == IN_MEMORY;

	for (unsigned int at = 0; at < insn->width; at++) {
		bool is_chosen = mask.bits & BIT_ULL(at), is_sure = mask.known & BIT_ULL(at);

		if (!is_sure)
			set_element(v, at, 1, LOOK_AHEAD_UNKNOWN);
		else if (!is_chosen && (insn->zeroing || to_memory))
			set_element(v, at, 1, look_ahead_known(0));
		else if (!is_chosen)
			set_element(v, at, 1, element(&vectors(la)[insn->dst.nr], at, 1));
		if (to_memory && (is_chosen || !is_sure))
			look_ahead_store(la, offset_by(insn->addr, at), 1, element(v, at, 1));
	}
	if (!to_memory)
		put(la, insn, v);
}

/* The low bits of the predicate choose a relation, and the next negates it. */
static bool compare(u64 predicate, s64 a, s64 b)
{
	const bool holds[] = { a == b, a < b, a <= b, false };

	return holds[predicate & 3] != !!(predicate & 4);
}

static struct look_ahead_value combine(const struct instruction *insn, struct look_ahead_value a,
				       struct look_ahead_value b)
{
	unsigned int size = insn->row->arg;

	if (!look_ahead_is_known(a) || !look_ahead_is_known(b))
		return LOOK_AHEAD_UNKNOWN;

	switch (insn->row->op) {
	case OP_VAND:
		return look_ahead_known(a.bits & b.bits);
	case OP_VANDN:
		return look_ahead_known(~a.bits & b.bits);
	case OP_VOR:
		return look_ahead_known(a.bits | b.bits);
	case OP_VXOR:
		return look_ahead_known(a.bits ^ b.bits);
	case OP_VADD:
		return look_ahead_known(a.bits + b.bits);
	case OP_VSUB:
		return look_ahead_known(a.bits - b.bits);
	case OP_VEQ:
		return look_ahead_known(-(a.bits == b.bits));
	case OP_VGT:
		return look_ahead_known(-(to_signed(a.bits, size) > to_signed(b.bits, size)));
	case OP_VMINU:
		return look_ahead_known(min(a.bits, b.bits));
	case OP_VTEST:
		return look_ahead_known(-!!(a.bits & b.bits));
	case OP_VTESTN:
		return look_ahead_known(-!(a.bits & b.bits));
	case OP_VCMP:
		return look_ahead_known(-compare(insn->constant, to_signed(a.bits, size),
						 to_signed(b.bits, size)));
	case OP_VCMPU:
		return look_ahead_known(-compare(insn->constant, a.bits, b.bits));
	}
	return LOOK_AHEAD_UNKNOWN;
}

/* The element of the result that is @at bytes in */
static struct look_ahead_value compute(const struct instruction *insn, unsigned int at,
				       const struct x86_la_vector *a, const struct x86_la_vector *b)
{
	unsigned int size = insn->row->arg, lane = at & LANE, nr;

	switch (insn->row->op) {
	case OP_VBROADCAST:
		return element(a, 0, size);
	case OP_VUNPACK:
		nr = (at - lane) / size;
		return element(nr % 2 ? b : a, lane + nr / 2 * size, size);
	case OP_VSHUFFLE:
		nr = (at - lane) / size;
		return element(a, lane + (insn->constant >> 2 * nr & 3) * size, size);
	}
	return combine(insn, element(a, at, size), element(b, at, size));
}

static struct look_ahead_value signs_of_bytes(const struct x86_la_vector *v, unsigned int width)
{
	struct look_ahead_value signs = look_ahead_known(0);

	for (unsigned int at = 0; at < width; at++)
		look_ahead_insert(&signs, look_ahead_shift_down(element(v, at, 1), 7), at,
				  BIT_ULL(at));
	return signs;
}

/* A comparison gives a mask a bit for each byte, but clears those that were not chosen. */
static void put_in_mask(struct look_ahead *la, const struct instruction *insn,
			const struct x86_la_vector *v)
{
	struct look_ahead_value bits = signs_of_bytes(v, insn->width), by = masks(la)[insn->mask];

	if (insn->mask) {
		bits.known = (bits.known & (by.known | ~bits.bits)) | (by.known & ~by.bits);
		bits.bits &= by.bits;
	}
	masks(la)[insn->dst.nr] = bits;
}

void x86_la_vector(struct look_ahead *la, const struct instruction *insn)
{
	enum operation op = insn->row->op;
	struct x86_la_vector a, b, result = {};

	get(la, insn, insn->a, &a);
	get(la, insn, insn->b, &b);
	if ((op == OP_VXOR || op == OP_VEQ) && has_equal_sources(insn)) {
		clear(&a, 0);
		clear(&b, 0);
	}

	switch (op) {
	case OP_VZERO:
		/* vzeroall is the wide form of vzeroupper. */
		for (unsigned int nr = 0; nr < NR_VEX_VECTORS; nr++)
			clear(&vectors(la)[nr], insn->width > LANE ? 0 : LANE);
		return;
	case OP_VMOV:
		result = a;
		break;
	case OP_VMOVHIGH:
		result.word[0] = a.word[1];
		break;
	case OP_VSIGNS:
		result.word[0] = signs_of_bytes(&a, insn->width);
		break;
	default:
		for (unsigned int at = 0; at < insn->width; at += insn->row->arg)
			set_element(&result, at, insn->row->arg, compute(insn, at, &a, &b));
	}
	if (insn->dst.place == IN_MASK)
		put_in_mask(la, insn, &result);
	else if (insn->mask)
		put_masked(la, insn, &result);
	else
		put(la, insn, &result);
}
