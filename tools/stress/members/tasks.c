// SPDX-License-Identifier: GPL-2.0
/* A task that profiles itself, as root and as nobody */
#include <sys/prctl.h>
#include <unistd.h>

#include "choice.h"
#include "events.h"
#include "job.h"

#define NOBODY	65534

static void profile_self(void)
{
	/* Many events live for a moment only. */
	unsigned int steps = one_in(2) ? 1 : choose_below(32);
	struct events events;

	events_open(&events, 0, -1, false);
	while (steps--) {
		job_run(job_choose());
		events_disturb(&events);
	}
	events_close(&events);
}

static void drop_privileges(void)
{
	MUST(!setuid(NOBODY));
	MUST(!prctl(PR_SET_DUMPABLE, 1));
}

const struct member tasks_member = {
	.name = "tasks",
	.round = profile_self,
	.needs = NEEDS_KNOWN_CHAINS | NEEDS(BRANCHES) | NEEDS_CALLS | NEEDS(RESULTS),
};

const struct member unprivileged_member = {
	.name = "unprivileged",
	.setup = drop_privileges,
	.round = profile_self,
	.needs = NEEDS_KNOWN_CHAINS | NEEDS(BRANCHES) | NEEDS_CALLS | NEEDS(RESULTS),
};
