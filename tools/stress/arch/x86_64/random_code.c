// SPDX-License-Identifier: GPL-2.0
#include <signal.h>

#include "choice.h"
#include "lib/arch.h"
#include "random_code.h"

/*
 * A jump may land on any byte, so none may be the second of SYSCALL or SYSENTER, or an INT.
 * Nor may it be a MOV to a segment register, since QEMU 10.0 lets that load CS.
 */
static bool is_unsafe(__u32 word)
{
	for (; word; word >>= 8) {
		__u8 byte = word;

		if (byte == 0x05 || byte == 0x34 || byte == 0xcd || byte == 0x8e)
			return true;
	}
	return false;
}

static __u32 fill_safely(struct pattern pattern)
{
	__u32 word;

	do {
		word = fill(pattern);
	} while (is_unsafe(word));
	return word;
}

__u32 wild_word(void)
{
	return fill_safely((struct pattern){ 0, ~0U });
}

/* Each word is whole instructions, filled up with NOPs. Its first byte is the lowest. */
void tame_words(__u32 words[2])
{
	static const struct pattern patterns[] = {
		{ 0x0070c001, 0x7c0f1b3a },	/* arithmetic; jcc, forwards */
		{ 0x8070c001, 0x7c0f1b3a },	/* backwards */
		{ 0x00e29090, 0x7c010000 },	/* loop, jrcxz */
		{ 0x90c00148, 0x001b3a05 },	/* arithmetic in 64 bits */
		{ 0x00c08348, 0xff3b0001 },	/* with a constant */
		{ 0x00c0c148, 0xff3b0001 },	/* shifts */
		{ 0x90e0f748, 0x000b0000 },	/* mul, imul */
		{ 0xc0400f48, 0x1b0f0000 },	/* cmov */
		{ 0x90c0900f, 0x00070f00 },	/* setcc */
		{ 0x00244488, 0x7f001803 },	/* mov, to or from the stack */
		{ 0x00244400, 0x7f00183b },	/* arithmetic on the stack */
		{ 0x90905850, 0x00000303 },	/* push; pop */
		{ 0xc0600f66, 0x3f0f0000 },	/* vector moves and comparisons */
		{ 0xc0d4f9c5, 0x1b0b3c00 },	/* AVX, with vpmovmskb */
		{ 0x909090c3, 0 },		/* ret */
	};

	if (one_in(8)) {
		/* call or jmp, forwards */
		words[0] = fill((struct pattern){ 0xe8909090, 0x01000000 });
		words[1] = fill_safely((struct pattern){ 0, 0x000000fc });
		return;
	}
	words[0] = fill_safely(CHOOSE(patterns));
	words[1] = fill_safely(CHOOSE(patterns));
}

/* There is no link register, and the stack has return addresses already. */
void aim_context(ucontext_t *context, unsigned long ip, unsigned long sp, unsigned long link,
		 unsigned long (*value)(void))
{
	greg_t *regs = context->uc_mcontext.gregs;

	for (int i = REG_R8; i < REG_RSP; i++)
		regs[i] = value();
	regs[REG_RSP] = sp;
	regs[REG_RIP] = ip;
	regs[REG_EFL] &= ~TRAP_FLAG;
}
