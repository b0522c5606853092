// SPDX-License-Identifier: GPL-2.0
/*
 * The frame of a function that is throwing an exception.
 *
 * libgcc enters a handler by overwriting the registers that _Unwind_Resume() or
 * its like has saved, and then letting it return. From that point, its LR save
 * word holds an address in the handler's function. The real return address is
 * still in the frame's struct _Unwind_Context, in the word after the frame's
 * end address.
 */

#include "internal.h"

/* The frame holds two contexts and every register. */
#define MIN_FRAME_SIZE	2048
#define MAX_FRAME_SIZE	8192

#define MAX_EPILOGUE_INSNS	160

/* Does the code run straight to a return that moves r1 to some other frame? */
static bool is_entering_handler(struct ustack *walk, unsigned long ip)
{
	u32 insn;

	for (int i = 0; i < MAX_EPILOGUE_INSNS && walk->budget-- > 0; i++, ip += INSN_SIZE) {
		if (!ustack_insn(walk, ip, &insn) || always_traps(insn) || is_push(insn))
			break;
		if (is_x(insn, X_ADD) && get_rt(insn) == _R1 && get_ra(insn) == _R1)
			return i > 0;
		if (!is_branch(insn) || branch_is_call(insn))
			continue;
		if (get_op(insn) != OP_B)
			break;
		ip = direct_target(insn, ip) - INSN_SIZE;
	}
	return false;
}

/* Leave @frame if its saved return address may have been replaced. */
enum step ustack_leave_thrower(struct ustack *walk, struct ustack_frame *frame)
{
	unsigned long sp = frame_sp(frame), chain, word, ret;

	if (!ustack_word(walk, sp, &chain) || chain - sp < MIN_FRAME_SIZE ||
	    chain - sp > MAX_FRAME_SIZE || !is_entering_handler(walk, frame->ip))
		return STEP_UNKNOWN;

	for (unsigned long at = chain; (at -= sizeof(word)) > sp;) {
		walk->budget -= EXECUTE_COST;
		if (walk->budget <= 0 || !ustack_word(walk, at, &word))
			return STEP_ROOT;
		if (word == chain && ustack_word(walk, at + sizeof(word), &ret) &&
		    ustack_return_to(walk, frame, ret, chain, FRAME_CALLING))
			return STEP_DONE;
	}
	/* The epilogue is shared with a path that has made no context. */
	return STEP_UNKNOWN;
}
