// SPDX-License-Identifier: GPL-2.0
/* arm64: the fixed sequences of its ABI. A library decodes its instructions. */
#include <elf.h>

#include "arch.h"
#include "decoders/decoders.h"

#define SET_SIGRETURN	0xd2801168	/* mov x8, #139 */
#define SVC		0xd4000001
#define BTI_C		0xd503245f
#define AUTIA1716	0xd503219f
#define BR_X17		0xd61f0220

/* These take any immediate. */
#define ADRP_X16	0x90000010
#define ADRP_MASK	0x9f00001f
#define LDR_X17_X16	0xf9400211
#define ADD_X16_X16	0x91000210
#define IMM12_MASK	0xffc003ff

/* Moves *@addr past this instruction, if it is there. */
static bool eat(const struct code *code, u64 *addr, u32 value, u32 mask)
{
	const u8 *p = code_at(code, *addr, 4);

	if (!p || (load(p, 4, false) & mask) != value)
		return false;
	*addr += 4;
	return true;
}

static bool is_trampoline(const struct code *code, u64 addr)
{
	return eat(code, &addr, SET_SIGRETURN, ~0) && eat(code, &addr, SVC, ~0);
}

static bool sigframe(const struct code *code, u64 addr, struct sigframe *frame)
{
	*frame = (struct sigframe){ .is_return_address = is_trampoline(code, addr) };
	return frame->is_return_address || is_trampoline(code, addr - 4);
}

/* [bti c;] adrp x16, SLOT; ldr x17, [x16, SLOT]; add x16, x16, SLOT; [autia1716;] br x17 */
static unsigned int plt_stub(const struct code *code, u64 start, u64 toc, u64 *slot)
{
	u64 addr = start;

	eat(code, &addr, BTI_C, ~0);
	if (!eat(code, &addr, ADRP_X16, ADRP_MASK) || !eat(code, &addr, LDR_X17_X16, IMM12_MASK) ||
	    !eat(code, &addr, ADD_X16_X16, IMM12_MASK))
		return 0;
	eat(code, &addr, AUTIA1716, ~0);
	*slot = 0;
	return eat(code, &addr, BR_X17, ~0) ? addr - start : 0;
}

const struct arch arch_arm64 = {
	.name = "aarch64",
	.machine = EM_AARCH64,
	.min_len = 4,
	.max_len = 4,
	.branches_only = true,
	.true_returns = true,
	.kernel_start = 0xffff800000000000,
	.kernel_end = 0xfffffc0000000000,	/* modules and the image, among vmalloc() areas */
	.library = "Capstone",
	.decode = decode_arm64,
	.sigframe = sigframe,
	.plt_stub = plt_stub,
};
