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
		return call->to == (at ? call[-1].from : sample->ip);
	return call->to - (unsigned long)descend <= LOCAL_ENTRY;
}

/* Compare the entries from @first to before @end with each route, and count them as @counter. */
static bool follows_a_route(const struct evidence *evidence, __u64 first, __u64 end,
			    enum counter counter)
{
	/* The s390 back chain alone does not show a leaf's caller. */
	unsigned int may_miss = spell_since(SCAN_OFF, &evidence->opened);
	__typeof__(frame_is) *is = counter == FRAMES ? frame_is : call_is;

	for (unsigned int missed = 0; missed <= may_miss; missed++) {
		for (const struct chain *route = routes; route < routes + NR_ROUTES; route++) {
			unsigned int level = missed;
			__u64 at = first;

			while (at < end && level < route->nr &&
			       is(&evidence->sample, at, route, level))
				at++, level++;
			if (at < end && level < route->nr)
				continue;
			count(counter, at - first);
			count(WHOLE, level == route->nr);
			return true;
		}
	}
	return false;
}

void judge_route_frames(const struct evidence *evidence, __u64 at)
{
	const struct sample *sample = &evidence->sample;

	if (!in_odds_loop(sample->ips[at]))
		return;
	if (follows_a_route(evidence, at + 1, sample->nr_ips, FRAMES))
		return;
	/* A known limit: halfway into or out of a signal handler, the registers are no stack. */
	if (in_user_mode(sample) || !takes_signals(sample->pid))
		convict(evidence, "not the known frames");
	count(TORN, 1);
}

void judge_route_calls(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;

	if (in_user_mode(sample) && in_odds_loop(sample->ip) &&
	    !follows_a_route(evidence, 0, sample->nr_branches, CALLS))
		convict(evidence, "not the known calls");
}
