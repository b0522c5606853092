// SPDX-License-Identifier: GPL-2.0
/*
 * Find the caller of interrupted code that HotSpot may have generated.
 *
 * The link at %r15 always leads to a frame, so the question is whether the code
 * has made that frame yet. HotSpot stores %r14 before it makes one, and uses %r14
 * for anything only while it has one. Failing that, two more registers tell.
 */

#include "internal.h"

#define GPR_LINK	9	/* in the interpreter, until it calls a method */
#define GPR_SENDER	10	/* the caller's %r15, from that call until there is a frame */

/* An adapter grows the caller's frame by no more than this. */
#define MAX_GROWTH	4096
#define MAX_STUB_SIZE	256

#define JG		0xc0f4

/* The link at %r15, or the one that is about to be stored there */
static bool read_link(struct uscan *scan, const struct uscan_frame *frame,
		      const struct uscan_lead_in *lead, unsigned long *link)
{
	const u8 *insn;

	if (lead->stage == USCAN_SETTLED)
		return uscan_read_word(scan, link, frame->sp);
	insn = lead->stage == USCAN_MOVED && uscan_enter_text(scan, frame->ip) ?
	       uscan_fetch(scan, frame->ip) : NULL;
	return insn && uinsn_kind(uinsn_op(insn)) == UINSN_STG &&
	       !uinsn_disp20(uinsn_bits(insn)) &&
	       uscan_register(scan, uinsn_field(uinsn_bits(insn), 8), link);
}

static bool step_frameless(unsigned long r14, unsigned long sp, const struct uscan_frame *frame,
			   struct uscan_frame *caller)
{
	*caller = (struct uscan_frame){
		.ip = r14, .sp = sp, .callee_ip = frame->ip, .callee_sp = frame->sp,
		.link = USCAN_HOTSPOT, .unbacked = true,
	};
	return !(sp % 8);
}

/* A stub that the interpreter calls has the same registers, but a real return address. */
static bool is_interpreting(struct uscan *scan, const struct uscan_lead_in *lead,
			    unsigned long r14, unsigned long link)
{
	const unsigned int call_gprs = GPR(GPR_LINK) | GPR(GPR_SENDER);
	struct call_site call;
	unsigned long r9;

	if (!uscan_register(scan, GPR_LINK, &r9))
		return false;
	if (lead->stage == USCAN_MOVED)
		return r9 == link;
	return (r9 == link || (lead->computed & call_gprs) == call_gprs) &&
	       uscan_call_before(scan, r14, &call) == USCAN_NO_CALL;
}

/* Has the call before %r14 led straight here, to a stub that looks a method up? */
static bool is_dispatching(struct uscan *scan, const struct uscan_frame *frame, unsigned long r14)
{
	struct call_site call;

	if (!uscan_is_generated(scan, r14) || uscan_call_before(scan, r14, &call) != USCAN_NO_RULE)
		return false;
	/* Until the next safepoint, a call that has been changed goes by "iihf; iilf; jg". */
	if (frame->ip - call.to >= MAX_STUB_SIZE && uscan_is_generated(scan, call.to) &&
	    uscan_load_window(scan, call.to + 12, 6) && uinsn_bits(scan->window) >> 48 == JG)
		call.to += 12 + 2 * uinsn_imm32(uinsn_bits(scan->window));
	return frame->ip - call.to < MAX_STUB_SIZE && r14 - call.to >= MAX_STUB_SIZE;
}

/* Is the code on its way into a method? Then return the caller's stack pointer. */
static unsigned long find_sender(struct uscan *scan, const struct uscan_frame *frame,
				 unsigned long r14, unsigned long link)
{
	unsigned long sender, its_link;

	/* Code that has just been returned to has such registers too. */
	if (frame->ip - r14 < MAX_GROWTH || !uscan_is_generated(scan, r14) ||
	    !uscan_register(scan, GPR_SENDER, &sender) || sender - frame->sp >= MAX_GROWTH)
		return 0;
	return uscan_read_word(scan, &its_link, sender) && its_link == link ? sender : 0;
}

bool uscan_step_hotspot(struct uscan *scan, const struct uscan_frame *frame,
			const struct uscan_clues *clues, const struct uscan_lead_in *lead,
			struct uscan_frame *caller)
{
	bool has_r14 = !(lead->computed & GPR(GPR_RA));
	unsigned long r14, link, sender;

	if (!uscan_register(scan, GPR_RA, &r14))
		return false;
	if (lead->stage <= USCAN_ENTERING && uscan_follow_hotspot(scan, frame, caller)) {
		if (lead->stage == USCAN_ENTERING || clues->saves_r14)
			return has_r14 && step_frameless(r14, frame->sp, frame, caller);
		if (clues->uses_r14 || !has_r14)
			return true;
		if (caller->ip != r14 && is_dispatching(scan, frame, r14))
			return step_frameless(r14, frame->sp, frame, caller);
	}

	if (!read_link(scan, frame, lead, &link) || !uscan_link_hotspot(scan, frame, link, caller))
		return false;
	if (!clues->saves_r14 && is_interpreting(scan, lead, r14, link))
		return true;
	sender = has_r14 ? find_sender(scan, frame, r14, link) : 0;
	return sender && step_frameless(r14, sender, frame, caller);
}
