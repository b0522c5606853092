// SPDX-License-Identifier: GPL-2.0
/*
 * events COUNT PERIOD FILTER BATCHES: does fixed work under a group of clocks of its own
 *
 * FILTER is "none" for no branch stack, "any", or "indirect", which never
 * matches and so spends every trap that it may. Prints the number of samples,
 * the number of empty stacks, and how much this user's count of refusals rose.
 */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "pace.h"
#include "sampler.h"

#define MOST_EVENTS	16
#define BATCHES_AT_ONCE	2000

static struct sampler samplers[MOST_EVENTS];
static unsigned long samples, empty;

static __u64 filter_named(const char *name)
{
	if (!strcmp(name, "any"))
		return PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	if (!strcmp(name, "indirect"))
		return PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_IND_CALL;
	if (strcmp(name, "none"))
		errx(2, "there is no filter '%s'", name);
	return 0;
}

static void open_group(int count, __u64 period, __u64 filter)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_IP | (filter ? PERF_SAMPLE_BRANCH_STACK : 0),
		.branch_sample_type = filter,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	for (int i = 0; i < count; i++) {
		attr.disabled = !i;
		errno = -sampler_open(&samplers[i], &attr, 0, -1, i ? samplers[0].fd : -1);
		if (errno)
			err(1, "cannot open event %d", i);
	}
}

static void switch_group(int count, unsigned long request)
{
	if (count && ioctl(samplers[0].fd, request, 0))
		err(1, "cannot turn the events on or off");
}

static void drain(int count)
{
	struct sample sample;

	for (int i = 0; i < count; i++) {
		while (sampler_next(&samplers[i], &sample)) {
			samples++;
			empty += !sample.nr_branches;
		}
	}
}

int main(int argc, char **argv)
{
	long refused = sysctl_get("perf_sw_branch_refused");
	int count;

	if (argc != 5)
		errx(2, "usage: events COUNT PERIOD FILTER BATCHES");
	count = atoi(argv[1]);
	if (count < 0 || count > MOST_EVENTS)
		errx(2, "COUNT is from 0 to %d", MOST_EVENTS);

	open_group(count, atol(argv[2]), filter_named(argv[3]));
	for (long batches = atol(argv[4]); batches > 0; batches -= BATCHES_AT_ONCE) {
		switch_group(count, PERF_EVENT_IOC_ENABLE);
		for (long i = 100 * MIN(batches, BATCHES_AT_ONCE); i; i--)
			dither();
		/* Larger samples take longer to read, which is no part of the fixed work. */
		switch_group(count, PERF_EVENT_IOC_DISABLE);
		drain(count);
	}

	printf("%lu %lu ", samples, empty);
	if (refused < 0)
		puts("uncounted");
	else
		printf("%ld\n", sysctl_get("perf_sw_branch_refused") - refused);
	return 0;
}
