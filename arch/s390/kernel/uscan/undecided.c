// SPDX-License-Identifier: GPL-2.0
/*
 * Find the caller of interrupted code from which no way leads to a call or a
 * return: an interpreter's handler, an endless loop, a switch of context, or
 * code that is not in memory.
 *
 * Such code is either in the body of the function whose prologue precedes it, or
 * in a leaf that follows that function. The layout often shows which. Otherwise
 * %r14 has to: in a leaf it is the return address. In a body it is a copy of the
 * saved one, or left over from a call that has returned, or no address at all.
 */

#include "internal.h"

#define LEAF_PROLOGUE	32

/* Where the value of %r14 comes from */
enum origin {
	FROM_NO_CALL,
	FROM_RETURNED,		/* a call that cannot be the one that is running this code */
	FROM_ENTRY,		/* a call to an address between the prologue and this code */
	FROM_NEARBY,		/* some other call that follows the same prologue */
	FROM_ELSEWHERE,
	FROM_UNKNOWN,
};

/**
 * struct evidence - what is known of some code
 * @pc:		its address
 * @prologue:	the nearest before it, USCAN_NO_PROLOGUE, or 0 if that is not known
 * @r14:	the register's value
 * @call:	the call that @r14 follows
 * @origin:	of @r14
 * @clues:	from the code ahead
 * @lead:	from the code just behind
 * @layout:	from the code between @prologue and @pc
 */
struct evidence {
	unsigned long pc, prologue, r14;
	struct call_site call;
	enum origin origin;
	const struct uscan_clues *clues;
	struct uscan_lead_in lead;
	struct uscan_layout layout;
};

static enum origin origin_of_r14(struct uscan *scan, struct evidence *e)
{
	unsigned long between, to;

	e->call = (struct call_site){};
	if (uscan_is_trampoline(scan, e->r14))
		return FROM_ELSEWHERE;
	if (uscan_call_before(scan, e->r14, &e->call) == USCAN_NO_CALL)
		return scan->text->kind == USER_TEXT_UNKNOWN ? FROM_UNKNOWN : FROM_NO_CALL;
	to = e->call.to;
	if (e->r14 == e->clues->last || (to && to != e->pc && !uscan_may_lead_to(scan, to, e->pc)))
		return FROM_RETURNED;
	if (to == e->pc || (e->prologue && to > e->prologue && to < e->pc))
		return FROM_ENTRY;
	if (!uscan_is_near(e->r14, e->pc))
		return FROM_ELSEWHERE;
	if (!e->prologue)
		return FROM_UNKNOWN;
	if (e->r14 < e->pc)
		return e->r14 > e->prologue ? FROM_NEARBY : FROM_ELSEWHERE;
	between = uscan_find_prologue(scan, e->r14, e->pc);
	if (!between)
		return FROM_UNKNOWN;
	return between == USCAN_NO_PROLOGUE ? FROM_NEARBY : FROM_ELSEWHERE;
}

static bool uses_saved_registers(const struct evidence *e)
{
	return e->clues->uses_saved || (e->lead.computed | e->lead.read) & SAVED_BY_PROLOGUE;
}

/* Fails if the code may be a cold part, and that cannot be told. */
static bool read_layout(struct uscan *scan, struct evidence *e)
{
	unsigned long hot;

	uscan_read_layout(scan, e->prologue, e->pc, &e->layout);
	/* A cold part is laid out like a leaf, but has the frame of the code that it leads to. */
	hot = uscan_find_hot_part(scan, e->pc, e->clues->dispatch, &e->layout);
	if (hot > USCAN_NO_PROLOGUE) {
		e->pc = e->clues->dispatch;
		e->prologue = hot;
	}
	/* Only the prologue can have saved the registers that the code goes on to change. */
	if (e->clues->uses_saved && !e->layout.may_save && !e->layout.entry)
		e->layout.may_have_ended = false;
	return hot;
}

/* @fp is the register that holds the caller's %r11, or 0 if none is known to. */
static bool step_frameless(struct uscan *scan, struct uscan_frame *frame, unsigned int fp,
			   struct uscan_frame *caller)
{
	struct uscan_rule rule = {
		.ra = uscan_gpr_itself(GPR_RA),
		.sp = uscan_gpr_itself(GPR_SP),
	};

