// SPDX-License-Identifier: GPL-2.0
/* A stack that was taken in odds_loop() is one of the routes. It may be short, but not false. */
#include "branch_stack/workload.h"
#include "job.h"
#include "judge.h"
#include "machine.h"
#include "route.h"

static bool frame_is(const struct sample *sample, __u64 at, const struct chain *route,
		     unsigned int level)
{
	return sample->ips[at] == route->ip[level];
}

bool follows_a_route(const struct evidence *evidence, __u64 first, __u64 end, entry_is_t *is,
		     struct match *match)
{
	/* odds_loop() has no frame, so frame pointers never show its caller. */
	unsigned int hidden = !HAS_EXACT_CHAINS;
	/* The s390 back chain alone does not show a leaf's caller. */
	unsigned int may_miss = spell_since(SCAN_OFF, &evidence->opened);

	for (unsigned int missed = 0; missed <= may_miss; missed++) {
		for (const struct chain *route = routes; route < routes + NR_ROUTES; route++) {
			unsigned int level = hidden + missed;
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

/* Halfway into or out of a signal handler, a stock walk of frame pointers may go wrong. */
static bool is_torn(const struct sample *sample)
{
	bool in_path = in_signal_path(sample->ip);

	for (__u64 i = 0; i < sample->nr_ips && sample->ips[i] != PERF_CONTEXT_USER; i++)
		in_path |= in_signal_path(sample->ips[i]);
	return !HAS_EXACT_CHAINS && in_path && !in_user_mode(sample) && takes_signals(sample->pid);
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
