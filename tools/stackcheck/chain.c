// SPDX-License-Identifier: GPL-2.0
/* Judges a user call chain: could each frame have been called by the next? */
#include <string.h>

#include "cfi.h"
#include "flow.h"
#include "judge.h"

/* Which of ppc64's stale entries a chain still has */
enum slots { SLOTS_ALL, SLOTS_BUT_FIRST, SLOTS_NONE };

struct walk {
	const struct process *process;
	struct verdict verdict;
	struct place frame;
	size_t at;
	bool interrupted;	/* frame is no return address */
	bool is_signal;		/* frame is in a signal trampoline */
	size_t stale;		/* entries to skip before the next frame */
	size_t stale_later;	/* and before the one after it */
};

/* Finds out what follows an interrupted address; false if there is no telling. */
static bool look_at_interrupted(struct walk *walk, bool has_slot)
{
	struct image *image = walk->frame.image;
	const struct frame_rules *rules;
	struct sigframe unused;
	enum layout layout;

	if (!image) {
		verdict_need_code(&walk->verdict, walk->process, &walk->frame, &walk->frame,
				  walk->at, "the interrupted address is not in any code");
		return false;
	}
	walk->is_signal = image_sigframe(image, walk->frame.addr, &unused);
	if (!has_slot || !image->arch->link_slot)
		return true;
	if (walk->is_signal) {
		walk->stale = 1;
		return true;
	}
	rules = cfi_rules(image, walk->frame.addr);
	if (!rules) {
		verdict_note(&walk->verdict, IS_UNJUDGED, &walk->frame, walk->at,
			     "no unwind rules say what the link register holds here");
		return false;
	}
	layout = cfi_layout(image->arch, rules);
	walk->stale = layout == LAYOUT_STALE_CALLER;
	walk->stale_later = layout == LAYOUT_CALLER_STALE;
	return true;
}

/* Moves on to the return address @ret; false if nothing beyond it can be judged. */
static bool return_to(struct walk *walk, const struct place *ret)
{
	const struct place *callee = &walk->frame;

	if (!verdict_need_code(&walk->verdict, walk->process, ret, callee, walk->at,
			       "the return address is not in any code"))
		/* A vDSO that we lack may hide a signal frame. */
		return ret->file && strcmp(ret->file->path, "[vdso]");
	walk->is_signal = flow_is_sigreturn(ret);
	if (walk->is_signal)
		walk->verdict.through_pointer++;
	else
		verdict_link(&walk->verdict, walk->process, ret, callee,
			     callee->addr - !walk->interrupted, walk->at);
	return true;
}

static struct verdict walk_chain(const struct process *process, const u64 *ips, size_t count,
				 enum slots slots)
{
	struct walk walk = {
		.process = process,
		.frame = process_place(process, ips[0]),
		.interrupted = true,
	};

	/* A sample in exec has the address of a program that is gone. */
	if (!maps_are_empty(&process->maps) && !walk.frame.file) {
		verdict_note(&walk.verdict, IS_UNJUDGED, &walk.frame, 0,
			     "no code is mapped here (during an exec?)");
		return walk.verdict;
	}
	while (walk.verdict.truth != IS_WRONG) {
		bool has_slot = slots == SLOTS_ALL || (slots == SLOTS_BUT_FIRST && walk.at);
		bool after_signal;
		struct place next;

		if (walk.interrupted && !look_at_interrupted(&walk, has_slot))
			break;
		walk.at += 1 + walk.stale;
		walk.stale = walk.stale_later;
		walk.stale_later = 0;
		if (walk.at >= count)
			break;
		next = process_place(process, ips[walk.at]);
		after_signal = walk.is_signal;
		walk.is_signal = false;
		if (!after_signal && !return_to(&walk, &next))
			break;
		walk.frame = next;
		walk.interrupted = after_signal;
	}
	return walk.verdict;
}

static bool proves_something(const struct verdict *verdict)
{
	return verdict->truth == IS_TRUE && verdict->proven + verdict->through_pointer;
}

/*
 * Depending on its version and the machine it was built for, perf removes none of ppc64's stale
 * entries, the first, or all. The text does not say, so a chain is wrong only if it is so each way.
 */
struct verdict judge_chain(const struct process *process, const u64 *ips, size_t count,
			   bool link_slots)
{
	enum slots slots = link_slots ? SLOTS_ALL : SLOTS_NONE;
	struct verdict best = walk_chain(process, ips, count, slots);

	while (!proves_something(&best) && slots++ < SLOTS_NONE) {
		struct verdict other = walk_chain(process, ips, count, slots);

		if (other.truth == IS_TRUE || other.truth < best.truth ||
		    (other.truth == best.truth && other.at > best.at))
			best = other;
	}
	return best;
}
