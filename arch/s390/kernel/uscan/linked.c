// SPDX-License-Identifier: GPL-2.0
/*
 * Frames that a runtime links to each other.
 *
 * Generated code cannot be cached, and often has no way to a return that can be
 * followed. But its runtime has to walk the stack too, and so keeps links:
 *
 * V8		%r11 points to the caller's %r11, with the return address above.
 * HotSpot	The back chain leads to a frame with the return address at 8.
 *
 * Other code leaves anything in those places. So a link is only followed from
 * code that shows the convention, or from the generated caller of such code.
 */

#include "internal.h"

#define RETURN_SLOT		8	/* in both conventions */
#define MAX_FRAME_SIZE		0x100000
#define MAX_REGEXP_FRAME	4096
#define ENTRY_STUB_TAIL		32

const struct uscan_rule uscan_v8_rule = {
	.fp = { .how = USCAN_LOAD, .base = GPR_FP },
	.ra = { .how = USCAN_LOAD, .base = GPR_FP, .offset = RETURN_SLOT },
	.sp = { .how = USCAN_SUM, .base = GPR_FP, .offset = 16 },
	.trust = USCAN_SURE,
};

/* "stg %r14,D(%r15); stg %r11,...", where C would use the save area */
bool uscan_is_v8_prologue(u64 bits)
{
	return (bits & 0xffffffc7ffffffffULL) == 0xe3e0f0000024e3b0ULL && uinsn_disp12(bits);
}

/* Is @bits the "la %r11,D(%r15)" at @pc that links a new frame? D says how much was pushed. */
bool uscan_is_v8_link(struct uscan *scan, unsigned long pc, u64 bits)
{
	unsigned int stores = uinsn_disp12(bits) / 8 + 2;

	return (bits >> 32 & 0xffffffe7) == 0x41b0f000 &&
	       uscan_load_window(scan, pc - 6 * stores, sizeof(u64)) &&
	       uscan_is_v8_prologue(uinsn_bits(scan->window));
}

/*
 * Is @bits the end of "lg %r14,8(%r11); lay %r1,D(%r11); lg %r11,0(%r11)" at @pc?
 * The rest of that epilogue drops any number of arguments.
 */
bool uscan_is_v8_unlink(struct uscan *scan, unsigned long pc, u64 bits)
{
	return bits >> 16 == 0xe3b0b0000004ULL && uscan_load_window(scan, pc - 12, 12) &&
	       uinsn_bits(scan->window) == 0xe3e0b0080004e310ULL &&
	       (uinsn_bits(scan->window + 4) & 0xf00000ff) == 0xb0000071;
}

/* Has a path that has moved %r15 also reloaded %r11 and %r14 from V8's link? */
bool uscan_has_left_v8(const struct uscan_path *path)
{
	return uscan_same_value(uscan_path_gpr(path, GPR_FP), uscan_v8_rule.fp) &&
	       uscan_same_value(uscan_path_gpr(path, GPR_RA), uscan_v8_rule.ra);
}

/*
 * V8 compiles a regular expression with its prologue after its body. That saves
 * the registers as C does, and leaves %r11 pointing at them.
 */
bool uscan_follow_regexp(struct uscan *scan, struct uscan_frame *frame, struct uscan_frame *caller)
{
	static const struct uscan_rule rule = {
		.fp = { .how = USCAN_LOAD, .base = GPR_FP, .offset = SAVE_SLOT(GPR_FP) },
		.ra = { .how = USCAN_LOAD, .base = GPR_FP, .offset = SAVE_SLOT(GPR_RA) },
		.sp = { .how = USCAN_LOAD, .base = GPR_FP, .offset = SAVE_SLOT(GPR_SP) },
	};
	struct call_site call;
	unsigned long ip;

	return uscan_is_generated(scan, frame->ip) &&
	       uscan_follow_rule(scan, frame, &rule, caller) && caller->sp == frame->fp &&
	       caller->sp - frame->sp - 1 < MAX_REGEXP_FRAME &&
	       uscan_next_save_area(scan, frame->sp + 8, &ip) == caller->sp &&
	       uscan_call_before(scan, caller->ip, &call) == USCAN_NO_RULE;
}

bool uscan_is_generated(struct uscan *scan, unsigned long addr)
{
	return !(addr & 1) && uscan_enter_text(scan, addr) && scan->text->kind == USER_TEXT_MUTABLE;
}

/* Which convention a function follows, to judge by its rule */
enum uscan_link uscan_link_of(const struct uscan_rule *rule)
{
	if (rule->ra.how != USCAN_LOAD || rule->sp.how != USCAN_SUM)
		return USCAN_UNLINKED;
	if (uscan_same_value(rule->ra, uscan_v8_rule.ra))
		return USCAN_V8;
	return rule->ra.offset == rule->sp.offset + RETURN_SLOT ? USCAN_HOTSPOT : USCAN_UNLINKED;
}

/*
 * The stub by which C enters Java has a back chain too, but saves %r14 with other
 * registers. Return the offset of the return address, for the frame at @pc.
 */
static unsigned int hotspot_return_slot(struct uscan *scan, unsigned long pc)
{
	unsigned int at = 0;

	if (!uscan_enter_text(scan, pc) || !uscan_load_window(scan, pc, ENTRY_STUB_TAIL))
		return RETURN_SLOT;
	while (at + UINSN_MAX_LENGTH <= ENTRY_STUB_TAIL) {
		u64 bits = uinsn_bits(scan->window + at);

		scan->budget--;
		/* lmg %r6,%r14,D(%r15) */
		if ((bits >> 16 & 0xfffff000ffffULL) == 0xeb6ef0000004ULL)
			return uinsn_disp12(bits) + SAVE_SLOT(GPR_RA - 6);
		at += uinsn_length(scan->window + at);
	}
	return RETURN_SLOT;
}

/* Take @sp for the caller's frame. Fails unless HotSpot would find a likely return address. */
bool uscan_link_hotspot(struct uscan *scan, const struct uscan_frame *frame, unsigned long sp,
			struct uscan_frame *caller)
{
	unsigned int slot = hotspot_return_slot(scan, frame->ip);
	unsigned long ip;

	if (sp % 8 || sp <= frame->sp || sp - frame->sp > MAX_FRAME_SIZE ||
	    !uscan_read_word(scan, &ip, sp + slot))
		return false;
	*caller = (struct uscan_frame){ .ip = ip, .sp = sp, .callee_sp = frame->sp };
	if (slot != RETURN_SLOT)
		return !frame->interrupted;
	caller->link = USCAN_HOTSPOT;
	return uscan_is_generated(scan, ip);
}

bool uscan_follow_hotspot(struct uscan *scan, const struct uscan_frame *frame,
			  struct uscan_frame *caller)
{
	unsigned long sp;

	return uscan_read_word(scan, &sp, frame->sp) && uscan_link_hotspot(scan, frame, sp, caller);
}

/*
 * Two links in a row show the convention, which spares a scan that could not be
 * cached. But V8's links look the same, and it may leave a stale one at %r15.
 */
bool uscan_is_hotspot(struct uscan *scan, struct uscan_frame *frame)
{
	struct uscan_frame caller, next;

	if (!uscan_is_generated(scan, frame->ip) || scan->text->has_key ||
	    !uscan_follow_hotspot(scan, frame, &caller) || caller.link != USCAN_HOTSPOT ||
	    !uscan_follow_hotspot(scan, &caller, &next))
		return false;
	if (uscan_follow_rule(scan, frame, &uscan_v8_rule, &next) &&
	    uscan_follows_call(scan, next.ip))
		return false;
	return uscan_follows_call(scan, frame->ip);
}
