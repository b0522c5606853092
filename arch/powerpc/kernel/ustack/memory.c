// SPDX-License-Identifier: GPL-2.0
/* How a walk reads the task's code and stack */

#include <linux/string.h>

#include "internal.h"

#define MIN_TEXT	0x1000
#define MAX_TEXT	BIT_ULL(52)

bool ustack_fill_window(struct ustack *walk, unsigned long addr)
{
	const size_t size = sizeof(walk->window.insns);
	unsigned long start = addr & ~(size - 1);

	if (!ustack_copy(walk, walk->window.insns, start, size)) {
		/* No code is at the top of the address space, and opcode 0 is none. */
		walk->window.addr = -size;
		memset(walk->window.insns, 0, size);
		return false;
	}
	walk->window.addr = start;
	if (walk->probe.addr && walk->probe.addr - start < size)
		walk->window.insns[walk->probe.addr / INSN_SIZE % WINDOW_INSNS] = walk->probe.insn;
	return true;
}

/* A frame's back chain and its LR save word are mostly in one line. */
static bool read_word(struct ustack *walk, unsigned long addr, unsigned long *value)
{
	const size_t size = sizeof(walk->line.words);
	unsigned long start = addr & ~(size - 1);

	if (addr % sizeof(*value) || !start)
		return false;
	if (start != walk->line.addr) {
		walk->line.addr = 0;
		if (!ustack_copy(walk, walk->line.words, start, size))
			return false;
		walk->line.addr = start;
	}
	*value = walk->line.words[addr / sizeof(*value) % LINE_WORDS];
	return true;
}

/* A word as it will be once the code that was read ahead has run */
bool ustack_word(struct ustack *walk, unsigned long addr, unsigned long *value)
{
	for (unsigned int i = walk->stores.nr; i--;) {
		if (walk->stores.at[i].addr == addr) {
			*value = walk->stores.at[i].value;
			return true;
		}
	}
	return read_word(walk, addr, value);
}

bool ustack_reg(struct ustack *walk, struct ustack_frame *frame, unsigned int reg,
		unsigned long *value)
{
	if (!(frame->known & BIT_ULL(reg)))
		return false;
	if (!(frame->unread & BIT_ULL(reg))) {
		*value = frame->reg[reg];
		return true;
	}
	/* The load came before any store to its address that has been noted. */
	if (!read_word(walk, frame->reg[reg], value))
		return false;
	set_reg(frame, reg, *value);
	return true;
}

/* While the mappings are being changed, any user address may be code. */
bool ustack_is_text(struct ustack *walk, unsigned long addr)
{
	if (addr < MIN_TEXT || addr >= MAX_TEXT)
		return false;
	if (addr - walk->text.start >= walk->text.size)
		user_text_find(&walk->text, addr);
	return walk->text.kind != USER_TEXT_NONE;
}

bool ustack_is_generated(struct ustack *walk, unsigned long addr)
{
	return ustack_is_text(walk, addr) && walk->text.kind == USER_TEXT_MUTABLE;
}

/* While the mappings are being changed, code is neither this nor generated. */
bool ustack_is_compiled(struct ustack *walk, unsigned long addr)
{
	return ustack_is_text(walk, addr) && walk->text.kind >= USER_TEXT_PATCHED;
}

/* Can @ret be a return address? */
enum call_site ustack_call_site(struct ustack *walk, unsigned long ret)
{
	unsigned long call = ret - INSN_SIZE;
	u32 insn;

	if (!ret || ret % INSN_SIZE || !ustack_is_text(walk, call))
		return SITE_NONE;
	if (!ustack_insn(walk, call, &insn))
		return walk->text.kind == USER_TEXT_UNKNOWN ? SITE_NONE : SITE_UNREADABLE;
	if (is_call(insn))
		return SITE_CALL;
	/* A link that is no call has given makecontext() its trampoline's address. */
	if (is_branch(insn) && (insn & INSN_LK))
		return SITE_NONE;
	return ustack_is_generated(walk, call) ? SITE_GENERATED : SITE_NONE;
}

/* Where the call before @ret leads, or 0 if it does not say */
unsigned long ustack_call_target(struct ustack *walk, unsigned long ret)
{
	u32 insn;

	if (!ustack_insn(walk, ret - INSN_SIZE, &insn) || !is_call(insn) || !is_direct_branch(insn))
		return 0;
	return direct_target(insn, ret - INSN_SIZE);
}
