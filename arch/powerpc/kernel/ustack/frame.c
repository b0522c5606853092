// SPDX-License-Identifier: GPL-2.0
/*
 * Find the caller of a function that is making a call, and so has a whole frame.
 *
 * The word at r1 says whose convention the frame follows. It is the back chain
 * under the ABI, the return address in Go, and neither in V8.
 */

#include "internal.h"

/* Make @frame the one that returns to @ret with @sp, if that can be a return address. */
bool ustack_return_to(struct ustack *walk, struct ustack_frame *frame, unsigned long ret,
		      unsigned long sp, enum frame_kind kind)
{
	ret = ustack_real_return(ret, sp);
	if (ustack_call_site(walk, ret) == SITE_NONE && !ustack_is_goexit(walk, ret))
		return false;

	frame->ip = ret;
	frame->kind = kind;
	if (kind != FRAME_RETURNED)
		frame->known = 0;
	frame->known &= ~BIT_ULL(REG_LR);
	set_reg(frame, _R1, sp);
	return true;
}

static enum step follow_back_chain(struct ustack *walk, struct ustack_frame *frame,
				   unsigned long chain)
{
	unsigned long ret;

	/* Go's return addresses are mostly in the mapping that was last looked up. */
	if (walk->text.kind >= USER_TEXT_PATCHED && chain - walk->text.start < walk->text.size)
		return STEP_UNKNOWN;
	if (chain % STACK_ALIGN || chain == frame_sp(frame) ||
	    !ustack_word(walk, chain + LR_SAVE, &ret))
		return STEP_UNKNOWN;
	/* Below r1 on the same stack, there are only the frames of calls that are over. */
	if (chain < frame_sp(frame) && !(ret && ustack_switched_stacks(walk, frame->ip)))
		return STEP_UNKNOWN;
	if (!ret)
		return STEP_ROOT;
	return ustack_return_to(walk, frame, ret, chain, FRAME_CALLING) ? STEP_DONE : STEP_UNKNOWN;
}

enum step ustack_leave_frame(struct ustack *walk, struct ustack_frame *frame)
{
	unsigned long top;
	enum step step;

	if (!ustack_word(walk, frame_sp(frame), &top))
		return STEP_UNKNOWN;

	step = ustack_leave_v8(walk, frame, top);
	if (step != STEP_UNKNOWN || frame->kind == FRAME_V8)
		return step;
	if (!top)
		return ustack_is_cgo_call(walk, frame->ip) ? STEP_READ_ON : STEP_ROOT;
	return follow_back_chain(walk, frame, top) ?: ustack_leave_go(walk, frame, top);
}
