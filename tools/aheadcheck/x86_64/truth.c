// SPDX-License-Identifier: GPL-2.0
#include "truth.h"

static const u8 *skip_prefixes(const u8 *code)
{
	static const char prefixes[] = "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3";

	for (int i = 0; i < 14 && *code && (*code >> 4 == 4 || strchr(prefixes, *code)); i++)
		code++;
	return code;
}

static int conditional(u64 moved, unsigned int length, const u8 *offset, unsigned int size)
{
	if (moved != length)
		return PERF_BR_COND;
	return memcmp(offset, "\0\0\0", size) ? NOT_TAKEN : MAYBE_TAKEN;
}

int truth_branch(const u8 *code, u64 from, u64 to)
{
	const u8 *op = skip_prefixes(code);
	unsigned int digit = op[1] >> 3 & 7;

	switch (*op) {
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
		return conditional(to - from, op + 2 - code, op + 1, 1);
	case 0x0f:
		if (op[1] >> 4 == 8)
			return conditional(to - from, op + 6 - code, op + 2, 4);
		break;
	case 0xc2 ... 0xc3:
		return PERF_BR_RET;
	case 0xe8:
		return PERF_BR_CALL;
	case 0xe9:
	case 0xeb:
		return PERF_BR_UNCOND;
	case 0xff:
		return digit == 2 ? PERF_BR_IND_CALL : digit == 4 ? PERF_BR_IND : NOT_TAKEN;
	}
	return NOT_TAKEN;
}

/* A string instruction traps after each of its repeats. */
bool truth_is_unfinished(const u8 *code, u64 from, u64 to)
{
	u8 op = *skip_prefixes(code);

	return to == from && ((op >= 0xa4 && op <= 0xa7) || (op >= 0xaa && op <= 0xaf));
}
