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

#include "truth.h"

#define CFA_ABOVE_SP	160

static const int dwarf_fprs[16] = { 0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15 };

static bool same_place(struct place a, struct place b)
{
	return a.kind == b.kind && a.reg == b.reg && a.offset == b.offset;
}

bool truth_allows(const struct places *places, struct place place)
{
	for (int i = 0; i < PLACES; i++) {
		if (place.kind != NOWHERE && same_place(places->at[i], place))
			return true;
	}
	return false;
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

/* Returns false where there is no table, or one with expressions, as for signal frames. */
bool truth_at(Dwarf_CFI *cfi, const struct function *function, uint64_t pc,
	      struct recent *recent, struct truth *truth)
{
	static const int wanted[] = { 11, 14, 15 };
	Dwarf_Frame *frame;
	struct place cfa;
	Dwarf_Op *ops;
	size_t count;
	bool stored;

	if (dwarf_cfi_addrframe(cfi, pc, &frame))
		return false;
	if (dwarf_frame_cfa(frame, &ops, &count) || count != 1 || ops->atom != DW_OP_bregx) {
		free(frame);
		return false;
	}
	cfa = (struct place){ IN_GPR, ops->number, ops->number2 };
	if (!same_place(cfa, recent->cfa))
		recent->popped = false;
	recent->cfa = cfa;

	stored = register_place(frame, 15, cfa).kind == IN_MEMORY || cfa.offset > CFA_ABOVE_SP;

	memset(truth, 0, sizeof(*truth));
	for (int i = 0; i < 3; i++) {
		int gpr = wanted[i];
		struct place *at = truth->gpr[gpr].at, itself = { IN_GPR, gpr, 0 };

		at[0] = register_place(frame, gpr, cfa);
		if (gpr == 15) {
			at[1] = cfa;
			at[1].offset -= CFA_ABOVE_SP;
			/* The default rule says "unchanged" even when the CFA says otherwise. */
			if (at[0].kind == IN_GPR)
				at[0] = at[1];
			/* A frame pointer with no frame, as at -O0. */
			if (cfa.reg == 11 && cfa.offset == CFA_ABOVE_SP)
				at[2] = itself;
		} else if (recent->reloaded & 1U << gpr || (gpr == 11 && function->keeps_r11)) {
			at[1] = itself;
		}
		if (gpr != 15 && same_place(at[0], itself)) {
			at[2] = recent->copy[gpr];
			/* Tables leave out a register that is stored but never changed. */
			if (stored && gpr >= function->first_stored) {
				at[2] = (struct place){ IN_MEMORY, cfa.reg, cfa.offset };
				at[2].offset += function->stored_at - CFA_ABOVE_SP +
						8 * (gpr - function->first_stored);
			}
		} else if (same_place(at[0], itself)) {
			at[2] = recent->copy[gpr];
		}
		if (recent->popped) {
			truth->corrected |= cfa.reg != 15 || cfa.offset != CFA_ABOVE_SP;
			if (truth->corrected)
				truth->gpr[gpr] = (struct places){ { itself } };
		}
	}
	truth->outermost = truth->gpr[14].at[0].kind == NOWHERE;
	free(frame);
	return true;
}

static bool never_falls_through(const uint8_t *insn)
{
	return (insn[0] == 0x07 && insn[1] > 0xf0) || (insn[0] == 0x47 && insn[1] >= 0xf0) ||
	       ((insn[0] == 0xa7 || insn[0] == 0xc0) && insn[1] == 0xf4) ||
	       (insn[0] == 0xc6 && insn[1] == 0x00);
}

/* Take note of an instruction that has been passed on the way down a function. */
void truth_pass(struct recent *recent, const uint8_t *insn)
{
	int r1 = insn[1] >> 4, r3 = insn[1] & 15;

	if (never_falls_through(insn)) {
		memset(recent, 0, sizeof(*recent));
	} else if (insn[0] == 0xb3 && insn[1] == 0xc1) {			/* ldgr */
		recent->copy[insn[3] & 15] = (struct place){ IN_FPR, insn[3] >> 4, 0 };
	} else if (insn[0] == 0xb3 && insn[1] == 0xcd) {			/* lgdr */
		recent->reloaded |= 1U << (insn[3] >> 4);
	} else if (insn[0] == 0xa7 && insn[1] == 0xfb) {			/* aghi %r15 */
		long by = (int16_t)(insn[2] << 8 | insn[3]);

		if (recent->cfa.reg == 15 && by == recent->cfa.offset - CFA_ABOVE_SP)
			recent->popped = true;
	} else if (insn[0] == 0xe3 || insn[0] == 0xeb) {
		long disp = (int8_t)insn[4] * 4096 + ((insn[2] & 15) << 8 | insn[3]);
		int base = insn[2] >> 4, last = insn[0] == 0xeb ? r3 : r1;

		if (insn[0] == 0xeb && insn[5] == 0x04 && r3 == 15)
			recent->popped = true;
		for (int gpr = r1; gpr <= last && (base == 15 || base == 11); gpr++) {
			if (insn[5] == 0x04)					/* lg, lmg */
				recent->reloaded |= 1U << gpr;
			if (insn[5] == 0x24)					/* stg, stmg */
				recent->copy[gpr] =
					(struct place){ IN_MEMORY, base, disp + 8 * (gpr - r1) };
		}
	}
}

unsigned int truth_length(const uint8_t *insn)
{
	return insn[0] < 0x40 ? 2 : insn[0] < 0xc0 ? 4 : 6;
}

/* GCC puts the targets of exrl last. Elsewhere they count as code. */
static void note_template(struct function *function, uint64_t pc, const uint8_t *exrl)
{
	int32_t halfwords = (uint32_t)exrl[2] << 24 | exrl[3] << 16 | exrl[4] << 8 | exrl[5];
	uint64_t target = pc + 2L * halfwords, run = target;

	while (halfwords > 0 && run + 6 <= function->end && exrl[run - pc] >> 4 == 0xd)
		run += 6;
	if (run > target && run + 16 > function->end && target < function->templates)
		function->templates = target;
}

/* @code is the function's first instruction. */
void truth_survey(struct function *function, const uint8_t *code)
{
	bool returns = false, reloads_r11 = false;
	uint64_t pc = function->start;

	function->templates = function->end;
	function->first_stored = 16;
	while (pc < function->end && pc + truth_length(code) <= function->end) {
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
		}
		pc += truth_length(code);
		code += truth_length(code);
	}
	function->keeps_r11 = returns && !reloads_r11;
}
