// SPDX-License-Identifier: GPL-2.0
/* What the judges of chains and of branches have in common. */
#include "fit.h"
#include "flow.h"
#include "judge.h"

bool mappings_may_be_missing;

/* Keeps the first of the worst. */
void verdict_note(struct verdict *verdict, enum truth truth, const struct place *place, size_t at,
		  const char *why)
{
	if (truth <= verdict->truth)
		return;
	verdict->truth = truth;
	verdict->place = *place;
	verdict->at = at;
	verdict->why = why;
}

/* Can the code at @place be read? If there provably is none, @blamed is wrong for reason @why. */
bool verdict_need_code(struct verdict *verdict, const struct process *process,
		       const struct place *place, const struct place *blamed, size_t at,
		       const char *why)
{
	if (place_is_unreadable(place))
		fit_note_unreadable(place->file);
	if (place_is_unreadable(place))
		verdict_note(verdict, IS_UNJUDGED, place, at, place->file->error);
	else if (maps_are_empty(&process->maps))
		verdict_note(verdict, IS_UNJUDGED, place, at,
			     "no mappings of the process (--show-mmap-events --show-task-events?)");
	else if (!place->file && mappings_may_be_missing)
		verdict_note(verdict, IS_UNJUDGED, place, at,
			     "its mapping may be in a lost record");
	else if (!place->image)
		verdict_note(verdict, IS_WRONG, blamed, at, why);
	return place->image;
}

/* Judges @ret as the return address of the function around @callee_addr. */
void verdict_link(struct verdict *verdict, const struct process *process, const struct place *ret,
		  const struct place *callee, u64 callee_addr, size_t at)
{
	switch (flow_link(process, ret, callee->image, callee_addr)) {
	case LINK_PROVEN:
		verdict->proven++;
		break;
	case LINK_POINTER:
		verdict->through_pointer++;
		break;
	case LINK_UNKNOWN:
		verdict_note(verdict, IS_UNJUDGED, callee, at,
			     "the call leads through code with no file, symbol or unwind entry");
		break;
	case LINK_ELSEWHERE:
		verdict_note(verdict, IS_WRONG, callee, at, "the caller's call does not lead here");
		break;
	case LINK_NO_CALL:
		verdict_note(verdict, IS_WRONG, callee, at, "the return address follows no call");
		break;
	}
}