	if (fp)
		rule.fp = uscan_gpr_itself(fp);
	return uscan_follow_rule(scan, frame, &rule, caller);
}

/* Code that uses the saved registers is past the instructions that saved them. */
static unsigned int fp_of_frameless(const struct evidence *e)
{
	if (!(e->layout.changed & GPR(GPR_FP)))
		return GPR_FP;
	return !e->layout.branched || uses_saved_registers(e) ? e->layout.fp_copy : 0;
}

/* A function starts after the last prologue, and may lower %r15 without saving anything. */
static bool step_leaf(struct uscan *scan, struct uscan_frame *frame, const struct evidence *e,
		      struct uscan_frame *caller)
{
	const struct uscan_layout *layout = &e->layout;
	struct uscan_rule rule;

	if (e->origin <= FROM_RETURNED || layout->changed & GPR(GPR_RA))
		return false;
	if (!(layout->changed & GPR(GPR_SP)))
		return step_frameless(scan, frame, fp_of_frameless(e), caller);
	/* Right after a later change, %r15 may as well have been restored, or switched. */
	if (layout->may_have_ended ||
	    (e->lead.computed & GPR(GPR_SP) && layout->last_move - layout->entry > LEAF_PROLOGUE))
		return false;
	return uscan_enter_text(scan, e->pc) &&
	       uscan_read_leaf(scan, layout->entry, e->pc, &rule) &&
	       uscan_follow_rule(scan, frame, &rule, caller);
}

/* Does the stack have the frame that the prologue makes? @rule says how sure that is. */
static bool has_frame(struct uscan *scan, struct uscan_frame *frame, const struct evidence *e,
		      struct uscan_rule *rule, struct uscan_frame *caller)
{
	if (e->prologue <= USCAN_NO_PROLOGUE) {
		rule->trust = USCAN_SURE;
		return uscan_follow_chain(scan, frame, caller) &&
		       uscan_keeps_chain(scan, frame, caller);
	}
	if (!uscan_enter_text(scan, e->pc) ||
	    !uscan_read_prologue(scan, e->prologue, e->pc, rule) ||
	    (uscan_is_like_go(rule) && e->lead.stage == USCAN_POPPED) ||
	    !uscan_follow_rule(scan, frame, rule, caller))
		return false;
	/* A leaf's copy of %r15 in a register has been checked. */
	if (rule->ra.how == USCAN_SUM && rule->sp.how == USCAN_SUM)
		rule->trust = USCAN_SURE;
	else if (!e->layout.may_have_ended &&
		 (!e->clues->switches_stack || rule->sp.base == GPR_FP ||
		  (rule->sp.how == USCAN_LOAD && !e->layout.allocates)))
		rule->trust = USCAN_SURE;
	return rule->ra.how == USCAN_LOAD || rule->trust == USCAN_SURE;
}

/*
 * %r14 equals the return address in the frame. That frame could also be the
 * caller's own, if this is a leaf and the caller has been called by itself.
 */
static bool may_be_recursion(struct uscan *scan, const struct uscan_frame *frame,
			     const struct evidence *e, const struct uscan_frame *caller)
{
	struct uscan_rule rule;

	if (!e->layout.may_have_ended || (e->call.to && e->origin == FROM_ELSEWHERE))
		return false;
	uscan_rule_at_return(scan, e->r14, &rule);
	return rule.trust < USCAN_LIKELY || rule.sp.base == GPR_FP ||
	       frame->sp + rule.sp.offset - caller->sp < SAVE_AREA_SIZE;
}

/* The stack has the prologue's frame, which leads to @caller. Is it this code's? */
static bool owns_frame(struct uscan *scan, const struct uscan_frame *frame,
		       const struct evidence *e, const struct uscan_rule *rule,
		       const struct uscan_frame *caller)
{
	if (e->origin <= FROM_RETURNED)
		return true;
	if (e->r14 == caller->ip)
		return (e->prologue > USCAN_NO_PROLOGUE && rule->ra.how == USCAN_SUM) ||
		       !may_be_recursion(scan, frame, e, caller);
	if (e->origin != FROM_NEARBY)
		return false;
	/* Or the previous function has come here through a pointer or a tail call. */
	return !e->layout.may_have_ended || e->r14 > e->pc ||
	       (e->call.to && uscan_is_plt_entry(scan, e->call.to));
}

