// SPDX-License-Identifier: GPL-2.0
/*
 * An event on a whole CPU copes with tasks that have no user registers
 *
 * The program keeps falling asleep in the middle of a burst. Some ticks fall due
 * while that is put aside, and strike in the idle task.
 */
#include <sched.h>
#include <sys/prctl.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define SAMPLES	500

FIXTURE(whole_cpu) {
	struct sampler sampler;
};

FIXTURE_SETUP(whole_cpu)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));
	int cpu = sched_getcpu();

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
	ASSERT_EQ(0, pin(cpu));
	ASSERT_EQ(0, prctl(PR_SET_TIMERSLACK, 1));
	attr.exclude_kernel = 0;
	attr.sample_period = PERIOD(250007);
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, -1, cpu, -1));
}

FIXTURE_TEARDOWN(whole_cpu)
{
	sampler_close(&self->sampler);
	restore_settings();
}

TEST_F(whole_cpu, gives_the_idle_task_no_branches)
{
	unsigned long idle = 0, own = 0;
	double end = seconds() + 20;
	struct sample sample;
	pid_t pid = getpid();

	while ((idle < SAMPLES || own < SAMPLES) && seconds() < end) {
		for (int i = 0; i < 100; i++)
			usleep(10 + i);
		while (sampler_next(&self->sampler, &sample)) {
			if (!sample.pid)
				ASSERT_EQ(0, sample.nr_branches);
			idle += !sample.pid;
			own += sample.pid == pid && sample.nr_branches;
		}
	}
	TH_LOG("%lu samples of the idle task, and %lu of this one with branches", idle, own);
	EXPECT_LE(SAMPLES, idle);
	EXPECT_LE(SAMPLES, own);
}

TEST_HARNESS_MAIN
