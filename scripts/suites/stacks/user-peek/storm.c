// SPDX-License-Identifier: GPL-2.0
/*
 * storm ID: take a user stack at every hit of a tracepoint, and see that this
 * does not make it fire again without end.
 */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <linux/perf_event.h>

/* At HZ=250 there are 50 ticks, and on 6.1 each may bring up to 16 more interrupts. */
#define CPU_TIME	(CLOCKS_PER_SEC / 5)
#define MOST_HITS	1000

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_TRACEPOINT,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
	};
	unsigned char resident;
	unsigned long hits;
	clock_t start;
	int event;

	assert(argc == 2);
	attr.config = atoi(argv[1]);
	event = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	assert(event >= 0);
	/* This takes the mmap lock for reading, so a walk can have it too. */
	assert(!mincore((void *)((unsigned long)&attr & -getpagesize()), 1, &resident));
	for (start = clock(); clock() - start < CPU_TIME;)
		;
	assert(read(event, &hits, sizeof(hits)) == sizeof(hits));
	printf("%lu hits\n", hits);
	return !hits || hits > MOST_HITS;
}
