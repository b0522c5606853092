// SPDX-License-Identifier: GPL-2.0
/*
 * Unwind rules alone cannot give a function's state: they do not say what is stale, and LLVM's
 * leave epilogues out. So follow the function from its entry, which the kernel cannot do. The
 * rules give the function's bounds and the state of code that only a table leads to, and an
 * instruction at which they contradict the result is not judged.
 */
#include <stdlib.h>

#include "cfi.h"
#include "truth.h"

#define SP		1
#define MAX_RUN		256
#define RT_FIELD	(31 << 21)
#define MFLR		0x7c0802a6
#define MTLR		0x7c0803a6
#define ALLOCA_SIZE	512

struct flow {
	struct image *image;
	u64 start, count;
	struct state *states;
	u64 *queue, *after_calls;
	size_t queued, nr_after_calls;
	struct state at_jump, at_call;
	bool goes_elsewhere;	/* like longjmp() or a throw, and so has no one caller */
};

static u32 word_at(const struct image *image, u64 addr)
{
	const struct code *code = image_code(image, addr);

	return code ? load(code_at(code, addr, 4), 4, false) : 0;
}

static bool has_frame(const struct state *state)
{
	return state->regs[SP].n;
}

static struct value plus(struct value v, int n)
{
	if (v.kind != VALUE_STACK && v.kind != VALUE_NUMBER)
		return (struct value){};
	v.n += n;
	return v;
}

static bool is_stack(struct value v, int n)
{
	return v.kind == VALUE_STACK && v.n == n;
}

static struct value loaded(const struct state *state, struct value addr)
{
	if (is_stack(addr, 16) && state->saved)
		return (struct value){ VALUE_RETURN, 0 };
	if (has_frame(state) && is_stack(addr, state->regs[SP].n))
		return (struct value){ VALUE_STACK, 0 };
	return (struct value){};
}

static void apply_extended(struct state *state, u32 w)
{
	struct value *regs = state->regs, *t = &regs[w >> 21 & 31], *a = &regs[w >> 16 & 31];
	struct value *b = &regs[w >> 11 & 31];
	unsigned int spr = w >> 11 & 1023;

	switch (w >> 1 & 1023) {
	case 181:	/* stdux */
		*a = plus(*a, b->kind == VALUE_NUMBER ? b->n : -ALLOCA_SIZE);
		break;
	case 266:	/* add */
		*t = b->kind == VALUE_NUMBER && a == &regs[SP] ? plus(*a, b->n) : (struct value){};
		break;
	case 339:	/* mfspr */
		*t = spr == 256 ? regs[REG_LINK] : (struct value){};
		break;
	case 444:	/* or */
		*a = t == b ? *t : (struct value){};
		break;
	case 316:	/* xor */
		*a = (struct value){};
		break;
	case 467:	/* mtspr */
		if (spr == 256)
			regs[REG_LINK] = *t;
		if (spr == 288)		/* which register does not matter, unless it is r12 */
			regs[TRUTH_CTR] = t == &regs[12] ? *t : (struct value){ VALUE_NUMBER, 4 };
		break;
	case 40:	/* subf */
	case 8:		/* subfc */
	case 104:	/* neg */
	case 21:	/* ldx */
		*t = (struct value){};
		break;
	}
}

/* A register that some other instruction overwrites may keep its value, which nothing will use. */
static void apply(struct state *state, u32 w)
{
	struct value *regs = state->regs, *t = &regs[w >> 21 & 31], *a = &regs[w >> 16 & 31];
	struct value base = a == regs ? (struct value){ VALUE_NUMBER, 0 } : *a;
	struct value addr = plus(base, sign_extend(w & ~3, 16));

	switch (w >> 26) {
	case 8:		/* subfic */
		*t = (struct value){};
		break;
	case 14:	/* addi */
		*t = plus(base, sign_extend(w, 16));
		break;
	case 15:	/* addis */
		*t = plus(base, sign_extend(w, 16) * 65536);
		break;
	case 24:	/* ori */
		*a = t->kind == VALUE_NUMBER || !(w & 0xffff) ?
		     (struct value){ t->kind, t->n | (w & 0xffff) } : (struct value){};
		break;
	case 21:	/* rlwinm */
	case 30:	/* rldicl and its like */
		*a = (struct value){};
		break;
	case 31:
		apply_extended(state, w);
		break;
	case 58:	/* ld */
		*t = loaded(state, addr);
		break;
	case 62:	/* std, stdu */
		if (is_stack(addr, 16))
			state->saved = t->kind == VALUE_RETURN;
		if (w & 1)
			*a = addr;
		break;
	}
}

static void reach(struct flow *flow, u64 addr, const struct state *state)
{
	u64 i = (addr - flow->start) / 4;

	flow->goes_elsewhere |= state->regs[SP].kind != VALUE_STACK;
	if (i >= flow->count || flow->states[i].reached || flow->goes_elsewhere)
		return;
	flow->states[i] = *state;
	flow->queue[flow->queued++] = addr;
}

/*
 * A call may never return if other code leads to what follows its padding, or if it runs on into
 * code that needs the return address to be in the link register still.
 */
static bool runs_into_other_code(const struct flow *flow, u64 addr)
{
	bool padding = true;
	struct insn insn;

	for (int i = 0; i < MAX_RUN; i++) {
		u64 index = ((addr += 4) - flow->start) / 4;
		u32 w = word_at(flow->image, addr) & ~RT_FIELD;

		if (index >= flow->count || !word_at(flow->image, addr) || w == MFLR ||
		    !image_decode(flow->image, addr, &insn))
			return true;
		if (flow->states[index].reached)
			return padding || !flow->states[index].saved;
		padding &= insn.kind == INSN_FILLER;
		if (insn.kind == INSN_JUMP && insn.always && !insn.indirect)
			addr = insn.target - 4;
		else if (w == MTLR || insn.always || insn.kind == INSN_CALL)
			break;
	}
	return false;
}

