// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "choice.h"
#include "random_code.h"

#define SVC		0xd4000001
#define SVC_MASK	0xffe0001f
#define LINK		30

__u32 wild_word(void)
{
	__u32 word;

	do {
		word = choose_word();
	} while ((word & SVC_MASK) == SVC);
	return word;
}

void tame_words(__u32 words[2])
{
	static const struct pattern patterns[] = {
		{ 0x54000000, 0x000007ef },	/* b.cond, forwards */
		{ 0x54fff800, 0x000007ef },	/* backwards */
		{ 0x14000000, 0x8000003f },	/* b, bl */
		{ 0x34000000, 0x810007e7 },	/* cbz, cbnz */
		{ 0x36000000, 0x81f807e7 },	/* tbz, tbnz */
		{ 0xd65f03c0, 0 },		/* ret */
		{ 0x11000000, 0xe03ffce7 },	/* add or subtract a constant */
		{ 0x0b000000, 0xe0477ce7 },	/* or a shifted register */
		{ 0x0a000000, 0xe0e77ce7 },	/* logical operations */
		{ 0x1a800000, 0xc007f4e7 },	/* csel and its kin */
		{ 0x3a400000, 0xc007f8ef },	/* ccmp, ccmn */
		{ 0xd3400000, 0x003ffce7 },	/* ubfm */
		{ 0x1b000000, 0x80079ce7 },	/* madd, msub */
		{ 0x390003e0, 0xc0403c07 },	/* ldr or str, on the stack */
		{ 0xa9007bfd, 0x00470000 },	/* ldp or stp of x29 and x30 */
		{ 0xc85f7fe0, 0x00000007 },	/* ldxr */
		{ 0xc8087fe0, 0x00000007 },	/* stxr */
		{ 0x1e602000, 0x000700e0 },	/* fcmp */
		{ 0xd503233f, 0 },		/* paciasp */
	};

	words[0] = fill(CHOOSE(patterns));
	words[1] = fill(CHOOSE(patterns));
}

void aim_context(ucontext_t *context, unsigned long ip, unsigned long sp, unsigned long link,
		 unsigned long (*value)(void))
{
	mcontext_t *regs = &context->uc_mcontext;

	for (int i = 0; i < LINK; i++)
		regs->regs[i] = value();
	regs->regs[LINK] = link;
	regs->sp = sp;
	regs->pc = ip;
}
