// SPDX-License-Identifier: GPL-2.0
/* restart BEFORE AFTER: sample CPU 1, and restart the event between these two commands */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "sampler.h"

static void run(const char *command)
{
	if (system(command))
		errx(2, "failed: %s", command);
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 1000000,
	};
	int event;

	if (argc != 3)
		errx(2, "usage: restart BEFORE AFTER");
	event = event_open(&attr, -1, 1, -1);
	if (event < 0)
		errx(2, "cannot open the event: %s", strerror(-event));

	run(argv[1]);
	if (ioctl(event, PERF_EVENT_IOC_PERIOD, &attr.sample_period))
		err(2, "cannot set the period");
	run(argv[2]);
	return 0;
}
