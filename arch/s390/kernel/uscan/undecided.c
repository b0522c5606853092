// SPDX-License-Identifier: GPL-2.0
/*
 * Find the caller of interrupted code from which no way leads to a call or a
 * return: an interpreter's handler, an endless loop, a switch of context, or
 * code that is not in memory.
 *
 * Such code is either in the body of the function whose prologue precedes it, or
 * has no frame. The code is the same for both, but %r14 differs. With no frame,
 * it is the return address. With one, it is a copy of the saved return address,
 * or left over from a call that this function made, or no return address at all.
 */

#include "internal.h"

enum origin {
	FROM_NO_CALL,
	FROM_ENTRY,		/* from the call that entered this code, after any prologue */
	FROM_NEARBY,		/* from a call that follows the same prologue */
	FROM_ELSEWHERE,
	FROM_UNKNOWN,
};

/* @prologue is the nearest before @pc, or 0 if that is not known. */
static enum origin origin_of(struct uscan *scan, unsigned long r14, unsigned long pc,
			     unsigned long prologue)
{
	unsigned long between;
	struct call_site call;

	if (uscan_is_trampoline(scan, r14))
		return FROM_ELSEWHERE;
	if (uscan_call_before(scan, r14, &call) == USCAN_NO_CALL)
		return FROM_NO_CALL;
	if (call.to == pc || (prologue && call.to > prologue && call.to < pc))
		return FROM_ENTRY;
	if (!uscan_is_near(r14, pc))
		return FROM_ELSEWHERE;
	if (r14 == pc)
		return FROM_NEARBY;
	if (!prologue)
		return FROM_UNKNOWN;
	if (r14 < pc)
		return r14 > prologue ? FROM_NEARBY : FROM_ELSEWHERE;
	between = uscan_find_prologue(scan, r14, pc);
	if (!between)
		return FROM_UNKNOWN;
	return between == USCAN_NO_PROLOGUE ? FROM_NEARBY : FROM_ELSEWHERE;
}

/*
 * Is %r14 no longer the return address? A call shortly before @pc may also be the
 * previous function's, which has led here through a pointer or a tail call.
 */
static bool is_stale(struct uscan *scan, unsigned long r14, enum origin origin, unsigned long pc,
		     bool uses_saved)
{
	struct call_site call;

	if (origin == FROM_NO_CALL || (origin == FROM_NEARBY && (uses_saved || r14 >= pc)))
		return true;
	if ((origin != FROM_NEARBY && origin != FROM_UNKNOWN) || r14 > pc)
		return false;
	if (uscan_call_before(scan, r14, &call) == USCAN_NO_RULE && call.to &&
	    !uscan_may_lead_into(scan, call.to, r14, pc))
		return true;
	return uscan_is_one_function(scan, r14, pc);
}

/* A leaf may have put %r11 in a floating-point register. */
static bool step_frameless(struct uscan *scan, struct uscan_frame *frame,
			   struct uscan_frame *caller)
{
	const struct uscan_rule rule = {
		.ra = uscan_gpr_itself(GPR_RA),
		.sp = uscan_gpr_itself(GPR_SP),
	};

	return uscan_follow_rule(scan, frame, &rule, caller);
}

/* Does the stack have the frame that the code at @pc would have? @rule says how sure that is. */
static bool step_framed(struct uscan *scan, struct uscan_frame *frame, unsigned long prologue,
			const struct uscan_clues *clues, struct uscan_rule *rule,
			struct uscan_frame *caller)
{
	if (prologue <= USCAN_NO_PROLOGUE) {
		rule->trust = USCAN_SURE;
		return uscan_follow_chain(scan, frame, caller) &&
		       uscan_keeps_chain(scan, frame, caller);
	}
	if (!uscan_read_prologue(scan, prologue, clues->last, rule) ||
	    !uscan_follow_rule(scan, frame, rule, caller))
		return false;
	/* A leaf's copy of %r15 in a register has been checked, but its %r14 proves nothing. */
	if (rule->ra.how == USCAN_SUM && rule->sp.how == USCAN_SUM)
		rule->trust = USCAN_SURE;
	else if ((!clues->switches_stack || rule->sp.base == GPR_FP) &&
		 uscan_is_one_function(scan, prologue, clues->last))
		rule->trust = USCAN_SURE;
	return rule->ra.how == USCAN_LOAD || rule->trust == USCAN_SURE;
}

