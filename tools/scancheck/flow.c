// SPDX-License-Identifier: GPL-2.0
/*
 * GCC saves %r11 in a floating-point register on entry, and leaves out the
 * reload on the ways that never change it. The table names only the copy.
 *
 * This follows every way from the entry. The scanner looks towards the exit, so
 * the two do not rest on the same reasoning.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "flow.h"

bool never_falls_through(const uint8_t *insn)
{
	return (insn[0] == 0x07 && insn[1] > 0xf0) || (insn[0] == 0x47 && insn[1] >= 0xf0) ||
	       ((insn[0] == 0xa7 || insn[0] == 0xc0) && insn[1] == 0xf4) ||
	       (insn[0] == 0xc6 && insn[1] == 0x00);
}

/* The distance in bytes to a relative branch's target, or 0 */
static long branch_distance(const uint8_t *insn)
{
	int low = insn[1] & 15;

	switch (insn[0]) {
	case 0xa7:					/* brc, brct, brctg */
		return low == 4 || low == 6 || low == 7 ? 2 * insn_halfword(insn) : 0;
	case 0x84: case 0x85:				/* brxh, brxle */
		return 2 * insn_halfword(insn);
	case 0xc0:					/* brcl */
		return low == 4 ? 2 * insn_word(insn) : 0;
	case 0xcc:					/* brcth */
		return low == 6 ? 2 * insn_word(insn) : 0;
	case 0xec:					/* brxhg, brxlg, compare and branch */
		return memchr("\x44\x45\x64\x65\x76\x77\x7c\x7d\x7e\x7f", insn[5], 10) ?
		       2 * insn_halfword(insn) : 0;
	}
	return 0;
}

/* Any branch through a register but a return. An exrl with no index is an expoline's. */
static bool may_go_anywhere(const uint8_t *insn)
{
	return (insn[0] == 0x07 && insn[1] >> 4 && (insn[1] & 15) && (insn[1] & 15) != 14) ||
	       (insn[0] == 0x47 && insn[1] >> 4) || (insn[0] == 0xe3 && insn[5] == 0x47) ||
	       (insn[0] == 0xc6 && insn[1] == 0x00);
}

/* Multiplications, divisions and a few others write the register after the one that they name. */
static bool may_write_pairs(const uint8_t *insn)
{
	switch (insn[0]) {
	case 0x0e: case 0x0f: case 0x1c: case 0x1d: case 0x5c: case 0x5d: case 0x8c ... 0x8f:
	case 0xa8: case 0xa9: case 0xb2: case 0xbb: case 0xc8:
		return true;
	case 0xb9:
		return memchr("\x0d\x1d\x83\x86\x87\x96\x97\xec", insn[1], 8);
	case 0xe3:
		return memchr("\x0d\x1d\x5c\x84\x86\x87\x8f\x96\x97", insn[5], 9);
	case 0xeb:
		return memchr("\x31\x3e\x8e\x8f", insn[5], 4);
	}
	return false;
}

static bool names_r11(const uint8_t *insn, int field)
{
	return field == 11 || (field == 10 && may_write_pairs(insn));
}

/* Errs towards true: any field that could name the register counts. */
static bool may_write_r11(const uint8_t *insn)
{
	int r1 = insn[1] >> 4, r3 = insn[1] & 15;

	if (insn[0] == 0xb3 && insn[1] == 0xc1)					/* ldgr */
		return false;
	if (insn[0] == 0xb3 && insn[1] == 0xcd)					/* lgdr */
		return insn[3] >> 4 == 11;
	switch (insn[0]) {
	case 0xb2: case 0xb3: case 0xb9:
		return names_r11(insn, insn[3] >> 4) ||
		       (may_write_pairs(insn) && names_r11(insn, insn[3] & 15));
	case 0xa5: case 0xa7: case 0xc0: case 0xc2: case 0xc4: case 0xcc:
		return r1 == 11 && !(branch_distance(insn) && r3 == 4);
	case 0xeb:
		if (insn[5] != 0x04 && insn[5] != 0x96 && insn[5] != 0x98)
			break;
		/* fall through */
	case 0x98: case 0xef:							/* load multiple */
		return ((11 - r1) & 15) <= ((r3 - r1) & 15);
	}
	/* The second field is an index, a mask or a source, but for the moves of pairs. */
	if (insn[0] == 0x07 || insn[0] == 0x47 || insn[0] >= 0xf0 || insn[0] >> 4 == 0xd ||
	    insn[0] == 0xe5 || insn[0] == 0xed || (insn[0] >= 0x91 && insn[0] <= 0x97))
		return false;
	return names_r11(insn, r1) || (may_write_pairs(insn) && names_r11(insn, r3));
}

static bool raise_to(uint8_t *reach, size_t size, size_t at, enum reach how)
{
	if (at >= size || reach[at] >= how)
		return false;
	reach[at] = how;
	return true;
}

static bool raise_everywhere(uint8_t *reach, const uint8_t *code, size_t size, enum reach how)
{
	bool raised = false, past_entry = false;

	for (size_t at = 0; at + 6 <= size; at += insn_length(code + at)) {
		if (past_entry)
			raised |= raise_to(reach, size, at, how);
		/* No label stands before the copy of %r11. */
		past_entry |= never_falls_through(code + at) || branch_distance(code + at);
	}
	return raised;
}

/* One pass down the function. Returns true if another is needed. */
static bool spread(uint8_t *reach, const uint8_t *code, size_t size, int copy)
{
	bool again = false;

	for (size_t at = 0; at < size && at + insn_length(code + at) <= size; at += 2) {
		const uint8_t *insn = code + at;
		enum reach after = reach[at];

		if (after == UNREACHED)
			continue;
		if (insn[0] == 0xb3 && insn[1] == 0xcd && insn[3] == (11 << 4 | copy))	/* lgdr */
			after = R11_UNCHANGED;
		else if (may_write_r11(insn))
			after = R11_MAY_HAVE_CHANGED;
		if (may_go_anywhere(insn))
			again |= raise_everywhere(reach, code, size, after);
		if (!never_falls_through(insn))
			raise_to(reach, size, at + insn_length(insn), after);
		if (branch_distance(insn))
			again |= raise_to(reach, size, at + branch_distance(insn), after);
	}
	return again;
}

uint8_t *flow_follow_r11(const uint8_t *code, size_t size, int copy)
{
	uint8_t *reach = calloc(size, 1);

	if (!reach)
		err(2, "cannot follow a function of %zu bytes", size);
	reach[0] = R11_UNCHANGED;
	while (spread(reach, code, size, copy))
		;
	return reach;
}
