// SPDX-License-Identifier: GPL-2.0
/*
 * A run that a CPU has kept for a thread does not go on once the thread has run elsewhere
 *
 * The program calls three functions in turn, and changes between two CPUs after
 * each. It leaves a CPU and comes back to it in the same system call, so only the
 * order of the calls can show that a round is missing.
 */
#include <sched.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define RUNS	200
#define STAGES	3

static unsigned long stage_calls[STAGES];

static noinline void first(void)
{
	stage_calls[0]++;
}

static noinline void second(void)
{
	stage_calls[1]++;
}

static noinline void third(void)
{
	stage_calls[2]++;
}

static void (*const stages[STAGES])(void) = { first, second, third };

/* Returns the stage that the branch goes to, or -1. */
static int stage_of(const struct perf_branch_entry *entry)
{
	for (int i = 0; i < STAGES; i++) {
		if (entry->to == (unsigned long)stages[i])
			return i;
	}
	return -1;
}

/* Returns how many stages the run has. */
static int check_order(struct __test_metadata *_metadata, const struct sample *sample)
{
	int count = 0, later = -1;

	for (__u64 i = 0; i < sample->nr_branches; i++) {
		int stage = stage_of(&sample->branches[i]);

		if (stage < 0)
			continue;
		if (count++)
			ASSERT_EQ(later, (stage + 1) % STAGES);
		later = stage;
	}
	return count;
}

FIXTURE(migration) {
	struct sampler sampler;
	int cpus[2];
};

FIXTURE_SETUP(migration)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));
	cpu_set_t allowed;
	int found = 0;

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, sched_getaffinity(0, sizeof(allowed), &allowed));
	for (int cpu = 0; cpu < CPU_SETSIZE && found < 2; cpu++) {
		if (CPU_ISSET(cpu, &allowed))
			self->cpus[found++] = cpu;
	}
	if (found < 2)
		SKIP(return, "needs two CPUs");

	ASSERT_EQ(0, settings_set(&default_settings));
	attr.exclude_kernel = 0;
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
}

FIXTURE_TEARDOWN(migration)
{
	sampler_close(&self->sampler);
	restore_settings();
}

TEST_F(migration, leaves_no_hole_in_a_run)
{
	double end = seconds() + 20;
	unsigned long runs = 0;
	struct sample sample;

	while (runs < RUNS && seconds() < end) {
		for (int round = 0; round < 20 * STAGES; round++) {
			stages[round % STAGES]();
			ASSERT_EQ(0, pin(self->cpus[round % 2]));
		}
		while (sampler_next(&self->sampler, &sample))
			runs += !!check_order(_metadata, &sample);
	}
	EXPECT_LE(RUNS, runs);
}

TEST_HARNESS_MAIN
