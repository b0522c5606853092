// SPDX-License-Identifier: GPL-2.0
/* Events on whole CPUs, which see all the other members */
#include <unistd.h>

#include "choice.h"
#include "events.h"
#include "job.h"

static void profile_cpus(void)
{
	unsigned int steps = choose_below(16);
	struct events events[GUEST_CPUS];

	for (int cpu = 0; cpu < GUEST_CPUS; cpu++)
		events_open(&events[cpu], -1, cpu, false);
	while (steps--) {
		job_run(job_choose());
		usleep(choose_below(10000));
		for (int cpu = 0; cpu < GUEST_CPUS; cpu++)
			events_disturb(&events[cpu]);
	}
	for (int cpu = 0; cpu < GUEST_CPUS; cpu++)
		events_close(&events[cpu]);
}

const struct member cpus_member = {
	.name = "cpus",
	.round = profile_cpus,
	.needs = NEEDS_KNOWN_CHAINS | NEEDS_CALLS | NEEDS(THROTTLES),
};
