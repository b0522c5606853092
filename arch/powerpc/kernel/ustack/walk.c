// SPDX-License-Identifier: GPL-2.0
/*
 * The step from a function to its caller. It fails rather than guess, so a
 * stack may be short but is not false.
 */

#include "internal.h"

/* A step that is longer than this is taken to be to another stack. */
#define MAX_FRAME_SIZE	SZ_1M

/* libgcc replaces a return address from two calls down, through a PLT stub or memcpy(). */
#define MAX_THROW_DEPTH	2

/* Refuse to come back to a part of a stack that has been walked. */
static __always_inline bool note_progress(struct ustack *walk)
{
	struct ustack_range *last = &walk->stacks.at[walk->stacks.nr - 1], *range;
	unsigned long sp = frame_sp(&walk->frame);

	for (range = walk->stacks.at; range < last; range++) {
		if (sp >= range->start && sp <= range->end)
			return false;
	}
	if (sp - last->end <= MAX_FRAME_SIZE) {
		last->end = sp;
		return true;
	}
	if ((sp >= last->start && sp <= last->end) || walk->stacks.nr == MAX_STACKS)
		return false;
	walk->stacks.at[walk->stacks.nr++] = (struct ustack_range){ sp, sp };
	return true;
}

/* Begin a walk at @walk->frame, in which the caller has set the address and every register. */
void ustack_start(struct ustack *walk, int budget)
{
	unsigned long sp = frame_sp(&walk->frame);

	walk->budget = budget;
	walk->window.addr = -sizeof(walk->window.insns);
	walk->stacks.at[0] = (struct ustack_range){ sp, sp };
	walk->stacks.nr = 1;
	ustack_resume(walk);
}

/* Go on from registers that the caller has found in a signal frame. */
bool ustack_resume(struct ustack *walk)
{
	walk->frame.kind = FRAME_INTERRUPTED;
	walk->frame.known = ALL_REGS;
	walk->frame.unread = 0;
	walk->depth = 0;
	walk->left_vdso = false;
	walk->saved_r31 = 0;
	walk->stores.nr = 0;
	return !(walk->frame.ip % INSN_SIZE) && note_progress(walk);
}

static bool is_same_caller(const struct ustack_frame *a, const struct ustack_frame *b)
{
	return a->ip == b->ip && (frame_sp(a) == frame_sp(b) || a->kind == FRAME_V8);
}

/* The code ahead gave no sure answer, so weigh what it gave against the code behind. */
static noinline bool weigh(struct ustack *walk, enum ahead ahead, const struct ustack_frame *caller)
{
	struct ustack_frame other;
	enum behind behind = ustack_read_behind(walk, &other);

	if (behind == BEHIND_CALLER ||
	    (behind == BEHIND_HINT && ahead && is_same_caller(&other, caller)))
		walk->frame = other;
	else if (ahead == AHEAD_TAIL_CALL && behind == BEHIND_NOTHING)
		walk->frame = *caller;
	else
		return false;
	return true;
}

static bool leave_by_code(struct ustack *walk, bool to_return)
{
	struct ustack_frame caller;
	enum ahead ahead = ustack_read_ahead(walk, to_return, &caller);

	if (ahead == AHEAD_CALLER) {
		walk->frame = caller;
		return true;
	}
	return ahead != AHEAD_ROOT && !to_return && walk->frame.kind == FRAME_INTERRUPTED &&
	       (weigh(walk, ahead, &caller) || ustack_leave_go_clock(walk, &walk->frame) ||
		ustack_leave_regexp(walk, &walk->frame));
}

