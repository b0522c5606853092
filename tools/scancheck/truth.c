// SPDX-License-Identifier: GPL-2.0
/*
 * Where .eh_frame says a function's caller's registers are.
 *
 * This is the oracle, so it uses nothing of the scanner's. It needs to know a
 * few instructions all the same: GCC notes a save or a reload some instructions
 * after it happens, and clang does not describe epilogues at all.
 */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "flow.h"
#include "truth.h"

#define CFA_ABOVE_SP	160

static const int dwarf_fprs[16] = { 0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15 };

static bool same_place(struct place a, struct place b)
{
	return a.kind == b.kind && a.reg == b.reg && a.offset == b.offset;
}

static bool is_among(const struct places *places, struct place place)
{
	for (int i = 0; i < PLACES; i++) {
		if (place.kind != NOWHERE && same_place(places->at[i], place))
			return true;
	}
	return false;
}

bool truth_is_amended(const struct truth *truth)
{
	static const int gprs[] = { 11, 14, 15 };

	for (int i = 0; i < 3; i++) {
		for (int at = 0; at < PLACES; at++) {
			if (!same_place(truth->table[gprs[i]].at[at], truth->gpr[gprs[i]].at[at]))
				return true;
		}
	}
	return truth->twins.other;
}

static bool truth_allows(const struct truth *truth, int gpr, struct place place)
{
	struct twins twins = truth->twins;
	struct place twin = place;

	if (place.kind != IN_FPR && (place.reg == twins.one || place.reg == twins.other))
		twin.reg = twins.one + twins.other - place.reg;
	return is_among(&truth->gpr[gpr], place) || is_among(&truth->gpr[gpr], twin);
}

static struct place itself(int gpr)
{
	return (struct place){ IN_GPR, gpr, 0 };
}

/* NOWHERE also stands for a rule that is not understood, which this tells apart. */
static bool is_undefined(Dwarf_Frame *frame, int gpr)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	return !dwarf_frame_register(frame, gpr, room, &ops, &count) && !count && ops;
}

static struct place register_place(Dwarf_Frame *frame, int gpr, struct place cfa)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, gpr, room, &ops, &count))
		return (struct place){ NOWHERE, 0, 0 };
	if (!count)
		return (struct place){ ops ? NOWHERE : IN_GPR, gpr, 0 };
	if (ops[0].atom == DW_OP_regx && ops[0].number < 16)
		return (struct place){ IN_GPR, ops[0].number, 0 };
	if (ops[0].atom == DW_OP_regx && ops[0].number < 32)
		return (struct place){ IN_FPR, dwarf_fprs[ops[0].number - 16], 0 };
	if (ops[0].atom != DW_OP_call_frame_cfa)
		return (struct place){ NOWHERE, 0, 0 };
	if (count > 1 && ops[1].atom == DW_OP_plus_uconst)
		cfa.offset += ops[1].number;
	cfa.kind = ops[count - 1].atom == DW_OP_stack_value ? IN_GPR : IN_MEMORY;
	return cfa;
}

static struct places read_places(Dwarf_Frame *frame, int gpr, struct place cfa)
{
	struct places places = { { register_place(frame, gpr, cfa) } };

	if (gpr == 15) {
		places.at[1] = cfa;
		places.at[1].offset -= CFA_ABOVE_SP;
		/* The default rule says "unchanged" even when the CFA says otherwise. */
		if (places.at[0].kind == IN_GPR)
			places.at[0] = places.at[1];
	}
	return places;
}

static bool r11_is_unchanged(const struct function *function, uint64_t pc)
{
	return function->keeps_r11 ||
	       (function->reach && function->reach[pc - function->start] == R11_UNCHANGED);
}

