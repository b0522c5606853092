// SPDX-License-Identifier: GPL-2.0
/*
 * Whether a sample's branches are the ones that led to it
 *
 * With hardware they always are. A software clock can only record the branches
 * after its tick. It leaves the sample at the tick, so that time goes to the
 * right code, unless it is asked to take the sample where the branches end.
 */
#include "branch-history.h"

#include <linux/perf_event.h>

#include "debug.h"
#include "evsel.h"

/* In a clock's config1 */
#define CLOCK_BRANCH_HISTORY	1ULL

static bool evsel__traps_on_branches(struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	/* A stack that perf inject has added from a hardware trace has no filter. */
	return evsel__is_clock(evsel) && (attr->sample_type & PERF_SAMPLE_BRANCH_STACK) &&
	       (attr->branch_sample_type & ~PERF_SAMPLE_BRANCH_HW_INDEX) &&
	       !evsel__has_branch_callstack(evsel);
}

/* Call this before each attempt to open @evsel, since a fallback can turn it into a clock. */
void evsel__request_branch_history(struct evsel *evsel)
{
	if (evsel__traps_on_branches(evsel))
		evsel->core.attr.config1 |= CLOCK_BRANCH_HISTORY;
}

/*
 * May the branches of @evsel's samples be shown as their history? If not, the
 * user is told once. A newest branch that goes to the sample's address proves
 * nothing: in a loop, so do branches that came later.
 */
bool evsel__check_branch_history(struct evsel *evsel)
{
	static bool warned;

	/* An event that its leader's samples read is given the leader's branches. */
	if (!evsel->core.attr.sample_period)
		evsel = evsel__leader(evsel);

	if (!evsel__traps_on_branches(evsel) || (evsel->core.attr.config1 & CLOCK_BRANCH_HISTORY))
		return true;

	if (!warned) {
		warned = true;
		ui__warning("The branches of %s were recorded near its samples, and are not\n"
			    "shown as leading to them. For that, use 'perf record --branch-history',\n"
			    "or with an older perf '-e cpu-clock/config1=1/u -b -g'.\n"
			    "For an old kernel's recording, see 'perf inject --mark-branch-history'.\n",
			    evsel__name(evsel));
	}
	return false;
}
