// SPDX-License-Identifier: GPL-2.0
/*
 * Apply a rule to the stack, and see whether the stack bears it out.
 *
 * A prologue stores %r15 in its caller's save area, which then points to itself.
 * That refutes most wrong rules. But every other caller's save area does so too,
 * and so do dead ones among a frame's uninitialised variables.
 */

#include <linux/minmax.h>

#include "internal.h"

#define PACKED_SP_SLOT		152
#define MAX_DEAD_AREAS		32
#define MAX_FRAME_SEARCH		16384

static bool read_register(struct uscan *scan, struct uscan_frame *frame, unsigned int reg,
			  unsigned long *value)
{
	if (likely(reg == GPR_SP)) {
		*value = frame->sp;
		return true;
	}
	if (reg != GPR_FP)
		return frame->interrupted && uscan_register(scan, reg, value);
	if (frame->fp_saved && !uscan_read_word(scan, &frame->fp, frame->fp))
		frame->fp = 0;
	frame->fp_saved = false;
	*value = frame->fp;
	return frame->fp;
}

/* The value itself, or its address for USCAN_LOAD */
static __always_inline bool locate(struct uscan *scan, struct uscan_frame *frame,
				   struct uscan_value value, unsigned long *where)
{
	if (value.how == USCAN_LOST || !read_register(scan, frame, value.base, where))
		return false;
	*where += value.offset;
	return true;
}

static void carry_fp(struct uscan *scan, struct uscan_frame *frame, struct uscan_value fp,
		     struct uscan_frame *caller)
{
	if (uscan_same_value(fp, uscan_gpr_itself(GPR_FP))) {
		caller->fp = frame->fp;
		caller->fp_saved = frame->fp_saved;
	} else if (locate(scan, frame, fp, &caller->fp)) {
		caller->fp_saved = fp.how == USCAN_LOAD;
	} else {
		caller->fp = 0;
		caller->fp_saved = false;
	}
}

/* Fill in @caller. Fails if the stack is unreadable, or plainly not as @rule has it. */
bool uscan_follow_rule(struct uscan *scan, struct uscan_frame *frame, const struct uscan_rule *rule,
		       struct uscan_frame *caller)
{
	unsigned long ip, sp, slot;

	if (!locate(scan, frame, rule->sp, &slot) || !locate(scan, frame, rule->ra, &ip))
		return false;
	sp = slot;
	if (rule->sp.how == USCAN_LOAD &&
	    (!uscan_read_word(scan, &sp, slot) || slot - sp >= SAVE_AREA_SIZE))
		return false;
	/* Only a frame pointer can lead to another stack, which may be lower. */
	if (sp % 8 || (long)sp < 0 ||
	    (sp < frame->sp && (rule->sp.base != GPR_FP || rule->sp.how != USCAN_LOAD)))
		return false;
	/* A profiling hook's caller has no frame yet, but two in a row would go nowhere. */
	if (sp == frame->sp && !frame->interrupted &&
	    (rule->sp.how == USCAN_LOAD || !frame->callee_sp))
		return false;
	if (rule->ra.how == USCAN_LOAD && !uscan_read_word(scan, &ip, ip))
		return false;

	caller->ip = ip;
	caller->sp = sp;
	caller->callee_ip = frame->ip;
	caller->callee_sp = sp == frame->sp && !frame->interrupted ? 0 : frame->sp;
	caller->interrupted = false;
	caller->link = uscan_link_of(rule);
	caller->unbacked = rule->sp.how != USCAN_LOAD;
	caller->hooked_ra = 0;
	if (likely(rule->exit != USCAN_RESUMES)) {
		carry_fp(scan, frame, rule->fp, caller);
		return true;
	}
	carry_fp(scan, frame, uscan_gpr_itself(GPR_FP), caller);
	return locate(scan, frame, rule->fp, &caller->hooked_ra) &&
	       (rule->fp.how != USCAN_LOAD ||
		uscan_read_word(scan, &caller->hooked_ra, caller->hooked_ra));
}

