// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "choice.h"
#include "random_code.h"

#define SVC		0x0a
#define PSW_64_BIT	0x0000000180000000UL

__u32 wild_word(void)
{
	__u32 word;

	do {
		word = choose_word();
	} while (word >> 24 == SVC || (word >> 8 & 0xff) == SVC);
	return word;
}

void tame_words(__u32 words[2])
{
	static const struct pattern patterns[] = {
		{ 0xa7040000, 0x00f0007c },	/* brc, forwards */
		{ 0xa704ff80, 0x00f0007c },	/* brc, backwards */
		{ 0xa707ff80, 0x0070007c },	/* brctg */
		{ 0xa7e50000, 0x0000007c },	/* bras %r14 */
		{ 0x070e0707, 0x00f00000 },	/* bcr to %r14; nopr */
		{ 0xa70b0000, 0x007000f5 },	/* aghi */
		{ 0xa7010000, 0x0070f5f5 },	/* tmll */
		{ 0xa7fb0000, 0x000000f8 },	/* aghi %r15 */
		{ 0xb3cd00e0, 0x0000000f },	/* lgdr %r14 */
	};

	if (one_in(8)) {
		/* lmg or stmg up to %r15, on the stack; nopr */
		words[0] = fill((struct pattern){ 0xeb8ff000, 0x007001f8 });
		words[1] = fill((struct pattern){ 0x00040707, 0x00200000 });
		return;
	}
	words[0] = fill(CHOOSE(patterns));
	words[1] = fill(CHOOSE(patterns));
}

void aim_context(ucontext_t *context, unsigned long ip, unsigned long sp, unsigned long link,
		 unsigned long (*value)(void))
{
	mcontext_t *regs = &context->uc_mcontext;

	for (int i = 0; i < 14; i++)
		regs->gregs[i] = value();
	regs->gregs[14] = link;
	regs->gregs[15] = sp;
	regs->psw.addr = ip;
	regs->psw.mask |= PSW_64_BIT;
}