/* The places that the table gives, and the others that the code shows */
static struct places amended_places(Dwarf_Frame *frame, int gpr, const struct function *function,
				    uint64_t pc, const struct recent *recent)
{
	struct place cfa = recent->cfa;
	struct places places;

	if (recent->popped && (cfa.reg != 15 || cfa.offset != CFA_ABOVE_SP))
		return (struct places){ { itself(gpr) } };

	cfa.offset -= recent->cfa_reg_raised;
	/* No stack pointer is above its caller's, but newer GNU linkers say so of the PLT. */
	if (cfa.reg == 15 && cfa.offset < CFA_ABOVE_SP && !recent->cfa_reg_raised)
		cfa.offset = CFA_ABOVE_SP;
	places = read_places(frame, gpr, cfa);
	if (gpr == 15) {
		/* A frame pointer with no frame, as at -O0 */
		if (cfa.reg == 11 && cfa.offset == CFA_ABOVE_SP)
			places.at[2] = itself(gpr);
		else if (same_place(places.at[0], itself(gpr)))
			places.at[2] = recent->copy[gpr];
	} else if (!same_place(places.at[0], itself(gpr))) {
		if (recent->reloaded & 1U << gpr || (gpr == 11 && r11_is_unchanged(function, pc)))
			places.at[1] = itself(gpr);
	} else {
		places.at[1] = recent->copy[gpr];
		/* Tables leave out a register that is stored but never changed. */
		if (gpr >= function->first_stored &&
		    (cfa.offset > CFA_ABOVE_SP ||
		     register_place(frame, 15, cfa).kind == IN_MEMORY)) {
			places.at[2] = (struct place){ IN_MEMORY, cfa.reg, cfa.offset };
			places.at[2].offset += function->stored_at - CFA_ABOVE_SP +
					       8 * (gpr - function->first_stored);
		}
	}
	return places;
}

static bool read_truth(Dwarf_Frame *frame, const struct function *function, uint64_t pc,
		       struct recent *recent, struct truth *truth)
{
	static const int wanted[] = { 11, 14, 15 };
	struct place cfa;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(frame, &ops, &count) || count != 1 || ops->atom != DW_OP_bregx)
		return false;
	cfa = (struct place){ IN_GPR, ops->number, ops->number2 };
	/* The table then does not say what %r15 is, as in libffi, where it never changes. */
	if (cfa.reg >= 6 && cfa.reg < 14 && cfa.reg != 11)
		return false;
	/* The table has kept up. */
	if (!same_place(cfa, recent->cfa)) {
		recent->popped = false;
		recent->cfa_reg_raised = 0;
	}
	recent->cfa = cfa;

	for (int i = 0; i < 3; i++) {
		truth->table[wanted[i]] = read_places(frame, wanted[i], cfa);
		truth->gpr[wanted[i]] = amended_places(frame, wanted[i], function, pc, recent);
	}
	truth->twins = recent->twins;
	truth->outermost = is_undefined(frame, 14);
	return truth->outermost || truth->table[14].at[0].kind != NOWHERE;
}

/* Returns false where there is no table, or one with expressions, as for signal frames. */
bool truth_at(Dwarf_CFI *cfi, const struct function *function, uint64_t pc,
	      struct recent *recent, struct truth *truth)
{
	Dwarf_Frame *frame;
	bool known;

	if (dwarf_cfi_addrframe(cfi, pc, &frame))
		return false;
	known = read_truth(frame, function, pc, recent, truth);
	free(frame);
	return known;
}

static bool is_followed(int gpr)
{
	return gpr == 11 || gpr >= 14;
}

/* Only a load from where the caller's value is brings it back. */
static void note_load(struct recent *recent, const struct truth *truth, int gpr, struct place from)
{
	if (!is_followed(gpr))
		return;
	recent->reloaded &= ~(1U << gpr);
	if (!truth_allows(truth, gpr, from))
		return;
	recent->reloaded |= 1U << gpr;
	recent->copy[gpr] = from;
	recent->popped |= gpr == 15 && from.kind == IN_MEMORY;
}

/* Only a register that still has the caller's value leaves a copy of it. */
static void note_store(struct recent *recent, const struct truth *truth, int gpr, struct place to)
{
	if (is_followed(gpr) && truth_allows(truth, gpr, itself(gpr)))
		recent->copy[gpr] = to;
}

/* lg, lmg, stg or stmg */
static void note_transfer(struct recent *recent, const struct truth *truth, const uint8_t *insn)
{
	long displacement = (int8_t)insn[4] * 4096 + ((insn[2] & 15) << 8 | insn[3]);
	struct place slot = { IN_MEMORY, insn[2] >> 4, displacement };
	int first = insn[1] >> 4, more = 0;

	if (insn[0] == 0xeb)
		more = (insn[1] - first) & 15;
	else if (insn[1] & 15)					/* an index register */
		slot.kind = NOWHERE;
	for (int i = 0; i <= more; i++, slot.offset += 8)
		(insn[5] == 0x04 ? note_load : note_store)(recent, truth, (first + i) & 15, slot);
}

