// SPDX-License-Identifier: GPL-2.0
/*
 * Move from a frame to its caller's, by the best evidence that there is.
 */

#include <linux/minmax.h>

#include "internal.h"

#define COST_FRAME	12
#define RESERVE		5120

/* However far the last scan has overrun the budget, frames that need none get a little more. */
static __always_inline bool has_reserve(struct uscan *scan)
{
	if (likely(scan->budget > 0))
		return true;
	if (!scan->floor)
		scan->floor = max(scan->budget - RESERVE, scan->lowest);
	return scan->budget > scan->floor;
}

static bool step_by_rule(struct uscan *scan, struct uscan_frame *frame,
			 const struct uscan_rule *rule, struct uscan_frame *caller)
{
	return rule->trust >= USCAN_LIKELY && uscan_follow_rule(scan, frame, rule, caller) &&
	       (rule->trust == USCAN_SURE || uscan_is_borne_out(scan, frame, caller, rule));
}

/*
 * A rule that returns by %r14 is wrong if the code has just come from the call
 * that set it. The search has then run on into the next function.
 */
static bool returns_to_itself(struct uscan *scan, const struct uscan_frame *frame,
			      const struct uscan_frame *caller)
{
	struct call_site call;

	return frame->ip - caller->ip < USCAN_WINDOW && caller->sp == frame->sp &&
	       uscan_call_before(scan, caller->ip, &call) == USCAN_NO_RULE &&
	       (call.to < caller->ip || call.to > frame->ip) &&
	       uscan_keeps_r14(scan, caller->ip, frame->ip);
}

/*
 * If the frame pointer has been lost, it equals the stack pointer unless alloca()
 * was used. In that case it may be that no callee has really changed it.
 */
static bool step_without_fp(struct uscan *scan, struct uscan_frame *frame,
			    struct uscan_frame *caller)
{
	struct uscan_rule rule = frame->rule;
	unsigned long fp = frame->sp;
	struct uscan_layout layout;

	if (frame->fp || rule.trust < USCAN_LIKELY || rule.sp.base != GPR_FP ||
	    scan->budget <= 0 || !uscan_enter_text(scan, frame->ip))
		return false;
	uscan_read_layout(scan, uscan_find_prologue(scan, frame->ip, 0), frame->ip, &layout);
	if (layout.allocates && (!uscan_register(scan, GPR_FP, &fp) || fp < frame->sp))
		return false;
	frame->fp = fp;
	rule.trust = USCAN_LIKELY;
	if (step_by_rule(scan, frame, &rule, caller))
		return true;
	frame->fp = 0;
	return false;
}

/* Try the ways that read less, or need less, than a rule. */
static bool step_otherwise(struct uscan *scan, struct uscan_frame *frame,
			   struct uscan_frame *caller)
{
	if (step_without_fp(scan, frame, caller) || uscan_follow_go_switch(scan, frame, caller))
		return true;
	if (uscan_is_generated(scan, frame->ip) && uscan_follow_hotspot(scan, frame, caller))
		return true;
	if (frame->link == USCAN_HOTSPOT)
		return false;
	if (uscan_follow_chain(scan, frame, caller) && uscan_keeps_chain(scan, frame, caller))
		return true;
	return scan->budget > 0 && uscan_follow_cold_part(scan, frame, caller);
}

static bool step_called(struct uscan *scan, struct uscan_frame *frame, struct uscan_frame *caller)
{
	if (frame->hooked_ra) {
		*caller = *frame;
		caller->ip = frame->hooked_ra;
		caller->hooked_ra = 0;
		return true;
	}
	if (frame->rule.exit == USCAN_IS_ROOT)
		return false;
	if (frame->rule.exit == USCAN_THROWS)
		return uscan_follow_thrower(scan, frame, caller);
	return step_by_rule(scan, frame, &frame->rule, caller) ||
	       step_otherwise(scan, frame, caller);
}

/* Code that goes on to a call has the frame that it will have during that call. */
static bool step_as_calling(struct uscan *scan, const struct uscan_frame *frame,
			    const struct uscan_clues *clues, struct uscan_frame *caller)
{
	struct uscan_frame calling = {
		.ip = clues->call, .sp = frame->sp, .fp = clues->keeps_fp ? frame->fp : 0,
	};

	if (!calling.ip || clues->never_returns || !has_reserve(scan) ||
	    uscan_is_generated(scan, calling.ip))
		return false;
	uscan_rule_at_return(scan, calling.ip, &calling.rule);
	return calling.rule.exit == USCAN_RETURNS && step_otherwise(scan, &calling, caller);
}

/* The search has found @rule, and the stack has borne it out. Is it wrong all the same? */
static bool is_misled(struct uscan *scan, const struct uscan_frame *frame,
		      const struct uscan_rule *rule, const struct uscan_frame *caller)
{
	return returns_to_itself(scan, frame, caller) ||
	       (uscan_is_like_go(rule) && uscan_has_switched_goroutine(scan, frame->ip));
}

static bool step_interrupted(struct uscan *scan, struct uscan_frame *frame,
			     struct uscan_frame *caller)
{
	struct uscan_clues clues;
	struct uscan_rule rule;

