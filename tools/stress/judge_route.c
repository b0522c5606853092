// SPDX-License-Identifier: GPL-2.0
/* A stack that was taken in odds_loop() is one of the routes. It may be short, but not false. */
#include "branch_stack/workload.h"
#include "job.h"
#include "judge.h"
#include "machine.h"

/* The calls of odds_loop() and of the route's end are indirect. The rest go to descend(). */
#define INDIRECT_CALLS	2

static bool frame_is(const struct sample *sample, __u64 at, const struct chain *route,
		     unsigned int level)
{
	return sample->ips[at] == route->ip[level];
}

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

struct match {
	unsigned long entries;
	bool whole;
};

/* Compare the entries from @first to before @end with each route. */
static bool follows_a_route(const struct evidence *evidence, __u64 first, __u64 end,
			    __typeof__(frame_is) *is, struct match *match)
{
	/* The s390 back chain alone does not show a leaf's caller. */
	unsigned int may_miss = spell_since(SCAN_OFF, &evidence->opened);

	for (unsigned int missed = 0; missed <= may_miss; missed++) {
		for (const struct chain *route = routes; route < routes + NR_ROUTES; route++) {
			unsigned int level = missed;
			__u64 at = first;

			while (at < end && level < route->nr &&
			       is(&evidence->sample, at, route, level))
				at++, level++;
			if (at < end && level < route->nr)
				continue;
			excuse(NO_CALLER, missed);
			*match = (struct match){ at - first, level == route->nr };
			return true;
		}
	}
	return false;
}

/* Halfway into or out of a signal handler, the registers describe no stack. */
static bool is_torn(const struct sample *sample)
{
	bool in_path = in_signal_path(sample->ip);

	for (__u64 i = 0; i < sample->nr_ips && sample->ips[i] != PERF_CONTEXT_USER; i++)
		in_path |= in_signal_path(sample->ips[i]);
	return in_path && !in_user_mode(sample) && takes_signals(sample->pid);
}

void judge_route_frames(const struct evidence *evidence, __u64 at, bool may_be_stale)
{
	const struct sample *sample = &evidence->sample;
	struct match match;

	if (!in_odds_loop(sample->ips[at]))
		return;
	if (follows_a_route(evidence, at + 1, sample->nr_ips, frame_is, &match)) {
		count_known_chain(evidence, match.entries, match.whole);
		return;
	}
	if (!may_be_stale && !is_torn(sample))
		convict(evidence, "not the known frames");
	count(CHAINS, 1);
	excuse(is_torn(sample) ? TORN : STALE, 1);
}

void judge_route_calls(const struct evidence *evidence, __u64 at, __u64 inside)
{
	const struct sample *sample = &evidence->sample;
	struct match match;

	if (!in_odds_loop(inside))
		return;
	count(CHAINS, 1);
	if (!follows_a_route(evidence, at, sample->nr_branches, call_is, &match)) {
		if (!is_torn(sample))
			convict(evidence, "not the known calls");
		excuse(TORN, 1);
		return;
	}
	count(CALLS, match.entries);
	count(WHOLE, match.whole);
	if (!match.whole && sample->nr_branches < evidence->attr.sample_max_stack)
		excuse_short(sample, match.entries);
}
