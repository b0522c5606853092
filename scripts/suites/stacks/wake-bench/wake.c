// SPDX-License-Identifier: GPL-2.0
/*
 * wake chain|lbr|faults EVENTS GAP-US [LIBRARY...]: prints how late a real-time task wakes while a
 * user with no privilege, on the same CPU, samples a deep stack with many clocks at once. They
 * start GAP-US apart. The stack is a recursion, or else each LIBRARY's descend() in turn. With
 * "faults", the events sample every page fault instead, and the recursion keeps making them.
 */
#include <dlfcn.h>
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "sampler.h"

#define NOBODY		65534
#define DEPTH		120
#define PERIOD_NS	10000000
#define SLEEP_NS	1000000
#define DURATION_NS	500000000

enum stage { OPENING, SAMPLING, DONE };

static enum stage *stage;
static char *faulting_page;

static enum stage current_stage(void)
{
	return __atomic_load_n(stage, __ATOMIC_RELAXED);
}

static void enter_stage(enum stage next)
{
	__atomic_store_n(stage, next, __ATOMIC_RELAXED);
}

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000L + time.tv_nsec;
}

static __attribute__((__noipa__)) long recurse(int depth)
{
	long result = 0;

	if (depth)
		result = recurse(depth - 1);
	for (; current_stage() != DONE; result++) {
		if (faulting_page)
			*faulting_page = madvise(faulting_page, 1, MADV_DONTNEED);
	}
	return result;
}

/* Only the last event has a ring. It is served last, so a limit on work shows in its stacks. */
static void start_events(struct sampler *last, bool lbr, int count, long gap_ns)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = PERIOD_NS,
		.sample_type = lbr ? PERF_SAMPLE_BRANCH_STACK : PERF_SAMPLE_CALLCHAIN,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.exclude_callchain_kernel = 1,
		.disabled = 1,
	};
	int fds[count];
	long start;

	if (faulting_page) {
		attr.config = PERF_COUNT_SW_PAGE_FAULTS;
		attr.sample_period = 1;
	}
	if (lbr)
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK;
	for (int i = 0; i < count - 1; i++)
		fds[i] = event_open(&attr, 0, -1, -1);
	fds[count - 1] = sampler_open(last, &attr, 0, -1, -1) ?: last->fd;
	start = now();
	for (int i = 0; i < count; i++) {
		while (now() < start + i * gap_ns)
			;
		if (fds[i] < 0 || ioctl(fds[i], PERF_EVENT_IOC_ENABLE, 0))
			errx(2, "cannot start event %d", i);
	}
}

static void print_depth(struct sampler *sampler)
{
	unsigned long samples = 0, entries = 0;
	struct sample sample;

	ioctl(sampler->fd, PERF_EVENT_IOC_DISABLE, 0);
	for (; sampler_next(sampler, &sample); samples++) {
		entries += sample.nr_branches;
		for (__u64 i = 0; i < sample.nr_ips; i++)
			entries += sample.ips[i] < (__u64)PERF_CONTEXT_MAX;
	}
	if (!samples)
		errx(2, "the neighbour took no samples");
	printf("%3lu entries in a stack; ", entries / samples);
}

static void neighbour(char **argv, int nr_libraries)
{
	long (*descend[nr_libraries + 1])(void);
	struct sampler last;

	for (int i = 0; i < nr_libraries; i++) {
		void *library = dlopen(argv[4 + i], RTLD_NOW);

		if (!library)
			errx(2, "%s", dlerror());
		descend[i] = dlsym(library, "descend");
	}
	if (!strcmp(argv[1], "faults"))
		faulting_page = aligned_alloc(getpagesize(), getpagesize());
	if (setuid(NOBODY))
		err(2, "setuid");
	start_events(&last, !strcmp(argv[1], "lbr"), atoi(argv[2]), atol(argv[3]) * 1000);
	enter_stage(SAMPLING);
	if (!nr_libraries)
		recurse(DEPTH);
	for (int i = 0; current_stage() != DONE; i++)
		descend[i % nr_libraries]();
	print_depth(&last);
	exit(0);
}

int main(int argc, char **argv)
{
	long sum = 0, worst = 0, sleeps = 0;
	int status;

	if (argc < 4 || atoi(argv[2]) < 1)
		errx(2, "usage: wake chain|lbr|faults EVENTS GAP-US [LIBRARY...]");
	stage = mmap(NULL, sizeof(*stage), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		     -1, 0);
	if (stage == MAP_FAILED)
		err(2, "mmap");
	if (!fork())
		neighbour(argv, argc - 4);
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 50 }))
		err(2, "sched_setscheduler");
	while (current_stage() == OPENING) {
		if (waitpid(-1, NULL, WNOHANG))
			errx(2, "the neighbour did not start");
		usleep(SLEEP_NS / 1000);
	}

	for (long end = now() + DURATION_NS; now() < end; sleeps++) {
		long late = now();

		usleep(SLEEP_NS / 1000);
		late = now() - late - SLEEP_NS;
		sum += late;
		worst = late > worst ? late : worst;
	}
	enter_stage(DONE);
	if (wait(&status) < 0 || status)
		errx(2, "the neighbour failed");
	printf("late by %5ld us on average, and %5ld us at most\n", sum / sleeps / 1000,
	       worst / 1000);
	return 0;
}
