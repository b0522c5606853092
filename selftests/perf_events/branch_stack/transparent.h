/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fixture for tests that a program is not disturbed by being stepped
 *
 * Every test runs under an inherited event on each CPU, and goes on until that has
 * stepped through plenty of branches. The rate is 10 kHz, or as much as the
 * allowance has room for where the kernel looks ahead.
 */
#ifndef SELFTESTS_BRANCH_STACK_TRANSPARENT_H
#define SELFTESTS_BRANCH_STACK_TRANSPARENT_H

#include <pthread.h>
#include <sched.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define MAX_CPUS	2
#define ENOUGH		3000
#define MIN_ROUNDS	10
#define TIME_LIMIT	60

#define TRANSPARENT(name)	TEST_F_TIMEOUT(transparent, name, 2 * TIME_LIMIT)

/* A few hundred microseconds of branches, whose result checks them */
#define WORK_ROUNDS	20000
static unsigned long right_answer;

static noinline bool work(void)
{
	return odds_loop(WORK_ROUNDS, 1) == right_answer;
}

static struct sampler samplers[MAX_CPUS];
static int cpus[MAX_CPUS], nr_cpus;
static unsigned long entries, rounds;
static double deadline;
static bool started;

static bool more_to_do(void)
{
	struct sample sample;

	started = true;
	for (int i = 0; i < nr_cpus; i++) {
		while (sampler_next(&samplers[i], &sample))
			entries += sample.nr_branches;
	}
	return (entries < ENOUGH || rounds++ < MIN_ROUNDS) && seconds() < deadline;
}

FIXTURE(transparent) {
};

FIXTURE_SETUP(transparent)
{
	struct perf_event_attr attr = branch_attr(BR(ANY) | BR(TYPE_SAVE));
	cpu_set_t allowed;

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, sched_getaffinity(0, sizeof(allowed), &allowed));
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &allowed) && nr_cpus < MAX_CPUS)
			cpus[nr_cpus++] = cpu;
		else
			CPU_CLR(cpu, &allowed);
	}
	if (nr_cpus < 2)
		SKIP(return, "needs two CPUs");
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(allowed), &allowed));
	ASSERT_EQ(0, settings_set(&default_settings));

	right_answer = odds_loop(WORK_ROUNDS, 1);
	/* At the lower rate, too few ticks would strike in user space. */
	if (LOOKS_AHEAD)
		attr.exclude_kernel = 0;
	else
		attr.sample_period = 100000;
	attr.inherit = 1;
	for (int i = 0; i < nr_cpus; i++)
		ASSERT_EQ(0, sampler_open(&samplers[i], &attr, 0, cpus[i], -1));
	deadline = seconds() + TIME_LIMIT;
}

FIXTURE_TEARDOWN(transparent)
{
	restore_settings();
	/* A test that was skipped has not started. */
	if (started)
		EXPECT_LE(ENOUGH, entries);
}

static bool stop;

static bool stopped(void)
{
	return __atomic_load_n(&stop, __ATOMIC_RELAXED);
}

static void *work_until_stopped(void *unused)
{
	while (!stopped()) {
		pin(cpus[1]);
		if (!work())
			return "wrong answer";
	}
	return NULL;
}

#define WHILE_ANOTHER_CPU_WORKS(disturb)					\
do {										\
	pthread_t thread_;							\
	void *error_;								\
										\
	pin(cpus[0]);								\
	ASSERT_EQ(0, pthread_create(&thread_, NULL, work_until_stopped, NULL));	\
	while (more_to_do())							\
		ASSERT_EQ(0, disturb());					\
	__atomic_store_n(&stop, true, __ATOMIC_RELAXED);			\
	ASSERT_EQ(0, pthread_join(thread_, &error_));				\
	EXPECT_EQ(NULL, error_);						\
} while (0)

#endif
