/* SPDX-License-Identifier: GPL-2.0 */
/* Where in a function %r11 cannot have been changed yet. */
#ifndef SCANCHECK_FLOW_H
#define SCANCHECK_FLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline unsigned int insn_length(const uint8_t *insn)
{
	return insn[0] < 0x40 ? 2 : insn[0] < 0xc0 ? 4 : 6;
}

/* The 32-bit immediate operand */
static inline long insn_word(const uint8_t *insn)
{
	return (int32_t)((uint32_t)insn[2] << 24 | insn[3] << 16 | insn[4] << 8 | insn[5]);
}

static inline long insn_halfword(const uint8_t *insn)
{
	return (int16_t)(insn[2] << 8 | insn[3]);
}

bool never_falls_through(const uint8_t *insn);

/* How an instruction is reached from the function's entry. Each overrides those before it. */
enum reach { UNREACHED, R11_UNCHANGED, R11_MAY_HAVE_CHANGED };

/* Returns an enum reach for each byte of @code, to be freed. %r11 is saved in the FPR @copy. */
uint8_t *flow_follow_r11(const uint8_t *code, size_t size, int copy);

#endif
