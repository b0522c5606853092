// SPDX-License-Identifier: GPL-2.0
/*
 * Read user code. It is under the control of whoever is being sampled, so all
 * of it comes through one window, and every loop draws on the budget.
 */

#include <linux/minmax.h>
#include <linux/string.h>

#include "internal.h"

#define MAX_WORK	19456
#define LEAST_OVERDRAFT	3072

void uscan_init(struct uscan *scan, struct uscan_mappings *mappings, int budget)
{
	static const struct user_text nothing = { .kind = USER_TEXT_NONE };

	scan->budget = budget;
	/* A walk with a small budget can afford a larger overdraft. */
	scan->lowest = max(min(budget - MAX_WORK, -LEAST_OVERDRAFT), -USCAN_OVERDRAFT);
	scan->floor = 0;
	scan->missed = false;
	scan->unfinished = false;
	scan->text = &nothing;
	scan->mappings = mappings;
	scan->window_start = 0;
	scan->window_size = 0;
	/* Decoding loads more bytes than it uses. */
	memset(scan->window, 0, sizeof(scan->window));
}

/* A scan ends where the mapping does, so a rule holds only for the same part of a file. */
void uscan_find_text(struct user_text *text, unsigned long addr)
{
	user_text_find(text, addr);
	text->key += text->size * ((text->key + text->start) | 1);
}

bool uscan_change_text(struct uscan *scan, unsigned long addr)
{
	struct uscan_mappings *mappings = scan->mappings;
	struct user_text *text = mappings->texts;
	struct user_text *end = text + min(mappings->nr, USCAN_MAPPINGS);

	scan->window_size = 0;
	for (; text < end; text++) {
		if (addr - text->start < text->size) {
			scan->text = text;
			return true;
		}
	}
	scan->budget -= COST_MAPPING;
	text = &mappings->texts[mappings->nr++ % USCAN_MAPPINGS];
	uscan_find_text(text, addr);
	scan->text = text;
	return text->kind != USER_TEXT_NONE;
}

/* A rule that is kept for one file must not depend on what lies next to it. */
bool uscan_load_window(struct uscan *scan, unsigned long addr, unsigned int size)
{
	unsigned long offset = addr - scan->text->start;

	scan->budget -= COST_READ;
	scan->window_size = 0;
	if (!size || size > USCAN_WINDOW)
		return false;
	if (scan->text->kind != USER_TEXT_UNKNOWN &&
	    (offset >= scan->text->size || size > scan->text->size - offset))
		return false;
	if (!uscan_read(scan, scan->window, addr, size)) {
		scan->missed = true;
		return false;
	}
	scan->window_start = addr;
	scan->window_size = size;
	return true;
}

const u8 *uscan_refill(struct uscan *scan, unsigned long pc)
{
	unsigned int left = TEXT_PAGE - pc % TEXT_PAGE;

	/* The next page may be absent: touch it only for an instruction that lies in it. */
	if (pc & 1 || !uscan_load_window(scan, pc, min(left, USCAN_WINDOW)))
		return NULL;
	if (uinsn_length(scan->window) > left && !uscan_load_window(scan, pc, USCAN_WINDOW))
		return NULL;
	return scan->window;
}

/*
 * As uinsn_branch(), but looks at the target of an exrl. That is a branch in an
 * expoline, and otherwise a template such as "mvc".
 */
void uscan_decode_branch(struct uscan *scan, struct uinsn_branch *branch, unsigned long pc,
			 unsigned int op, u64 bits)
{
	const u8 *target;

	uinsn_branch(branch, op, bits);
	if (likely(branch->flow != UINSN_EXECUTE))
		return;

	target = uscan_fetch(scan, pc + branch->distance);
	op = target ? uinsn_op(target) : UINSN_UNKNOWN;
	if (uinsn_kind(op) == UINSN_BCR && !uinsn_field(bits, 8))
		uinsn_branch(branch, op, uinsn_bits(target));
	else if (uinsn_kind(op) == UINSN_SVC ||
		 (uinsn_kind(op) == UINSN_PLAIN && !(op & UINSN_WRITES_MASK)))
		*branch = (struct uinsn_branch){ .flow = UINSN_NEXT };
	else
		*branch = (struct uinsn_branch){ .flow = UINSN_NOWHERE, .always = true };
}

/* Returns USCAN_NO_RULE if @addr follows a call, or else says why not. */
enum uscan_trust uscan_call_before(struct uscan *scan, unsigned long addr, struct call_site *call)
{
	u8 code[CALL_SITE_SIZE];

	*call = (struct call_site){};
	if (addr & 1 || !uscan_enter_text(scan, addr - 2))
		return USCAN_NO_CALL;
	scan->budget -= COST_READ;
	if (!uscan_read(scan, code, addr - sizeof(code), sizeof(code)))
		return scan->text->kind == USER_TEXT_UNKNOWN ? USCAN_NO_CALL : USCAN_UNREADABLE;
	return call_site_decode(call, code, addr) ? USCAN_NO_RULE : USCAN_NO_CALL;
}
