// SPDX-License-Identifier: GPL-2.0
/* join COMMAND: open a leader on CPU 1, run COMMAND, and print the result of adding a sibling */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sampler.h"

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
	};
	int leader, sibling;

	if (argc != 2)
		errx(2, "usage: join COMMAND");
	leader = event_open(&attr, -1, 1, -1);
	if (leader < 0)
		errx(2, "cannot open the leader: %s", strerror(-leader));
	if (system(argv[1]))
		errx(2, "failed: %s", argv[1]);

	sibling = event_open(&attr, -1, 1, leader);
	puts(strerror(sibling < 0 ? -sibling : 0));
	/* The sibling outlives its leader by a grace period. */
	close(leader);
	sleep(1);
	return 0;
}
