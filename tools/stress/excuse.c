// SPDX-License-Identifier: GPL-2.0
/* The caps, which hold for each member by itself. docs/stress.md gives the evidence for each. */
#include <stdio.h>

#include "member.h"

/* The cap is @percent of the counter @of, and @spare more, for the luck of a short run. */
static const struct cap {
	const char *name;
	double percent;
	enum counter of;
	unsigned long spare;
} caps[NR_EXCUSES] = {
	[TORN]		= { "torn",		0.1,	CHAINS,		3 },
	[STALE]		= { "stale",		0.1,	SAMPLES,	10 },
	[NO_CALLER]	= { "no-caller",	40,	CHAINS,		200 },
	[UNSCANNED]	= { "unscanned",	50,	SAMPLES,	2000 },
	[SHORT]		= { "short",		2,	CHAINS,		20 },
	[UNREAD_STACK]	= { "unread-stack",	40,	CHAINS,		50 },
	[NO_STACK]	= { "no-stack",		25,	CHAINS,		20 },
	[TRAMPOLINE]	= { "trampoline",	5,	SAMPLES,	20 },
	[OTHER_TASK]	= { "other-task",	1,	SAMPLES,	10 },
	[LOW_KERNEL]	= { "low-kernel",	10,	SAMPLES,	20 },
	[REFUSED]	= { "refused",		50,	OPENS,		20 },
	[LOST]		= { "lost",		10,	SAMPLES,	200 },
	[CRASHED]	= { "crashed",		25,	ROUNDS,		5 },
};

static unsigned long most(const struct score *score, enum excuse kind)
{
	return caps[kind].spare + score->counts[caps[kind].of] * caps[kind].percent / 100;
}

bool over_a_cap(const struct score *score)
{
	for (int i = 0; i < NR_EXCUSES; i++) {
		if (score->excused[i] > most(score, i))
			return true;
	}
	return false;
}

void excuses_report(const char *member, const struct score *score)
{
	for (int i = 0; i < NR_EXCUSES; i++) {
		if (!score->excused[i])
			continue;
		printf("# %s: %s: %s: %lu in %lu %s, at most %lu\n",
		       score->excused[i] > most(score, i) ? "FAILED: over the cap" : "excused",
		       member, caps[i].name, score->excused[i], score->counts[caps[i].of],
		       counter_names[caps[i].of], most(score, i));
	}
}
