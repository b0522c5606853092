// SPDX-License-Identifier: GPL-2.0
/*
 * Threads that live for only a few ticks get branches, and only their own
 *
 * They spend most of their time in the kernel, and switch all the time. Each calls
 * one of two functions, which its number chooses.
 */
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define SAMPLES		2000
#define THREADS		200
#define TURNS		(LOOKS_AHEAD ? 200 : 50)
#define THREAD_STACK	(256 << 10)

static unsigned long calls[2];

static noinline void even(void)
{
	calls[0]++;
}

static noinline void odd(void)
{
	calls[1]++;
}

static void (*const functions[2])(void) = { even, odd };

static void *take_turns(void *unused)
{
	pid_t tid = syscall(__NR_gettid);

	for (int turn = 0; turn < TURNS; turn++) {
		functions[tid % 2]();
		sched_yield();
	}
	return NULL;
}

static void run_threads(struct __test_metadata *_metadata)
{
	pthread_t threads[THREADS];
	pthread_attr_t attr;

	ASSERT_EQ(0, pthread_attr_init(&attr));
	ASSERT_EQ(0, pthread_attr_setstacksize(&attr, THREAD_STACK));
	for (int i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], &attr, take_turns, NULL));
	for (int i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_join(threads[i], NULL));
	pthread_attr_destroy(&attr);
}

static bool leads_to(const struct sample *sample, void (*function)(void))
{
	for (__u64 i = 0; i < sample->nr_branches; i++) {
		if (sample->branches[i].to == (unsigned long)function)
			return true;
	}
	return false;
}

FIXTURE(threads) {
	struct sampler sampler;
};

FIXTURE_SETUP(threads)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));
	int cpu = sched_getcpu();

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
	ASSERT_EQ(0, pin(cpu));
	attr.exclude_kernel = 0;
	attr.inherit = 1;
	attr.sample_period = PERIOD(500009);
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, cpu, -1));
}

FIXTURE_TEARDOWN(threads)
{
	sampler_close(&self->sampler);
	restore_settings();
}

TEST_F_TIMEOUT(threads, have_their_own_branches, 120)
{
	unsigned long samples = 0, empty = 0, own = 0;
	double end = seconds() + 60;
	struct sample sample;

	while (samples < SAMPLES && seconds() < end) {
		run_threads(_metadata);
		while (sampler_next(&self->sampler, &sample)) {
			if (sample.tid == sample.pid)
				continue;
			ASSERT_FALSE(leads_to(&sample, functions[!(sample.tid % 2)]));
			own += leads_to(&sample, functions[sample.tid % 2]);
			empty += !sample.nr_branches;
			samples++;
		}
	}
	TH_LOG("%lu of %lu stacks are empty, and %lu show the function", empty, samples, own);
	EXPECT_LE(SAMPLES, samples);
	EXPECT_LE(samples / 2, own);
	EXPECT_GE(samples / 100, empty);
}

TEST_HARNESS_MAIN