static void return_from_call(struct flow *flow, u64 addr)
{
	struct state state = flow->states[(addr - flow->start) / 4];

	/* A direct call with no frame is to _savegpr0_N or its like. */
	if (!has_frame(&state) && word_at(flow->image, addr) >> 26 == 18) {
		u64 at = addr + sign_extend(word_at(flow->image, addr) & ~3, 26);

		for (; word_at(flow->image, at) >> 26 >= 54; at += 4)
			apply(&state, word_at(flow->image, at));
	} else {
		for (int i = 3; i <= 12; i++)
			state.regs[i] = (struct value){};
		state.regs[0] = (struct value){};
	}
	state.regs[REG_LINK] = (struct value){ VALUE_CODE, addr + 4 };
	if (has_frame(&state) && state.saved)
		flow->at_call = state;
	if (!has_frame(&state) || !runs_into_other_code(flow, addr))
		reach(flow, addr + 4, &state);
}

static bool is_offset(u32 w)
{
	return w && w + (1 << 20) < (2 << 20);
}

static void follow(struct flow *flow, u64 addr)
{
	struct state state = flow->states[(addr - flow->start) / 4];
	u32 w = word_at(flow->image, addr);
	struct insn insn;

	if (!image_decode(flow->image, addr, &insn) || insn.kind == INSN_STOP) {
		flow->states[(addr - flow->start) / 4].regs[SP].kind = VALUE_OTHER;
		return;
	}
	if (insn.kind == INSN_CALL && !insn.odd_link) {
		flow->after_calls[flow->nr_after_calls++] = addr;
		return;
	}
	if (insn.odd_link || (insn.kind == INSN_SYSCALL && (w & 1)))
		state.regs[REG_LINK] = (struct value){ VALUE_CODE, addr + 4 };
	if (insn.kind == INSN_JUMP && !insn.indirect)
		reach(flow, insn.target, &state);
	if (insn.kind == INSN_JUMP && insn.indirect) {
		if (state.regs[TRUTH_CTR].kind == VALUE_NUMBER)
			flow->at_jump = state;
		for (u64 at = addr + 4; is_offset(word_at(flow->image, at)); at += 4)
			reach(flow, addr + 4 + sign_extend(word_at(flow->image, at), 32), &state);
	}
	apply(&state, w);
	flow->goes_elsewhere |= flow->states[(addr - flow->start) / 4].saved && !state.saved;
	if (!insn.always || insn.odd_link)
		reach(flow, addr + insn.len, &state);
}

/* A call may never return, so what follows one comes last. */
static void spread(struct flow *flow)
{
	while (flow->queued || flow->nr_after_calls) {
		if (flow->queued)
			follow(flow, flow->queue[--flow->queued]);
		else
			return_from_call(flow, flow->after_calls[--flow->nr_after_calls]);
	}
}

static bool fits_rules(const struct state *state, const struct frame_rules *rules)
{
	return state->reached && is_stack(state->regs[rules->cfa_reg], -rules->cfa_offset);
}

/* The targets of computed jumps, and landing pads */
static void seed_unreached(struct flow *flow)
{
	for (u64 i = 0; i < flow->count; i++) {
		u64 addr = flow->start + 4 * i;
		u32 w = word_at(flow->image, addr);
		const struct frame_rules *rules;
		const struct state *seed;
		struct insn insn;

		if (!w)
			return;
		if (flow->states[i].reached)
			continue;
		rules = cfi_rules(flow->image, addr);
		if (!rules || is_offset(w) || !image_decode(flow->image, addr, &insn) ||
		    insn.kind == INSN_FILLER || word_at(flow->image, addr - 4) >> 26 == 1)
			continue;
		seed = &flow->at_jump;
		if (!fits_rules(seed, rules) ||
		    (!seed->saved && rules->regs[REG_LINK].kind == RULE_SAVED))
			seed = &flow->at_call;
		if (fits_rules(seed, rules) &&
		    !(seed->saved && runs_into_other_code(flow, addr - 4)))
			reach(flow, addr, seed);
		spread(flow);
	}
}

static void drop_contradicted(struct flow *flow)
{
	for (u64 i = 0; i < flow->count; i++) {
		const struct frame_rules *rules = cfi_rules(flow->image, flow->start + 4 * i);
		struct state *state = &flow->states[i];

		if (!rules || flow->goes_elsewhere || state->regs[SP].kind != VALUE_STACK ||
		    (has_frame(state) && rules->cfa_reg == SP && !fits_rules(state, rules)))
			state->reached = false;
	}
}

struct state *truth_of(struct image *image, const struct function *function)
{
	const struct frame_rules *rules = cfi_rules(image, function->start);
	u64 count = (function->end - function->start) / 4;
	struct flow flow = {
		.image = image,
		.start = function->start,
		.count = count,
		.states = zalloc(count * sizeof(struct state)),
		.queue = zalloc(count * sizeof(u64)),
		.after_calls = zalloc(count * sizeof(u64)),
	};
	struct state entry = {
		.reached = true,
		.regs[SP] = { VALUE_STACK, 0 },
		.regs[REG_LINK] = { VALUE_RETURN, 0 },
	};

	if (rules && !cfi_has_frame(image->arch, rules) &&
	    rules->regs[REG_LINK].kind == RULE_SAME) {
		reach(&flow, function->start, &entry);
		spread(&flow);
		seed_unreached(&flow);
		drop_contradicted(&flow);
	}
	free(flow.queue);
	free(flow.after_calls);
	return flow.states;
}
