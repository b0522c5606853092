// SPDX-License-Identifier: GPL-2.0
/*
 * The frame of a function that is throwing an exception.
 *
 * libgcc enters a handler by overwriting the registers that _Unwind_Resume() or
 * its like has saved, and letting it return. The save area then describes the
 * handler. The real return address is still in the frame's own unwind context,
 * in the word after the frame's end address.
 */

#include "internal.h"

/* The frame holds two contexts. */
#define MIN_FRAME_SIZE		768
#define MAX_FRAME_SIZE		2048
#define MAX_INSNS		32

/* Does the code at @pc go straight to a store over the return address that @rule would load? */
bool uscan_is_throwing(struct uscan *scan, unsigned long pc, const struct uscan_rule *rule)
{
	unsigned int i;

	if (rule->ra.base != GPR_SP || rule->ra.offset < MIN_FRAME_SIZE ||
	    rule->ra.offset > MAX_FRAME_SIZE)
		return false;
	for (i = 0; i < MAX_INSNS; i++) {
		const u8 *insn = uscan_fetch(scan, pc);
		struct uinsn_branch branch;
		u64 bits;

		if (!insn || uinsn_kind(uinsn_op(insn)) == UINSN_LMG)
			break;
		scan->budget -= COST_INSN;
		bits = uinsn_bits(insn);
		if (uinsn_kind(uinsn_op(insn)) == UINSN_STG && uinsn_field(bits, 16) == GPR_SP &&
		    uinsn_disp20(bits) == rule->ra.offset)
			return true;
		uinsn_branch(&branch, uinsn_op(insn), bits);
		if (branch.flow != UINSN_NEXT && branch.flow != UINSN_CALL &&
		    (branch.flow != UINSN_DIRECT || !branch.always))
			break;
		pc += branch.always ? branch.distance : uinsn_length(insn);
	}
	return false;
}

bool uscan_follow_thrower(struct uscan *scan, const struct uscan_frame *frame,
			  struct uscan_frame *caller)
{
	unsigned long sp = frame->sp + frame->rule.ra.offset - SAVE_SLOT(GPR_RA), at, word;

	for (at = frame->sp + SAVE_AREA_SIZE; at < sp; at += sizeof(word)) {
		scan->budget -= 2;
		if (!uscan_read_word(scan, &word, at))
			break;
		if (word != sp + SAVE_AREA_SIZE)
			continue;
		*caller = (struct uscan_frame){ .sp = sp, .callee_sp = frame->sp };
		if (uscan_read_word(scan, &caller->ip, at + sizeof(word)) &&
		    uscan_follows_call(scan, caller->ip))
			return true;
	}
	return false;
}
