// SPDX-License-Identifier: GPL-2.0
/*
 * The rule at a return address, from the code alone.
 *
 * Neither witness can be trusted by itself. The way ahead may run past a call
 * that never returns into another function's cold part, and the prologue behind
 * may be another function's. A rule that has only one of them behind it is left
 * for the stack to confirm.
 */

#include "internal.h"

#define NEARBY	192

/* A function with a frame pointer also has its stack pointer there, until it calls alloca(). */
static bool agree(const struct uscan_rule *ahead, const struct uscan_rule *behind)
{
	return behind->sp.how == USCAN_LOAD && ahead->sp.offset == behind->sp.offset;
}

static bool has_save_area(const struct uscan_rule *rule)
{
	return rule->ra.how == USCAN_LOAD && rule->sp.how == USCAN_LOAD;
}

/* Returns the nearest prologue from @floor on, and its @rule if it saves the return address. */
static unsigned long look_back(struct uscan *scan, unsigned long addr, unsigned long floor,
			       struct uscan_rule *rule)
{
	unsigned long prologue = uscan_find_prologue(scan, addr, floor);

	if (!uscan_read_prologue(scan, prologue, addr, rule) || rule->ra.how != USCAN_LOAD)
		*rule = (struct uscan_rule){ .trust = USCAN_NO_RULE };
	return prologue;
}

/* The way ahead has found no return. @rule is from @prologue, and is to be weighed. */
static void judge_prologue(struct uscan *scan, unsigned long prologue, unsigned long addr,
			   const struct uscan_clues *clues, struct uscan_rule *rule)
{
	struct uscan_layout layout;
	struct uscan_rule hot;

	if (rule->trust == USCAN_LIKELY && (!clues->switches_stack || rule->sp.base == GPR_FP) &&
	    uscan_is_one_function(scan, prologue, addr)) {
		rule->trust = USCAN_SURE;
		return;
	}
	if (rule->trust == USCAN_SURE || (rule->trust != USCAN_LIKELY && !clues->dispatch))
		return;

	/* In a cold part, the stack may confirm the size of an unrelated frame. */
	uscan_read_layout(scan, prologue, addr, &layout);
	if (layout.entry)
		rule->fp.how = USCAN_LOST;
	prologue = uscan_find_hot_part(scan, addr, clues->dispatch, &layout);
	if (!prologue) {
		rule->trust = USCAN_NO_RULE;
	} else if (uscan_read_prologue(scan, prologue, clues->dispatch, &hot) &&
		   has_save_area(&hot)) {
		*rule = hot;
		/* The way there may have led past a call that never returns. */
		rule->fp.how = USCAN_LOST;
	}
}

static void scan_return(struct uscan *scan, unsigned long addr, struct uscan_rule *rule)
{
	struct uscan_clues clues;
	struct uscan_rule behind;
	unsigned long prologue;
	bool ahead;

	/* Many calls come so soon after the prologue that nothing else can lie between. */
	prologue = look_back(scan, addr, addr - NEARBY, &behind);
	if (has_save_area(&behind) && uscan_leads_to_call(scan, prologue, addr)) {
		*rule = behind;
		rule->trust = USCAN_SURE;
		return;
	}

	ahead = uscan_search(scan, addr, false, rule, &clues);
	/* Only C compilers make cold parts, and their functions reload %r15. */
	if (ahead && rule->sp.how != USCAN_LOAD)
		return;
	if (!ahead && uscan_clears_chain(scan, addr)) {
		*rule = (struct uscan_rule){ .trust = USCAN_NO_RULE, .exit = USCAN_IS_ROOT };
		return;
	}

	if (prologue <= USCAN_NO_PROLOGUE)
		prologue = look_back(scan, addr, 0, &behind);
	if (ahead) {
		if (!agree(rule, &behind))
			rule->trust = USCAN_LIKELY;
		return;
	}

	*rule = behind;
	/* A Go function ends with a call for more stack, after which it starts over. */
	if (behind.trust != USCAN_LIKELY || has_save_area(&behind) || clues.prologue != prologue)
		judge_prologue(scan, prologue, addr, &clues, rule);
	else if (uscan_follows_morestack(scan, addr))
		*rule = (struct uscan_rule){ .trust = USCAN_NO_RULE };
	else
		rule->trust = USCAN_SURE;
}

/* Does the function reload %r14 and %r15 from the usual places, and %r11 if it has changed it? */
static bool is_usual(const struct uscan_rule *rule)
{
	struct uscan_value slot = { .how = USCAN_LOAD, .base = GPR_SP, .offset = rule->sp.offset };
	struct uscan_value ra = slot, fp = slot;

	ra.offset -= SAVE_SLOT(GPR_SP - GPR_RA);
	fp.offset -= SAVE_SLOT(GPR_SP - GPR_FP);
	return rule->trust == USCAN_SURE && rule->exit == USCAN_RETURNS &&
	       slot.offset >= SAVE_AREA_SIZE + SAVE_SLOT(GPR_SP) && slot.offset % 8 == 0 &&
	       uscan_same_value(rule->sp, slot) && uscan_same_value(rule->ra, ra) &&
	       (uscan_same_value(rule->fp, fp) ||
		uscan_same_value(rule->fp, uscan_gpr_itself(GPR_FP)));
}

/* A later scan may get further: it goes on where this one stopped, or finds more in memory. */
static bool is_worth_keeping(const struct uscan *scan, const struct uscan_rule *rule)
{
	if (rule->trust == USCAN_SURE)
		return true;
	if (scan->unfinished)
		return false;
	/* A breakpoint may have been in the way, and the key outlasts it. */
	if (rule->trust == USCAN_NO_RULE && rule->exit != USCAN_IS_ROOT &&
	    scan->text->kind != USER_TEXT_FILE)
		return false;
	return rule->trust == USCAN_LIKELY || !scan->missed;
}

/* Work out how to get from the return address @addr to the next, and remember that. */
void uscan_learn_rule(struct uscan *scan, unsigned long addr, struct uscan_rule *rule)
{
	struct call_site call;
	bool keep;

	*rule = (struct uscan_rule){ .trust = uscan_call_before(scan, addr, &call) };
	if (rule->trust != USCAN_NO_RULE || scan->budget <= 0)
		return;

	scan->missed = false;
	scan->unfinished = false;
	scan_return(scan, addr, rule);
	keep = is_worth_keeping(scan, rule);

	scan->missed = false;
	if (has_save_area(rule) && uscan_is_throwing(scan, addr, rule))
		rule->exit = USCAN_THROWS;
	else if (is_usual(rule))
		rule->exit = USCAN_AS_USUAL;
	if (keep && !scan->missed)
		uscan_remember(scan, addr, rule);
}
