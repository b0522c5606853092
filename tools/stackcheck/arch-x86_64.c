// SPDX-License-Identifier: GPL-2.0
/* x86-64: the fixed sequences of its ABI. A library decodes its instructions. */
#include <elf.h>
#include <string.h>

#include "arch.h"
#include "decoders/decoders.h"

static const char set_sigreturn[] = "\x48\xc7\xc0\x0f\x00\x00\x00";	/* mov $15,%rax */
static const char syscall[] = "\x0f\x05";
static const char endbr64[] = "\xf3\x0f\x1e\xfa";
static const char bnd[] = "\xf2";
static const char jump_through_slot[] = "\xff\x25";			/* jmp *DISP32(%rip) */

/* Moves *@addr past these bytes, if they are there. */
static bool eat_bytes(const struct code *code, u64 *addr, const char *bytes, size_t len)
{
	const u8 *p = code_at(code, *addr, len);

	if (!p || memcmp(p, bytes, len))
		return false;
	*addr += len;
	return true;
}

#define eat(code, addr, bytes) eat_bytes(code, addr, bytes, sizeof(bytes) - 1)

static bool is_trampoline(const struct code *code, u64 addr)
{
	return eat(code, &addr, set_sigreturn) && eat(code, &addr, syscall);
}

static bool sigframe(const struct code *code, u64 addr, struct sigframe *frame)
{
	*frame = (struct sigframe){ .is_return_address = is_trampoline(code, addr) };
	return frame->is_return_address || is_trampoline(code, addr - (sizeof(set_sigreturn) - 1));
}

/* [endbr64;] [bnd] jmp *SLOT(%rip) */
static unsigned int plt_stub(const struct code *code, u64 start, u64 toc, u64 *slot)
{
	u64 addr = start;

	eat(code, &addr, endbr64);
	eat(code, &addr, bnd);
	*slot = 0;
	return eat(code, &addr, jump_through_slot) ? addr + 4 - start : 0;
}

const struct arch arch_x86_64 = {
	.name = "x86_64",
	.machine = EM_X86_64,
	.min_len = 1,
	.max_len = 15,
	.branches_only = true,
	.true_returns = true,
	.kernel_start = 0xffffffff80000000,
	.kernel_end = 0xffffffffff000000,	/* the image, then modules */
	.library = "Zydis",
	.decode = decode_x86_64,
	.sigframe = sigframe,
	.plt_stub = plt_stub,
};
