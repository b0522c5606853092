// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "choice.h"
#include "random_code.h"

#define OP_SC	17

__u32 wild_word(void)
{
	__u32 word;

	do {
		word = choose_word();
	} while (word >> 26 == OP_SC);
	return word;
}

void tame_words(__u32 words[2])
{
	static const struct pattern patterns[] = {
		{ 0x40000000, 0x03ff00fd },	/* bc and bcl, forwards */
		{ 0x4000ff00, 0x03ff00fd },	/* backwards */
		{ 0x48000000, 0x000000fd },	/* b, bl */
		{ 0x4c000020, 0x03ff0001 },	/* bclr, bclrl */
		{ 0x35080000, 0x00e7ffff },	/* addic. */
		{ 0x2c280000, 0x0387ffff },	/* cmpdi */
		{ 0x38210000, 0x000000f0 },	/* addi r1,r1 */
		{ 0xe8010010, 0 },		/* ld r0,16(r1) */
		{ 0x7c0803a6, 0 },		/* mtlr r0 */
		{ 0x7c0802a6, 0 },		/* mflr r0 */
		{ 0x7d000828, 0 },		/* lwarx r8,0,r1 */
	};

	words[0] = fill(CHOOSE(patterns));
	words[1] = fill(CHOOSE(patterns));
}

void aim_context(ucontext_t *context, unsigned long ip, unsigned long sp, unsigned long link,
		 unsigned long (*value)(void))
{
	unsigned long *regs = context->uc_mcontext.gp_regs;
	static unsigned long thread;

	/* The handler may go on to _exit(), which reads the thread's block. */
	thread = thread ?: regs[PT_R13];
	asm volatile("mr 13,%0" : : "r" (thread));

	for (int i = 0; i < 32; i++)
		regs[i] = value();
	regs[PT_CTR] = value();
	regs[PT_LNK] = link;
	regs[PT_R1] = sp;
	regs[PT_NIP] = ip;
}
