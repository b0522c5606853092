// SPDX-License-Identifier: GPL-2.0
#include "truth.h"

/* The top byte of brk, whose own trap leaves the task where it is */
#define EXCEPTIONS	0xd4

static u32 word_at(const u8 *code)
{
	return code[0] | code[1] << 8 | code[2] << 16 | (u32)code[3] << 24;
}

static int conditional(u64 moved, u32 insn, unsigned int offset_bits)
{
	if (moved != 4)
		return PERF_BR_COND;
	return (insn >> 5) % BIT(offset_bits) == 1 ? MAYBE_TAKEN : NOT_TAKEN;
}

int truth_branch(const u8 *code, u64 from, u64 to)
{
	static const int by_register[4] = { PERF_BR_IND, PERF_BR_IND_CALL, PERF_BR_RET, NOT_TAKEN };
	u32 insn = word_at(code);

	switch (code[3]) {
	case 0x14 ... 0x17:
		return PERF_BR_UNCOND;
	case 0x94 ... 0x97:
		return PERF_BR_CALL;
	case 0x34 ... 0x35:
	case 0xb4 ... 0xb5:
	case 0x54:
		return conditional(to - from, insn, 19);
	case 0x36 ... 0x37:
	case 0xb6 ... 0xb7:
		return conditional(to - from, insn, 14);
	case 0x74 ... 0x75:
	case 0xf4 ... 0xf5:
		return conditional(to - from, insn, 9);
	case 0x55:
		return PERF_BR_RET;
	case 0xd6 ... 0xd7:
		return by_register[insn >> 21 & 3];
	}
	return NOT_TAKEN;
}

bool truth_is_unfinished(const u8 *code, u64 from, u64 to)
{
	u32 insn = word_at(code);
	unsigned int part = insn >> 22 & 3;

	/* A step over a system call is reported twice, so the next one has not begun. */
	if (to == from && code[3] != EXCEPTIONS && truth_branch(code, from, to) == NOT_TAKEN)
		return true;
	/* The parts of a copy or a set count as one instruction. */
	if ((code[3] != 0x19 && code[3] != 0x1d) || code[2] & 0x20 || (code[1] & 0x0c) != 0x04)
		return false;
	if (part == 3)
		part = insn >> 14 & 3;
	return to - (from - 4 * part) < 12;
}
