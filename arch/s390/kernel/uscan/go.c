// SPDX-License-Identifier: GPL-2.0
/*
 * The places where Go's runtime departs from its own compiler's frames
 */

#include "internal.h"

#define GPR_KEPT_SP	7

#define IPM_AND_STORE	0xb22200a0e3e0ULL	/* ipm %r10; stg %r14,... */
#define LGR_R7_R15	0xb904007f
#define MAX_LEAD	40
#define MAX_CLOCK_SIZE	512

/* A goroutine starts as if called from the "nopr; brasl %r14" of runtime.goexit. */
bool uscan_is_go_root(struct uscan *scan, unsigned long addr)
{
	return uscan_enter_text(scan, addr) && uscan_load_window(scan, addr - 2, 10) &&
	       uinsn_bits(scan->window) >> 32 == 0x0700c0e5 &&
	       uinsn_bits(scan->window + 8) >> 48 == 0x0700;
}

/*
 * Is @prologue that of asyncPreempt? A signal handler has made up the call to
 * it, from anywhere and with a word pushed, so no rule leads on from there.
 */
bool uscan_is_go_preemption(struct uscan *scan, unsigned long prologue)
{
	return uscan_load_window(scan, prologue - 4, 6) &&
	       uinsn_bits(scan->window) >> 16 == IPM_AND_STORE;
}

/* Has the function at @entry kept its stack pointer in %r7 by the time that it reaches @pc? */
static bool keeps_stack_in_r7(struct uscan *scan, unsigned long entry, unsigned long pc)
{
	unsigned int at;

	if (!uscan_enter_text(scan, entry) || !uscan_load_window(scan, entry, MAX_LEAD))
		return false;
	for (at = 0; at + 4 <= MAX_LEAD && entry + at < pc; at += uinsn_length(scan->window + at)) {
		if (uinsn_bits(scan->window + at) >> 32 == LGR_R7_R15)
			return uscan_is_one_function(scan, entry, pc);
	}
	return false;
}

/* Is @sp the frame of the function at @frame->ip, which has moved to another stack since? */
static bool leave_kept_frame(struct uscan *scan, const struct uscan_frame *frame, unsigned long sp,
			     struct uscan_frame *caller)
{
	struct uscan_frame kept = { .ip = frame->ip, .sp = sp };
	struct call_site call;
	struct uscan_rule rule;
	unsigned long ip;

	return !(sp % 8) && uscan_read_word(scan, &ip, sp) &&
	       uscan_call_before(scan, ip, &call) == USCAN_NO_RULE &&
	       frame->ip - call.to < MAX_CLOCK_SIZE && keeps_stack_in_r7(scan, call.to, frame->ip) &&
	       uscan_read_prologue(scan, call.to, call.to + MAX_LEAD, &rule) &&
	       uscan_follow_rule(scan, &kept, &rule, caller) && caller->ip == ip;
}

/*
 * Go reads the time by calling the vDSO on the system stack. The vDSO's function
 * has either left %r7 alone, or saved it in the frame of the vDSO's wrapper.
 */
bool uscan_follow_go_clock(struct uscan *scan, const struct uscan_frame *frame,
			   struct uscan_frame *caller)
{
	unsigned long sp;

	if (scan->budget <= 0)
		return false;
	if (uscan_register(scan, GPR_KEPT_SP, &sp) && leave_kept_frame(scan, frame, sp, caller))
		return true;
	return frame->callee_sp &&
	       uscan_read_word(scan, &sp, frame->callee_sp + SAVE_SLOT(GPR_KEPT_SP)) &&
	       leave_kept_frame(scan, frame, sp, caller);
}
