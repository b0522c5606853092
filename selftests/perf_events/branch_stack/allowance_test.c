// SPDX-License-Identifier: GPL-2.0
/* Each user has a share of time for traps, and a count of the bursts that it refused. */

#include <linux/securebits.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

/* Users who are unlikely to have other events */
#define GREEDY	65532
#define MODEST	65533

#define MODEST_DEPTH	4

/* About what 1% of a few seconds buys on an emulator */
#define GREEDY_ENTRIES	(LOOKS_AHEAD ? 40 : 200)

FIXTURE(allowance) {
	struct sampler greedy, modest;
};

FIXTURE_SETUP(allowance)
{
	struct settings scarce = default_settings;

	REQUIRE_BRANCHES();
	scarce.max_traps = 65535;
	scarce.max_percent = 1;
	ASSERT_EQ(0, settings_set(&scarce));
	ASSERT_EQ(0, pin(sched_getcpu()));
	/* Keep the capabilities under any user's number. */
	ASSERT_EQ(0, prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP));
}

FIXTURE_TEARDOWN(allowance)
{
	sampler_close(&self->greedy);
	sampler_close(&self->modest);
	EXPECT_EQ(0, seteuid(0));
	restore_settings();
}

static long refusals_of(uid_t user)
{
	return seteuid(user) ? -errno : sysctl_get(REFUSALS);
}

/* A period earns a microsecond, and the shortest run of these branches takes over ten traps. */
static int open_greedy(struct sampler *sampler)
{
	struct perf_event_attr attr = branch_attr(BR(IND_CALL));

	attr.sample_period = 100000;
	return seteuid(GREEDY) ?: sampler_open(sampler, &attr, 0, -1, -1);
}

/* A period earns at least 200 microseconds, for a few traps. */
static int open_modest(struct sampler *sampler)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));

	attr.sample_period = PERIOD(20000000);
	attr.sample_max_stack = MODEST_DEPTH;
	/* Otherwise a look-ahead now and then searches the loop for its exit, which costs more. */
	if (LOOKS_AHEAD)
		attr.config1 = HISTORY;
	return seteuid(MODEST) ?: sampler_open(sampler, &attr, 0, -1, -1);
}

TEST_F(allowance, refusals_are_counted)
{
	long before = refusals_of(GREEDY), refused;
	struct tally tally;

	ASSERT_LE(0, before);
	ASSERT_EQ(0, open_greedy(&self->greedy));
	tally = sample_known_loop(&self->greedy, TYPE(IND_CALL), GREEDY_ENTRIES);
	ASSERT_EQ(0, ioctl(self->greedy.fd, PERF_EVENT_IOC_DISABLE, 0));
	judge_known_samples(&self->greedy, TYPE(IND_CALL), &tally);
	EXPECT_EQ(0, tally.wrong);
	EXPECT_LE(GREEDY_ENTRIES, tally.entries);
	EXPECT_LT(tally.samples / 2, tally.empty);

	/* The count outlives the event. */
	sampler_close(&self->greedy);
	refused = refusals_of(GREEDY) - before;
	TH_LOG("%ld bursts were refused, and %lu of the loop's %lu stacks are empty", refused,
	       tally.empty, tally.samples);
	EXPECT_LE(tally.empty * 9 / 10, refused);
	EXPECT_GE(tally.samples + tally.elsewhere, refused);
}

TEST_F(allowance, is_not_spent_by_another_user)
{
	long greedy_before = refusals_of(GREEDY), modest_before = refusals_of(MODEST);
	struct tally greedy = {}, modest = {};
	double end = seconds() + 20;

	ASSERT_LE(0, modest_before);
	ASSERT_EQ(0, open_greedy(&self->greedy));
	ASSERT_EQ(0, open_modest(&self->modest));
	while (modest.samples < 30 && seconds() < end) {
		known_loop(20000);
		judge_known_samples(&self->greedy, TYPE(IND_CALL), &greedy);
		judge_known_samples(&self->modest, ALL_TYPES, &modest);
	}
	EXPECT_EQ(0, greedy.wrong + modest.wrong);
	EXPECT_LT(greedy_before, refusals_of(GREEDY));
	EXPECT_EQ(modest_before, refusals_of(MODEST));
	EXPECT_LE(30, modest.samples);
	EXPECT_LE(modest.samples * MODEST_DEPTH * 9 / 10, modest.entries);
}

TEST_HARNESS_MAIN
