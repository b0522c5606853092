// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <stdlib.h>

#include "cfi.h"

#define CACHE_SIZE 16384

static struct cached_rules {
	struct image *image;
	u64 addr;
	bool found;
	struct frame_rules rules;
} cache[CACHE_SIZE];

static int register_index(const struct arch *arch, u64 dwarf)
{
	if (dwarf == arch->dwarf_link)
		return arch->link;
	return dwarf < arch->nr_gprs ? (int)dwarf : -1;
}

/* libdw hands every rule over as an expression; these are the forms of the simple ones. */
static struct rule read_rule(const struct arch *arch, Dwarf_Frame *frame, int dwarf)
{
	struct rule rule = { RULE_UNKNOWN, 0 };
	Dwarf_Op space[3], *ops;
	size_t count, at = 1;

	if (dwarf_frame_register(frame, dwarf, space, &ops, &count))
		return rule;
	if (!count) {
		rule.kind = ops ? RULE_UNDEFINED : RULE_SAME;
	} else if (count == 1 && ops[0].atom == DW_OP_regx) {
		rule.value = register_index(arch, ops[0].number);
		if (rule.value >= 0)
			rule.kind = RULE_REGISTER;
	} else if (ops[0].atom == DW_OP_call_frame_cfa) {
		if (at < count && ops[at].atom == DW_OP_plus_uconst)
			rule.value = ops[at++].number;
		if (at == count)
			rule.kind = RULE_SAVED;
		else if (at + 1 == count && ops[at].atom == DW_OP_stack_value)
			rule.kind = RULE_VALUE;
	}
	return rule;
}

static bool read_rules(const struct arch *arch, Dwarf_CFI *cfi, u64 addr, struct frame_rules *rules)
{
	Dwarf_Frame *frame;
	Dwarf_Op *ops;
	size_t count;
	bool simple;

	if (!cfi || dwarf_cfi_addrframe(cfi, addr, &frame))
		return false;
	simple = !dwarf_frame_cfa(frame, &ops, &count) && count == 1 &&
		 ops->atom == DW_OP_bregx && ops->number < arch->nr_gprs;
	if (simple) {
		rules->cfa_reg = ops->number;
		rules->cfa_offset = ops->number2;
		for (unsigned int i = 0; i < arch->nr_gprs; i++)
			rules->regs[i] = read_rule(arch, frame, i);
		rules->regs[arch->link] = read_rule(arch, frame,
						    dwarf_frame_info(frame, NULL, NULL, NULL));
	}
	free(frame);
	return simple;
}

static Dwarf_CFI *debug_cfi(Elf *elf)
{
	GElf_Shdr shdr;

	if (!elf || !elf_section(elf, ".debug_frame", &shdr))
		return NULL;
	return dwarf_getcfi(dwarf_begin_elf(elf, DWARF_C_READ, NULL));
}

/*
 * LLVM's rules, and so Rust's, describe no epilogue, where what was saved is still in its place.
 * On ppc64 they may also show the frame before anything has been saved.
 */
static void correct_rules(struct image *image, u64 addr, struct frame_rules *rules)
{
	const struct code *code = image_code(image, addr);
	const struct arch *arch = image->arch;
	u64 size = rules->cfa_offset - arch->cfa_bias;

	if (!code || !cfi_has_frame(arch, rules))
		return;
	if (arch->frame_is_due && arch->frame_is_due(code, addr, size)) {
		for (int i = 0; i < NR_REGS; i++)
			rules->regs[i].kind = RULE_SAME;
	} else if (!arch->frame_is_popped(code, addr, size)) {
		return;
	}
	rules->cfa_reg = arch->sp;
	rules->cfa_offset = arch->cfa_bias;
}

static bool find_rules(struct image *image, u64 addr, struct frame_rules *rules)
{
	const struct arch *arch = image->arch;
	u64 stub;

	if (!image->cfi_read) {
		image->cfi_read = true;
		image->eh_frame = dwarf_getcfi_elf(image->elf);
		image->debug_frame = debug_cfi(image->elf) ?: debug_cfi(image->debug);
	}
	if (read_rules(arch, image->eh_frame, addr, rules) ||
	    read_rules(arch, image->debug_frame, addr, rules)) {
		correct_rules(image, addr, rules);
		return true;
	}
	if ((addr < image->plt_start || addr >= image->plt_end) && !image_stub(image, addr, &stub))
		return false;
	/* The PLT leaves the frame as it was called. */
	rules->cfa_reg = arch->sp;
	rules->cfa_offset = arch->cfa_bias;
	for (int i = 0; i < NR_REGS; i++)
		rules->regs[i].kind = RULE_SAME;
	return true;
}

/* NULL if there are none. The next call may overwrite the result. */
const struct frame_rules *cfi_rules(struct image *image, u64 addr)
{
	struct cached_rules *slot = &cache[mix((uintptr_t)image, addr) % CACHE_SIZE];

	if (slot->image != image || slot->addr != addr) {
		slot->image = image;
		slot->addr = addr;
		slot->found = find_rules(image, addr, &slot->rules);
	}
	return slot->found ? &slot->rules : NULL;
}

bool cfi_has_frame(const struct arch *arch, const struct frame_rules *rules)
{
	return rules->cfa_reg != arch->sp || rules->cfa_offset != arch->cfa_bias;
}

/*
 * ppc64 reports the link register, then the save word of each frame but the innermost. With no
 * frame of its own, a function's caller can only be in the first of these. With one, the caller
 * is in the save word once that has been written, and in the link register until then.
 */
enum layout cfi_layout(const struct arch *arch, const struct frame_rules *rules)
{
	if (!arch->link_slot || !cfi_has_frame(arch, rules))
		return LAYOUT_CALLER;
	if (rules->regs[arch->link].kind == RULE_SAVED)
		return LAYOUT_STALE_CALLER;
	return LAYOUT_CALLER_STALE;
}
