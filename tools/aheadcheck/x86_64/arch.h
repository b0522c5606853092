/* SPDX-License-Identifier: GPL-2.0 */
/* What the common code needs to know about the x86-64 interpreter */
#ifndef AHEADCHECK_ARCH_H
#define AHEADCHECK_ARCH_H

#include <asm/look_ahead.h>

#define arch_leg		x86_look_ahead
#define INTERPRETER		x86_look_ahead_arch

#define NR_REGS			X86_LA_NR_REGS
#define NR_GENERAL		16
#define FLAGS_REG		X86_LA_FLAGS
/* The direction flag */
#define ALWAYS_KNOWN_FLAGS	0x400
/* The most bytes that one step of the interpreter passes */
#define LONGEST_STEP		15
/* The kernel rounds this up to its own tick. */
#define TICK_MICROSECONDS	1000

/* The rest of what is followed, as words: the vector registers, and then the masks */
#define NR_VECTOR_WORDS		(4 * X86_LA_NR_VECTORS)
#define NR_WORDS		(NR_VECTOR_WORDS + X86_LA_NR_MASKS)

static inline struct look_ahead_value *leg_word(struct arch_leg *leg, unsigned int nr)
{
	if (nr >= NR_VECTOR_WORDS)
		return &leg->mask[nr - NR_VECTOR_WORDS];
	return &leg->vector[nr / 4].word[nr % 4];
}

#endif
