// SPDX-License-Identifier: GPL-2.0
/* What must hold in call-stack mode */
#include "machine.h"
#include "route.h"

/* The calls of odds_loop() and of the route's end are indirect. The rest go to descend(). */
#define INDIRECT_CALLS	2

static bool call_is(const struct sample *sample, __u64 at, const struct chain *route,
		    unsigned int level)
{
	const struct perf_branch_entry *call = &sample->branches[at];

	if (!in_program(call->from) ||
	    call->from + instruction_size(call->from) != route->ip[level])
		return false;
	if (level < INDIRECT_CALLS)
		return !at || call->to == call[-1].from;
	return call->to - (unsigned long)descend <= LOCAL_ENTRY_OFFSET;
}

static void judge_route_calls(const struct evidence *evidence, __u64 at, __u64 inside)
{
	const struct sample *sample = &evidence->sample;
	struct match match;

	if (!in_odds_loop(inside))
		return;
	count(CHAINS, 1);
	if (!follows_a_route(evidence, at, sample->nr_branches, call_is, &match))
		convict(evidence, "not the known calls");
	count(CALLS, match.entries);
	count(WHOLE, match.whole);
	if (!match.whole && sample->nr_branches < evidence->attr.sample_max_stack)
		excuse_short(evidence, match.entries);
}

void judge_call_stack(const struct evidence *evidence)
{
	bool back_chain = spell_since(SCAN_OFF, &evidence->opened);
	const struct sample *sample = &evidence->sample;
	const struct perf_branch_entry *calls = sample->branches;
	__u64 first = !in_user_mode(sample), inside;

	/* A task in the kernel need not have a user side. */
	if (!sample->nr_branches) {
		if (in_user_mode(sample) && !spell_since(BRANCHES_OFF, &evidence->opened))
			convict(evidence, "an empty call stack");
		return;
	}

	if (in_user_mode(sample)) {
		inside = calls->to;
		judge_start(evidence, inside);
	} else {
		inside = calls->from;
		if (calls->to != PERF_CONTEXT_USER)
			convict(evidence, "no entry for the way into the kernel");
		if (sample->nr_branches > 1 && calls[1].to != inside)
			convict(evidence, "the innermost call does not lead to the user's address");
	}
	judge_frame(evidence, inside, inside, false);

	if (in_user_mode(sample) && sample->nr_branches == 1 && calls->from == PERF_CONTEXT_USER)
		first++;
	for (__u64 i = first; i < sample->nr_branches; i++) {
		if (calls[i].from == PERF_CONTEXT_USER || calls[i].to == PERF_CONTEXT_USER)
			convict(evidence, "a marker among the calls");
		judge_frame(evidence, calls[i].from, inside, back_chain);
		if (i > first && calls[i].to != calls[i - 1].from)
			judge_frame(evidence, calls[i].to, inside, false);
	}
	judge_route_calls(evidence, first, inside);
}