/*
 * Return the first save area from @floor on, and the return address in it, or 0
 * if there is none nearby. It may be a dead one, and overlap the next.
 */
unsigned long uscan_next_save_area(struct uscan *scan, unsigned long floor, unsigned long *ip)
{
	unsigned long addr = floor + SAVE_SLOT(GPR_SP);
	u8 words[128];

	while (addr - floor < MAX_FRAME_SEARCH) {
		unsigned int size = min(TEXT_PAGE - addr % TEXT_PAGE, sizeof(words)), i;

		scan->budget -= COST_READ + size / 16;
		if (!uscan_read(scan, words, addr, size))
			break;
		for (i = 0; i < size; i += 8, addr += 8) {
			unsigned long area = get_unaligned_be64(words + i);

			if (area >= floor &&
			    (addr - area == SAVE_SLOT(GPR_SP) || addr - area == PACKED_SP_SLOT))
				return uscan_read_word(scan, ip, addr - 8) ? area : 0;
		}
	}
	return 0;
}

/* Is there no other save area between a frame and the one that would be its caller's? */
static bool skips_nothing(struct uscan *scan, const struct uscan_frame *frame,
			  const struct uscan_frame *caller)
{
	unsigned long ip;

	return uscan_next_save_area(scan, frame->sp + SAVE_AREA_SIZE, &ip) >= caller->sp;
}

/*
 * The caller's call shows where a function starts, and so which prologue is its
 * own. Return that address, with the prologue's @rule, or 0.
 */
static unsigned long find_entry(struct uscan *scan, const struct uscan_frame *caller,
				struct uscan_rule *rule)
{
	struct call_site call;

	if (uscan_call_before(scan, caller->ip, &call) != USCAN_NO_RULE || !call.to ||
	    !uscan_enter_text(scan, call.to) || !uscan_read_prologue(scan, call.to, 0, rule))
		return 0;
	return rule->sp.how == USCAN_LOAD ? call.to : 0;
}

/*
 * A callee in the same file was very likely built with the same options. Another
 * file's will do if following its chain has cost this function its frame pointer.
 */
static bool callee_keeps_chain(struct uscan *scan, const struct uscan_frame *frame)
{
	bool lost_fp = !frame->fp && frame->rule.sp.base == GPR_FP;
	unsigned long chain;

	return frame->callee_sp && frame->callee_sp != frame->sp &&
	       uscan_enter_text(scan, frame->ip) &&
	       (lost_fp || frame->callee_ip - scan->text->start < scan->text->size) &&
	       uscan_read_word(scan, &chain, frame->callee_sp) && chain == frame->sp;
}

static bool is_part_of(struct uscan *scan, unsigned long entry, unsigned long ip)
{
	return scan->budget > 0 && uscan_enter_text(scan, entry) &&
	       ((entry < ip && uscan_is_one_function(scan, entry, ip)) ||
		uscan_has_cold_part(scan, entry, ip));
}

/* The second witness for a rule that is only USCAN_LIKELY, and has led to @caller */
bool uscan_is_borne_out(struct uscan *scan, struct uscan_frame *frame, struct uscan_frame *caller,
			const struct uscan_rule *rule)
{
	unsigned long chain, entry;
	struct uscan_rule own;

	if (rule->sp.how != USCAN_LOAD)
		return false;
	entry = find_entry(scan, caller, &own);
	if (!entry)
		return skips_nothing(scan, frame, caller);
	if (own.sp.offset == rule->sp.offset) {
		/* An outer function's rule fits too, if %r11 is still that function's. */
		if (rule->sp.base == GPR_FP && frame->rule.trust != USCAN_SURE &&
		    !skips_nothing(scan, frame, caller) && !is_part_of(scan, entry, frame->ip))
			return false;
		if (own.sp.base == rule->sp.base)
			carry_fp(scan, frame, own.fp, caller);
		return true;
	}
	/* It is either the wrong caller, or a tail call has led on from there. */
	return uscan_read_word(scan, &chain, frame->sp) && chain == caller->sp &&
	       callee_keeps_chain(scan, frame);
}

