// SPDX-License-Identifier: GPL-2.0
/*
 * The places where Go's runtime departs from its own compiler's frames
 */

#include "internal.h"

#define GPR_KEPT_SP	7
#define GPR_SCRATCH	10
#define GPR_GOROUTINE	13

#define IPM_AND_STORE	0xb22200a0e3e0ULL	/* ipm %r10; stg %r14,... */
#define LOAD_SCRATCH	0xe3a0f0000004ULL	/* lg %r10,D(%r15) */
#define LOAD_MASK	(0xfffff000ffffULL << 16)	/* all but a short displacement */
#define LGR_R5_R14	0xb904005e
#define LGR_R7_R15	0xb904007f
#define MAX_LEAD	40
#define MAX_SWITCHER_SIZE 512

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

/* Is the branch at @pc, by @gpr, the one with which asyncPreempt goes back to that place? */
bool uscan_is_go_resumption(struct uscan *scan, unsigned long pc, unsigned int gpr)
{
	return gpr == GPR_SCRATCH && uscan_load_window(scan, pc - 6, 6) &&
	       uinsn_is_below_base(uinsn_bits(scan->window), LOAD_SCRATCH);
}

/* A function calls for more stack before it has a frame, with "lgr %r5,%r14; brasl". */
bool uscan_follows_morestack(struct uscan *scan, unsigned long addr)
{
	return !uscan_load_window(scan, addr - 10, 4) ||
	       uinsn_bits(scan->window) >> 32 == LGR_R5_R14;
}

/* Just after "lg %r15,D(%r13)", the stack is another goroutine's, and the frame is not on it. */
bool uscan_has_switched_goroutine(struct uscan *scan, unsigned long pc)
{
	return uscan_enter_text(scan, pc) &&
	       uscan_has_before(scan, pc, MAX_LEAD, LOAD_MASK, 0xe3f0d0000004ULL << 16);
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

/*
 * Is @sp the frame of the function at @frame->ip, which has moved to another stack
 * since? Then return that function's entry.
 */
static unsigned long leave_old_frame(struct uscan *scan, const struct uscan_frame *frame,
				     unsigned long sp, struct uscan_frame *caller)
{
	struct uscan_frame old = { .ip = frame->ip, .sp = sp };
	struct call_site call;
	struct uscan_rule rule;
	unsigned long ip;

	if (sp % 8 || !uscan_read_word(scan, &ip, sp) ||
	    uscan_call_before(scan, ip, &call) != USCAN_NO_RULE ||
	    frame->ip - call.to >= MAX_SWITCHER_SIZE || !uscan_enter_text(scan, call.to) ||
	    !uscan_read_prologue(scan, call.to, call.to + MAX_LEAD, &rule) ||
	    !uscan_follow_rule(scan, &old, &rule, caller) || caller->ip != ip)
		return 0;
	return call.to;
}

static bool leave_clock(struct uscan *scan, const struct uscan_frame *frame, unsigned long sp,
			struct uscan_frame *caller)
{
	unsigned long entry = leave_old_frame(scan, frame, sp, caller);

	return entry && keeps_stack_in_r7(scan, entry, frame->ip);
}

/*
 * After its call, systemstack goes from the system's goroutine to the thread, to the
 * program's goroutine and to its stack: "lg %r3; lg %r13; brasl; lg %r15".
 */
static bool find_goroutine_stack(struct uscan *scan, unsigned long addr, unsigned long *sp)
{
	static const struct {
		u8 at;
		u64 bits;
	} loads[] = {
		{ 0, 0xe330d0000004ULL }, { 6, 0xe3d030000004ULL }, { 18, 0xe3f0d0000004ULL },
	};
	unsigned int i;

	if (!uscan_enter_text(scan, addr) || !uscan_load_window(scan, addr, 24) ||
	    !uscan_register(scan, GPR_GOROUTINE, sp))
		return false;
	for (i = 0; i < sizeof(loads) / sizeof(*loads); i++) {
		u64 bits = uinsn_bits(scan->window + loads[i].at);

		if ((bits & LOAD_MASK) >> 16 != loads[i].bits ||
		    !uscan_read_word(scan, sp, *sp + uinsn_disp12(bits)))
			return false;
	}
	return true;
}

/*
 * Go runs some of its runtime on the system stack, and the vDSO too. The vDSO's
 * function has either left %r7 alone, or saved it in the frame of its wrapper.
 */
bool uscan_follow_go_switch(struct uscan *scan, const struct uscan_frame *frame,
			    struct uscan_frame *caller)
{
	unsigned long sp;

	if (scan->budget <= 0)
		return false;
	if (uscan_register(scan, GPR_KEPT_SP, &sp) && leave_clock(scan, frame, sp, caller))
		return true;
	if (!frame->callee_sp)
		return false;
	if (find_goroutine_stack(scan, frame->ip, &sp))
		return leave_old_frame(scan, frame, sp, caller);
	return uscan_read_word(scan, &sp, frame->callee_sp + SAVE_SLOT(GPR_KEPT_SP)) &&
	       leave_clock(scan, frame, sp, caller);
}
