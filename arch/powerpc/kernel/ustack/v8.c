// SPDX-License-Identifier: GPL-2.0
/*
 * V8's frames, in its generated code and its built-in functions. They are linked
 * through r31, which points into this record:
 *
 *	  8	the return address
 *	  0	the caller's r31, or -1 where C++ has called V8
 *	 -8	a constant pool
 *	-16	a tagged pointer to a context, or a small number for the frame's type
 *
 * To call C++, V8 pushes an ABI frame with a null back chain.
 */

#include "internal.h"

#define RECORD_RETURN	8
#define RECORD_TYPE	(-16)
#define RECORD_END	16

#define ENTRY_LINK	(-1UL)
#define MAX_TYPE	128

/* In an exit frame, this word of the record points to just above the ABI frame. */
#define EXIT_SP		(-24)
#define ABI_FRAME_SIZE	96
#define MAX_EXIT_WORDS	24

#define REGEXP_LINK	48
#define MAX_REGEXP_FRAME 4096

/* V8's default limit on a whole stack is a little below this. */
#define MAX_FRAME_SIZE	SZ_1M

static bool is_above(unsigned long fp, unsigned long sp)
{
	return !(fp % sizeof(long)) && fp + RECORD_TYPE - sp < MAX_FRAME_SIZE;
}

static bool follows_call(struct ustack *walk, unsigned long ret)
{
	return ustack_call_site(walk, ret) >= SITE_UNREADABLE;
}

static bool read_record(struct ustack *walk, unsigned long fp, unsigned long sp,
			unsigned long *link, unsigned long *ret)
{
	unsigned long type;

	if (!is_above(fp, sp) || !ustack_word(walk, fp, link) ||
	    (*link != ENTRY_LINK && !is_above(*link, fp + RECORD_END)) ||
	    !ustack_word(walk, fp + RECORD_TYPE, &type))
		return false;
	if (*link == ENTRY_LINK)
		return type == 2 || type == 4;
	return ((type & 1) || (type && type < MAX_TYPE)) &&
	       ustack_word(walk, fp + RECORD_RETURN, ret) && follows_call(walk, *ret);
}

/* A back chain that ends below r31 is that of C++ which has yet to use the register. */
static bool is_back_chain(const struct ustack_frame *frame, unsigned long top, unsigned long fp)
{
	return frame->kind != FRAME_V8 && top > frame_sp(frame) && top < fp && !(top & 1);
}

/* Is the innermost frame on the stack one of V8's? */
bool ustack_in_v8(struct ustack *walk, struct ustack_frame *frame)
{
	unsigned long fp, top, link, ret;

	return ustack_reg(walk, frame, _R31, &fp) && is_above(fp, frame_sp(frame)) &&
	       ustack_word(walk, frame_sp(frame), &top) && !is_back_chain(frame, top, fp) &&
	       read_record(walk, fp, frame_sp(frame), &link, &ret);
}

/*
 * The C++ that V8 has called has taken r31 over. @kept is the word above the ABI
 * frame: the return address in an exit frame, and otherwise the previous r1.
 */
static bool recover_fp(struct ustack *walk, struct ustack_frame *frame, unsigned long kept,
		       unsigned long *fp)
{
	unsigned long above = frame_sp(frame) + ABI_FRAME_SIZE + sizeof(long), word;

	if (kept != frame->ip)
		return is_above(kept - RECORD_TYPE, frame_sp(frame)) && walk->saved_r31 &&
		       ustack_word(walk, walk->saved_r31, fp);

	for (int i = 0; i < MAX_EXIT_WORDS; i++) {
		*fp = above + i * sizeof(long) - EXIT_SP;
		if (!ustack_word(walk, *fp + EXIT_SP, &word))
			break;
		if (word == above)
			return true;
	}
	return false;
}

/* DirectCEntry has no frame, and keeps its return address above the ABI's. */
static bool is_direct_entry(struct ustack *walk, unsigned long ip)
{
	u32 insn;

	return ustack_insn(walk, ip, &insn) && insn == PPC_RAW_LD(_R0, _R1, ABI_FRAME_SIZE);
}

/* Leave @frame if it is one of V8's. @top is the word at its r1. */
enum step ustack_leave_v8(struct ustack *walk, struct ustack_frame *frame, unsigned long top)
{
	unsigned long sp = frame_sp(frame), fp, kept, link, ret;
	bool has_fp = ustack_reg(walk, frame, _R31, &fp);

	if (!top && frame->kind != FRAME_V8 && ustack_word(walk, sp + ABI_FRAME_SIZE, &kept)) {
		if (kept != frame->ip && is_direct_entry(walk, frame->ip))
			return ustack_return_to(walk, frame, kept, sp, FRAME_CALLING) ?
			       STEP_DONE : STEP_UNKNOWN;
		has_fp = has_fp || recover_fp(walk, frame, kept, &fp);
	}
	if (!has_fp || is_back_chain(frame, top, fp) || !read_record(walk, fp, sp, &link, &ret))
		return STEP_UNKNOWN;
	if (link == ENTRY_LINK)
		return STEP_READ_ON;

	if (!ustack_return_to(walk, frame, ret, fp + RECORD_END, FRAME_V8))
		return STEP_UNKNOWN;
	set_reg(frame, _R31, link);
	return STEP_DONE;
}

/* A compiled regular expression points r31 at the registers that it has saved, r31 last. */
bool ustack_leave_regexp(struct ustack *walk, struct ustack_frame *frame)
{
	unsigned long saved, fp, ret, link, next;

	if (!ustack_is_generated(walk, frame->ip) || !ustack_reg(walk, frame, _R31, &saved) ||
	    saved - frame_sp(frame) > MAX_REGEXP_FRAME ||
	    /* An ordinary frame's caller may have its own record at that distance. */
	    !ustack_word(walk, saved, &link) || link == saved + REGEXP_LINK ||
	    !ustack_word(walk, saved + REGEXP_LINK, &fp) ||
	    !ustack_word(walk, saved + REGEXP_LINK + RECORD_RETURN, &ret) ||
	    ustack_call_site(walk, ret) != SITE_CALL ||
	    !read_record(walk, fp, saved, &link, &next) ||
	    !ustack_return_to(walk, frame, ret, saved + REGEXP_LINK + RECORD_END, FRAME_V8))
		return false;
	set_reg(frame, _R31, fp);
	return true;
}
