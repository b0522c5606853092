// SPDX-License-Identifier: GPL-2.0
/* An event cannot join a group whose CPU has been offline since the leader was opened. */

#include "kselftest_harness.h"
#include "hotplug.h"
#include "restore.h"
#include "sampler.h"

static int open_on_spare_cpu(int group_fd)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
	};

	return event_open(&attr, -1, spare_cpu(), group_fd);
}

FIXTURE(group) {
	int leader;
};

FIXTURE_SETUP(group)
{
	if (hotplug_obstacle())
		SKIP(return, "%s", hotplug_obstacle());
	self->leader = open_on_spare_cpu(-1);
	ASSERT_LE(0, self->leader);
}

FIXTURE_TEARDOWN(group)
{
	restore_settings();
}

TEST_F(group, can_be_joined)
{
	EXPECT_LE(0, open_on_spare_cpu(self->leader));
}

TEST_F(group, cannot_be_joined_after_hotplug)
{
	ASSERT_EQ(0, replug_spare_cpu());
	EXPECT_EQ(-ENODEV, open_on_spare_cpu(self->leader));

	/* A sibling that got in outlives its leader by a grace period, so that KASAN sees it. */
	close(self->leader);
	sleep(1);
}

TEST_F(group, can_be_made_anew_after_hotplug)
{
	int leader;

	ASSERT_EQ(0, replug_spare_cpu());
	leader = open_on_spare_cpu(-1);
	ASSERT_LE(0, leader);
	EXPECT_LE(0, open_on_spare_cpu(leader));
}

TEST_HARNESS_MAIN