	if (!uscan_enter_text(scan, frame->ip))
		return false;
	if (uscan_search(scan, frame->ip, true, &rule, &clues)) {
		/* Such a rule may be from the prologue of the code before a regular expression. */
		if (uscan_link_of(&rule) == USCAN_V8 && uscan_follow_regexp(scan, frame, caller))
			return true;
		if (step_by_rule(scan, frame, &rule, caller))
			return !is_misled(scan, frame, &rule, caller);
	} else if (uscan_follow_go_switch(scan, frame, caller) ||
		   uscan_follow_regexp(scan, frame, caller) ||
		   uscan_step_undecided(scan, frame, &clues, caller)) {
		return true;
	}
	return rule.trust != USCAN_SURE && step_as_calling(scan, frame, &clues, caller);
}

/**
 * uscan_step() - move to the caller's frame
 * @scan:	the scanner
 * @frame:	one that was interrupted, or that uscan_arrive() has accepted
 *
 * Return: false if the caller is not known. Otherwise frame->ip is yet to be
 * checked, with uscan_arrive().
 */
bool uscan_step(struct uscan *scan, struct uscan_frame *frame)
{
	struct uscan_frame caller __uninitialized;

	scan->budget -= COST_FRAME;
	if (frame->interrupted ? scan->budget <= 0 || !step_interrupted(scan, frame, &caller) :
				 !has_reserve(scan) || !step_called(scan, frame, &caller))
		return false;
	*frame = caller;
	return true;
}

/* If this fails, it has left @frame as it was. */
static __always_inline bool step_as_usual(struct uscan *scan, struct uscan_frame *frame)
{
	unsigned long sp = frame->sp + frame->rule.sp.offset - SAVE_SLOT(GPR_SP), ip;
	bool saves_fp = frame->rule.fp.how == USCAN_LOAD;
	u8 saved[2 * sizeof(u64)] __uninitialized;

	if (frame->rule.exit != USCAN_AS_USUAL || !has_reserve(scan) ||
	    !uscan_read(scan, saved, sp + SAVE_SLOT(GPR_RA), sizeof(saved)) ||
	    get_unaligned_be64(saved + sizeof(u64)) != sp)
		return false;
	ip = get_unaligned_be64(saved);
	if (ip & 1 || !uscan_enter_text(scan, ip - 2) || !uscan_recall(scan, ip, &frame->rule))
		return false;

	scan->budget -= COST_FRAME;
	if (saves_fp) {
		frame->fp = sp + SAVE_SLOT(GPR_FP);
		frame->fp_saved = true;
	}
	frame->callee_ip = frame->ip;
	frame->ip = ip;
	frame->callee_sp = frame->sp;
	frame->sp = sp;
	frame->link = USCAN_UNLINKED;
	return true;
}

/**
 * uscan_follow_usual() - report callers for as long as their frames are of the usual kind
 * @scan:	the scanner
 * @frame:	the function that was last reported, before and after
 * @consume:	gets each return address
 * @cookie:	passed to @consume
 *
 * This does what uscan_step() and uscan_arrive() would do with most frames, in a
 * fraction of the time.
 *
 * Return: false if @consume has had enough.
 */
bool uscan_follow_usual(struct uscan *scan, struct uscan_frame *frame,
			bool (*consume)(void *cookie, unsigned long ip), void *cookie)
{
	while (step_as_usual(scan, frame)) {
		if (!consume(cookie, frame->ip))
			return false;
	}
	return true;
}

/* As uscan_step(), for a frame that is trusted to have a back chain */
bool uscan_step_by_chain(struct uscan *scan, struct uscan_frame *frame)
{
	scan->budget -= COST_FRAME;
	return has_reserve(scan) && uscan_follow_chain(scan, frame, frame);
}

/* As uscan_arrive(), if no rule is wanted. Code that is not in memory may hold a call. */
bool uscan_follows_call(struct uscan *scan, unsigned long addr)
{
	struct call_site call;

	return uscan_call_before(scan, addr, &call) != USCAN_NO_CALL;
}

/* The caller of a hook has no rule, and a runtime's generated caller has the runtime's. */
static noinline bool arrive_by_convention(struct uscan *scan, struct uscan_frame *frame)
{
	struct uscan_frame caller;

	frame->rule = (struct uscan_rule){ .trust = USCAN_NO_RULE };
	if (frame->hooked_ra)
		return uscan_follows_hook_call(scan, frame->ip);
	if (!uscan_is_generated(scan, frame->ip))
		return false;
	if (frame->link != USCAN_V8)
		return uscan_follow_hotspot(scan, frame, &caller);
	frame->rule = uscan_v8_rule;
	return uscan_follows_call(scan, frame->ip);
}

/**
 * uscan_arrive() - check the address that a step has led to, and find its rule
 * @scan:	the scanner
 * @frame:	from uscan_step()
 *
 * Return: true if frame->ip is a return address, and so should be reported.
 */
bool uscan_arrive(struct uscan *scan, struct uscan_frame *frame)
{
	if (unlikely(frame->hooked_ra))
		return arrive_by_convention(scan, frame);
	if (!frame->link && uscan_is_hotspot(scan, frame))
		frame->link = USCAN_HOTSPOT;
	if (unlikely(frame->link) && arrive_by_convention(scan, frame))
		return true;

	uscan_rule_at_return(scan, frame->ip, &frame->rule);
	if (likely(frame->rule.trust != USCAN_NO_CALL))
		return true;
	/* Go makes up a root, and HotSpot's interpreter sets %r14 by itself. */
	if (frame->unbacked && uscan_is_go_root(scan, frame->ip)) {
		frame->rule.exit = USCAN_IS_ROOT;
		return true;
	}
	return frame->unbacked && !frame->link && arrive_by_convention(scan, frame);
}