static bool leave(struct ustack *walk)
{
	struct ustack_frame *frame = &walk->frame;
	enum step step = STEP_UNKNOWN;

	/* The vDSO leaves its caller's frame alone, since there may be none. */
	if (in_vdso(walk, frame->ip))
		return leave_by_code(walk, true);
	if (walk->depth <= MAX_THROW_DEPTH && frame->kind != FRAME_V8)
		step = ustack_leave_thrower(walk, frame);
	if (step != STEP_UNKNOWN)
		return step == STEP_DONE;

	if (frame->kind == FRAME_INTERRUPTED ||
	    (frame->kind == FRAME_RETURNED &&
	     ustack_call_needs_no_frame(walk, frame->ip - INSN_SIZE)))
		return leave_by_code(walk, false);
	step = ustack_leave_frame(walk, frame);
	if (step == STEP_DONE)
		return true;
	/* Go calls the vDSO on another stack, with no frame there. */
	return (step == STEP_READ_ON || walk->left_vdso) && leave_by_code(walk, true);
}

/* The outermost callee that has used r31 has saved it at the end of its frame. */
static void note_saved_r31(struct ustack *walk)
{
	unsigned long sp = frame_sp(&walk->frame);

	walk->saved_r31 = walk->frame.kind == FRAME_CALLING ? sp - sizeof(long) : 0;
}

/* Move @walk->frame on to its caller. Returns false if there is none, or no telling. */
bool ustack_step(struct ustack *walk)
{
	bool from_vdso = in_vdso(walk, walk->frame.ip);

	walk->absent = 0;
	if (!leave(walk))
		return false;
	walk->left_vdso = from_vdso;

	/* Only a helper's stores are of use to the function that it returns to. */
	if (walk->frame.kind != FRAME_RETURNED)
		walk->stores.nr = 0;
	walk->depth = walk->frame.kind == FRAME_INTERRUPTED ? 0 : walk->depth + 1;
	note_saved_r31(walk);
	return note_progress(walk);
}

/* Only its back chain can lead on from here, and the next caller is likely to be in a file. */
static bool is_usual(const struct ustack *walk)
{
	return walk->frame.kind == FRAME_CALLING && walk->frame.known == BIT_ULL(_R1) &&
	       walk->depth > MAX_THROW_DEPTH && !in_vdso(walk, walk->frame.ip) &&
	       walk->text.kind >= USER_TEXT_PATCHED && !in_vdso(walk, walk->text.start);
}

/* Does a call precede @ret, with both in the mapping that was last looked up? */
static bool follows_usual_call(struct ustack *walk, unsigned long ret)
{
	unsigned long call = ret - INSN_SIZE;
	u32 insn;

	return !(ret % INSN_SIZE) && call - walk->text.start < walk->text.size - INSN_SIZE &&
	       ustack_copy(walk, &insn, call, INSN_SIZE) && is_call(insn);
}

/**
 * ustack_follow_usual() - Report callers for as long as they have the ABI's frames
 * @walk: stands at the function that was last reported, before and after
 * @consume: is given each return address, none of which is a trampoline
 * @cookie: is passed to @consume
 *
 * This does what ustack_step() would do with most frames, in a fraction of the time.
 *
 * Return: false if the walk is over.
 */
bool ustack_follow_usual(struct ustack *walk, bool (*consume)(void *cookie, unsigned long ip),
			 void *cookie)
{
	struct ustack_frame *frame = &walk->frame;
	unsigned long header[HEADER_SIZE / sizeof(long)], checked = 0;

	if (!is_usual(walk) || !ustack_word(walk, frame_sp(frame), &header[0]))
		return true;

	for (;;) {
		unsigned long chain = header[0], ret;

		if (chain % STACK_ALIGN || chain <= frame_sp(frame) ||
		    chain - walk->text.start < walk->text.size ||
		    !ustack_copy(walk, header, chain, sizeof(header)))
			break;
		ret = header[LR_SAVE / sizeof(long)];
		if (!ret || (ret != checked && !follows_usual_call(walk, ret)))
			break;

		checked = ret;
		frame->ip = ret;
		frame->reg[_R1] = chain;
		walk->left_vdso = false;
		if (!note_progress(walk) || !consume(cookie, ret))
			return false;
	}
	note_saved_r31(walk);
	return true;
}
