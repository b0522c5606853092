// SPDX-License-Identifier: GPL-2.0
/*
 * naps cpu-clock|task-clock: works and sleeps in turn, and fails unless the clock has sampled
 * the work once in each period of it.
 */
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "sampler.h"

#define PERIOD_NS	1000000
#define NAPS		30000
/* The count's standard error is 3%. */
#define MOST_PERCENT	12

/* In its own section, it has no busy neighbour this near. */
#define WORK_SIZE	256

static __attribute__((__noipa__, __section__("work_text"))) void work(long steps)
{
	while (steps--)
		asm volatile("");
}

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000L + time.tv_nsec;
}

/* The best of several trials, since other tasks may run in some */
static long steps_in_a_period(void)
{
	const long trial = 100000;
	long least = LONG_MAX;

	for (int i = 0; i < 20; i++) {
		long start = now(), took;

		work(trial);
		took = now() - start;
		least = MIN(least, took);
	}
	return trial * PERIOD_NS / least;
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.sample_period = PERIOD_NS,
		.sample_type = PERF_SAMPLE_IP,
		.exclude_kernel = 1,
	};
	long in_a_period = steps_in_a_period(), all_steps = 0, samples = 0, expected;
	struct sampler sampler;
	struct sample sample;

	if (argc != 2)
		errx(2, "usage: naps cpu-clock|task-clock");
	attr.config = strcmp(argv[1], "cpu-clock") ? PERF_COUNT_SW_TASK_CLOCK :
						     PERF_COUNT_SW_CPU_CLOCK;
	errno = -sampler_open(&sampler, &attr, 0, -1, -1);
	if (errno)
		err(2, "%s", argv[1]);

	for (int i = 0; i < NAPS; i++) {
		/* From 10 to 50 us, which includes the place of a tick that is restarted late */
		long steps = in_a_period / 100 + random() % (in_a_period / 25);

		usleep(20);
		work(steps);
		all_steps += steps;
	}
	while (sampler_next(&sampler, &sample))
		samples += sample.ip - (__u64)work < WORK_SIZE;

	expected = all_steps / in_a_period;
	printf("%ld samples in %ld periods of work\n", samples, expected);
	return labs(samples - expected) * 100 > expected * MOST_PERCENT;
}