/* Nothing shows whether a function has started since the prologue. Is %r14 live all the same? */
static bool is_leaf_after_all(struct uscan *scan, const struct uscan_frame *frame,
			      const struct evidence *e, bool framed)
{
	struct uscan_rule rule;
	unsigned long saved;

	if (e->lead.computed & GPR(GPR_SP) || e->clues->call)
		return false;
	if (e->origin == FROM_ENTRY)
		return true;
	if (e->origin != FROM_ELSEWHERE || uses_saved_registers(e))
		return false;
	/* A call that has returned may have been made in this function's cold part. */
	if (framed && (uscan_is_near(e->r14, e->pc) || uscan_is_near(e->r14, e->clues->last))) {
		uscan_rule_at_return(scan, e->r14, &rule);
		if (rule.trust != USCAN_SURE)
			return false;
	}
	/* A prologue that was not found may have saved it. */
	return uscan_next_save_area(scan, frame->sp + SAVE_AREA_SIZE, &saved) && saved != e->r14;
}

/* V8 has no registers that a prologue saves, and its frames are always on the stack. */
static bool step_v8(struct uscan *scan, struct uscan_frame *frame, const struct evidence *e,
		    struct uscan_frame *caller)
{
	if (e->origin == FROM_NEARBY || e->origin == FROM_RETURNED)
		return uscan_follow_rule(scan, frame, &uscan_v8_rule, caller);
	if ((e->origin != FROM_ENTRY && e->origin != FROM_ELSEWHERE) || e->clues->uses_r14 ||
	    !step_frameless(scan, frame, GPR_FP, caller))
		return false;
	caller->link = USCAN_V8;
	return true;
}

static bool step_compiled(struct uscan *scan, struct uscan_frame *frame, const struct evidence *e,
			  struct uscan_frame *caller)
{
	struct uscan_rule rule;
	bool framed;

	if (e->lead.restored & GPR(GPR_SP) && !e->clues->uses_saved && !e->clues->switches_stack &&
	    !(e->lead.computed & SAVED_BY_PROLOGUE))
		return step_frameless(scan, frame, GPR_FP, caller);
	if (e->layout.entry)
		return !e->clues->call && step_leaf(scan, frame, e, caller);

	framed = has_frame(scan, frame, e, &rule, caller);
	if (framed && owns_frame(scan, frame, e, &rule, caller))
		return rule.trust == USCAN_SURE || uscan_is_borne_out(scan, frame, caller, &rule);
	return !(framed && e->r14 == caller->ip) && is_leaf_after_all(scan, frame, e, framed) &&
	       step_frameless(scan, frame, 0, caller);
}

bool uscan_step_undecided(struct uscan *scan, struct uscan_frame *frame,
			  const struct uscan_clues *clues, struct uscan_frame *caller)
{
	struct evidence e = { .pc = clues->last, .clues = clues };
	struct uscan_rule rule;
	bool is_v8;

	/* While the mappings are being changed, the code may as well be a runtime's. */
	if (clues->never_returns || !uscan_register(scan, GPR_RA, &e.r14) ||
	    !uscan_enter_text(scan, e.pc) || scan->text->kind == USER_TEXT_UNKNOWN)
		return false;
	uscan_read_lead_in(scan, e.pc, &e.lead);
	if (uscan_is_generated(scan, e.pc) &&
	    uscan_step_hotspot(scan, frame, clues, &e.lead, caller))
		return true;

	uscan_enter_text(scan, e.pc);
	e.prologue = uscan_find_prologue(scan, e.pc, 0);
	if (e.prologue > USCAN_NO_PROLOGUE && uscan_is_go_preemption(scan, e.prologue))
		return false;
	is_v8 = uscan_read_prologue(scan, e.prologue, e.pc, &rule) &&
		uscan_link_of(&rule) == USCAN_V8;
	if (is_v8 ? clues->gave_up : clues->returns_oddly)
		return false;
	if (!is_v8 && !read_layout(scan, &e))
		return false;
	e.origin = origin_of_r14(scan, &e);
	return is_v8 ? step_v8(scan, frame, &e, caller) : step_compiled(scan, frame, &e, caller);
}
