/* SPDX-License-Identifier: GPL-2.0 */
/* What the common code needs to know about the arm64 interpreter */
#ifndef AHEADCHECK_ARCH_H
#define AHEADCHECK_ARCH_H

#include <asm/look_ahead.h>

#define arch_leg		arm64_look_ahead
#define INTERPRETER		arm64_look_ahead_arch

#define NR_REGS			ARM64_LA_NR_REGS
#define NR_GENERAL		32
#define FLAGS_REG		ARM64_LA_NZCV
#define ALWAYS_KNOWN_FLAGS	(~0xf0000000ULL)
/* The most bytes that one step of the interpreter passes: the three parts of a copy */
#define LONGEST_STEP		12
/* The CPU is usually emulated, and the ticks should still reach well into a program. */
#define TICK_MICROSECONDS	40000

/* The rest of what is followed, as words: the vector registers */
#define NR_WORDS		(2 * ARM64_LA_NR_VECTORS)

static inline struct look_ahead_value *leg_word(struct arch_leg *leg, unsigned int nr)
{
	return &leg->vector[nr / 2].word[nr % 2];
}

#endif