/*
 * Nothing leads out of a cold part that ends in a call that never returns. Take
 * a save area above, if the function that was called there has a frame of the
 * right size and branches to this code.
 */
bool uscan_follow_cold_part(struct uscan *scan, struct uscan_frame *frame,
			    struct uscan_frame *caller)
{
	struct uscan_frame above = { .sp = frame->sp + SAVE_AREA_SIZE - 8 };
	struct uscan_rule own;
	unsigned int tries;

	/* Each try passes over an area, which must then have been a dead one. */
	for (tries = 0; tries < MAX_DEAD_AREAS && scan->budget > 0; tries++) {
		unsigned long entry;

		above.sp = uscan_next_save_area(scan, above.sp + 8, &above.ip);
		if (!above.sp)
			break;
		entry = find_entry(scan, &above, &own);
		if (entry && uscan_follow_rule(scan, frame, &own, caller) &&
		    caller->sp == above.sp && uscan_has_cold_part(scan, entry, frame->ip))
			return true;
	}
	return false;
}

/* Follow the back chain, as if there were one. */
bool uscan_follow_chain(struct uscan *scan, const struct uscan_frame *frame,
			struct uscan_frame *caller)
{
	unsigned long ip, sp, saved_sp;

	if (!uscan_read_word(scan, &sp, frame->sp) || sp % 8 || sp < frame->sp ||
	    sp - frame->sp < SAVE_AREA_SIZE ||
	    !uscan_read_word(scan, &saved_sp, sp + SAVE_SLOT(GPR_SP)) || saved_sp != sp ||
	    !uscan_read_word(scan, &ip, sp + SAVE_SLOT(GPR_RA)))
		return false;
	*caller = (struct uscan_frame){
		.ip = ip, .sp = sp, .callee_ip = frame->ip, .callee_sp = frame->sp,
	};
	return true;
}

static bool has_frame_size(const struct uscan_rule *rule, unsigned long size)
{
	return (unsigned long)rule->sp.offset - SAVE_SLOT(GPR_SP) == size;
}

/* For a function that there was no budget to scan: does its prologue fit a link of @size? */
static bool prologue_fits(struct uscan *scan, unsigned long ip, unsigned long size)
{
	struct uscan_rule own;
	unsigned long start;

	if (!uscan_enter_text(scan, ip))
		return false;
	start = uscan_find_prologue(scan, ip, ip - TEXT_PAGE);
	if (!uscan_read_prologue(scan, start, ip, &own) || own.sp.how != USCAN_LOAD)
		return false;
	if (own.sp.base == GPR_SP)
		return has_frame_size(&own, size);
	/* With a frame pointer, alloca() may have added any amount to the frame. */
	return size + SAVE_SLOT(GPR_SP) >= (unsigned long)own.sp.offset &&
	       uscan_stores_chain(scan, start, ip);
}

/* Without -mbackchain the chain's slot holds leftovers, which can look just like a chain. */
bool uscan_keeps_chain(struct uscan *scan, const struct uscan_frame *frame,
		       const struct uscan_frame *caller)
{
	struct uscan_rule own;

	if (callee_keeps_chain(scan, frame))
		return true;
	if (scan->budget > 0 && find_entry(scan, caller, &own) && own.sp.base == GPR_SP)
		return has_frame_size(&own, caller->sp - frame->sp);
	return skips_nothing(scan, frame, caller) ||
	       (scan->budget <= 0 && !frame->interrupted &&
		prologue_fits(scan, frame->ip, caller->sp - frame->sp));
}