/* Has a prologue that was not found already saved @r14? */
static bool may_be_saved(struct uscan *scan, const struct uscan_frame *frame, unsigned long r14)
{
	unsigned long saved;

	return !uscan_next_save_area(scan, frame->sp, &saved) || saved == r14;
}

/* V8 has no registers that a prologue saves, and its frames are always on the stack. */
static bool step_v8(struct uscan *scan, struct uscan_frame *frame, enum origin origin,
		    struct uscan_frame *caller)
{
	if (origin == FROM_NEARBY)
		return uscan_follow_rule(scan, frame, &uscan_v8_rule, caller);
	if ((origin != FROM_ENTRY && origin != FROM_ELSEWHERE) ||
	    !step_frameless(scan, frame, caller))
		return false;
	caller->fp = frame->fp;
	caller->link = USCAN_V8;
	return true;
}

/* HotSpot stores %r14 before it makes a frame, and uses it for anything only while it has one. */
static bool step_hotspot(struct uscan *scan, struct uscan_frame *frame,
			 const struct uscan_clues *clues, const struct uscan_lead_in *lead,
			 struct uscan_frame *caller)
{
	if (lead->stage > USCAN_ENTERING || !uscan_follow_hotspot(scan, frame, caller))
		return false;
	if (lead->stage != USCAN_ENTERING && !clues->saves_r14)
		return clues->uses_r14 || lead->computed & GPR(GPR_RA);
	if (lead->computed & GPR(GPR_RA) || !step_frameless(scan, frame, caller))
		return false;
	caller->link = USCAN_HOTSPOT;
	return true;
}

bool uscan_step_undecided(struct uscan *scan, struct uscan_frame *frame,
			  const struct uscan_clues *clues, struct uscan_frame *caller)
{
	unsigned long pc = clues->last, prologue, r14;
	struct uscan_lead_in lead;
	bool framed, uses_saved;
	struct uscan_rule rule;
	enum origin origin;

	if (clues->is_root || !uscan_register(scan, GPR_RA, &r14) ||
	    !uscan_enter_text(scan, pc))
		return false;
	uscan_read_lead_in(scan, pc, &lead);
	if (uscan_is_generated(scan, pc) && step_hotspot(scan, frame, clues, &lead, caller))
		return true;
	uscan_enter_text(scan, pc);
	prologue = uscan_find_prologue(scan, pc, 0);
	if (uscan_read_prologue(scan, prologue, pc, &rule) && uscan_link_of(&rule) == USCAN_V8)
		return !clues->gave_up &&
		       step_v8(scan, frame, origin_of(scan, r14, pc, prologue), caller);
	if (clues->returns_oddly)
		return false;
	if (lead.restored & GPR(GPR_SP) && !clues->uses_saved && !clues->switches_stack &&
	    !(lead.computed & SAVED_BY_PROLOGUE))
		return step_frameless(scan, frame, caller);
	uses_saved = clues->uses_saved || (lead.computed | lead.read) & SAVED_BY_PROLOGUE;

	framed = step_framed(scan, frame, prologue, clues, &rule, caller);
	origin = origin_of(scan, r14, pc, prologue);

	if (origin == FROM_ENTRY)
		return step_frameless(scan, frame, caller);
	if (framed && (r14 == caller->ip || is_stale(scan, r14, origin, pc, uses_saved)))
		return rule.trust == USCAN_SURE || uscan_is_borne_out(scan, frame, caller, &rule);
	return origin == FROM_ELSEWHERE && !uses_saved && !may_be_saved(scan, frame, r14) &&
	       step_frameless(scan, frame, caller);
}