/* Take note of an instruction that has been passed on the way down. @truth held before it. */
void truth_pass(struct recent *recent, const struct truth *truth, const uint8_t *insn)
{
	recent->cfa_reg_raised = 0;
	recent->twins = (struct twins){};

	if (never_falls_through(insn)) {
		memset(recent, 0, sizeof(*recent));
	} else if (insn[0] == 0xb3 && insn[1] == 0xc1) {			/* ldgr */
		note_store(recent, truth, insn[3] & 15, (struct place){ IN_FPR, insn[3] >> 4, 0 });
	} else if (insn[0] == 0xb3 && insn[1] == 0xcd) {			/* lgdr */
		note_load(recent, truth, insn[3] >> 4, (struct place){ IN_FPR, insn[3] & 15, 0 });
	} else if (insn[0] == 0xb9 && insn[1] == 0x04 && (insn[3] & 15) == 15) {	/* lgr */
		recent->twins = (struct twins){ insn[3] >> 4, 15 };
	} else if (insn[0] == 0xa7 && insn[1] == 0xfb) {			/* aghi %r15 */
		if (recent->cfa.reg == 15 &&
		    insn_halfword(insn) == recent->cfa.offset - CFA_ABOVE_SP)
			recent->popped = true;
	} else if (insn[0] == 0xc2 && insn[1] == (recent->cfa.reg << 4 | 8)) {	/* agfi */
		if (insn_word(insn) > 0)
			recent->cfa_reg_raised = insn_word(insn);
	} else if ((insn[0] == 0xe3 || insn[0] == 0xeb) && (insn[5] == 0x04 || insn[5] == 0x24)) {
		note_transfer(recent, truth, insn);
	}
}

/* The next function may have no table. Then only padding or its "stmg %r6,%r15" shows. */
static bool is_between_functions(const uint8_t *code)
{
	return !memcmp(code, "\x07\x07", 2) || !memcmp(code, "\xeb\x6f\xf0\x30\x00\x24", 6);
}

/* GCC puts the targets of exrl last. Elsewhere they count as code. */
static void note_template(struct function *function, uint64_t pc, const uint8_t *exrl)
{
	long halfwords = insn_word(exrl);
	uint64_t target = pc + 2 * halfwords, run = target;

	while (halfwords > 0 && run + 6 <= function->end && exrl[run - pc] >> 4 == 0xd)
		run += 6;
	if (run > target && target < function->templates &&
	    (run + 16 > function->end || is_between_functions(exrl + (run - pc))))
		function->templates = target;
}

void truth_survey(struct function *function)
{
	bool returns = false, reloads_r11 = false;
	int copy = -1;
	const uint8_t *code = function->code;
	uint64_t pc = function->start;

	function->templates = function->end;
	function->first_stored = 16;
	while (pc < function->end && pc + insn_length(code) <= function->end) {
		if (code[0] == 0xc6 && !(code[1] & 15)) {			/* exrl */
			note_template(function, pc, code);
		} else if (code[0] == 0xeb && code[5] == 0x04) {		/* lmg */
			returns |= (code[1] & 15) == 15;
			reloads_r11 |= code[1] >> 4 <= 11 && (code[1] & 15) >= 11;
		} else if (code[0] == 0xeb && code[5] == 0x24 && (code[1] & 15) == 15 &&
			   code[2] == 0xf0 && function->first_stored == 16) {	/* stmg */
			function->first_stored = code[1] >> 4;
			function->stored_at = code[3];
		} else if (code[0] == 0xe3 && code[5] == 0x04) {		/* lg */
			reloads_r11 |= code[1] >> 4 == 11;
		} else if (code[0] == 0xb3 && code[1] == 0xc1) {		/* ldgr */
			copy = copy < 0 && (code[3] & 15) == 11 ? code[3] >> 4 : copy;
		}
		pc += insn_length(code);
		code += insn_length(code);
	}
	function->keeps_r11 = returns && !reloads_r11 && copy < 0;
	if (copy >= 0)
		function->reach = flow_follow_r11(function->code, function->end - function->start,
						  copy);
}
