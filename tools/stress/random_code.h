/* SPDX-License-Identifier: GPL-2.0 */
/* Random instructions, and the registers to enter them with */
#ifndef STRESS_RANDOM_CODE_H
#define STRESS_RANDOM_CODE_H

#include <linux/types.h>
#include <ucontext.h>

#include "choice.h"

/* An instruction, and the bits in it that may be anything */
struct pattern {
	__u32 fixed, free;
};

static inline __u32 fill(struct pattern pattern)
{
	return pattern.fixed | (choose_word() & pattern.free);
}

/* Any four bytes, but no system call */
__u32 wild_word(void);

/* Branches, and what prologues and epilogues are made of, so that the code runs for a while */
void tame_words(__u32 words[2]);

/* Make a signal return to @ip and @sp, with value() in the other registers. */
void aim_context(ucontext_t *context, unsigned long ip, unsigned long sp, unsigned long link,
		 unsigned long (*value)(void));

#endif
