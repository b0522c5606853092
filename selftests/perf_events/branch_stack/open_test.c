// SPDX-License-Identifier: GPL-2.0
/* Which requests for a software branch stack are granted */

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

static int try_open(struct perf_event_attr attr)
{
	int fd = event_open(&attr, 0, -1, -1);

	return fd < 0 ? fd : close(fd);
}

TEST(filters)
{
	static const struct {
		__u64 filter;
		int result;
	} cases[] = {
		{ BR(USER) | BR(ANY), 0 },
		{ BR(ANY), 0 },
		{ BR(PLM_ALL) | BR(ANY), 0 },
		{ BR(USER) | BR(ANY_CALL) | BR(ANY_RETURN) | BR(IND_CALL) | BR(IND_JUMP) |
		  BR(COND) | BR(CALL) | BR(TYPE_SAVE) | BR(PRIV_SAVE) | BR(HW_INDEX), 0 },
		{ BR(USER) | BR(CALL_STACK) | BR(NO_CYCLES) | BR(NO_FLAGS) | BR(HW_INDEX),
		  HAS_EXACT_CHAINS ? 0 : -EOPNOTSUPP },
		{ BR(KERNEL) | BR(ANY), -EOPNOTSUPP },
		{ BR(HV) | BR(ANY), -EOPNOTSUPP },
		{ BR(USER) | BR(TYPE_SAVE), -EOPNOTSUPP },
		{ BR(USER) | BR(ABORT_TX), -EOPNOTSUPP },
		{ BR(USER) | BR(ANY) | BR(IN_TX), -EOPNOTSUPP },
		{ BR(USER) | BR(ANY) | BR(NO_TX), -EOPNOTSUPP },
		{ BR(USER) | BR(ANY) | BR(CALL_STACK), -EOPNOTSUPP },
		{ BR(USER), -EINVAL },
	};
	struct perf_event_attr attr = branch_attr(0);

	REQUIRE_BRANCHES();
	attr.exclude_kernel = 0;
	for (unsigned int i = 0; i < 2 * ARRAY_SIZE(cases); i++) {
		attr.config = i % 2 ? PERF_COUNT_SW_TASK_CLOCK : PERF_COUNT_SW_CPU_CLOCK;
		attr.branch_sample_type = cases[i / 2].filter;
		EXPECT_EQ(cases[i / 2].result, try_open(attr))
			TH_LOG("filter %#llx", (long long)attr.branch_sample_type);
	}
}

TEST(samples_in_the_kernel_only)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));

	REQUIRE_BRANCHES();
	attr.exclude_kernel = 0;
	attr.exclude_user = 1;
	EXPECT_EQ(-EOPNOTSUPP, try_open(attr));
}

TEST(bits_of_config1)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));

	REQUIRE_BRANCHES();
	for (attr.config1 = 1; attr.config1; attr.config1 <<= 1) {
		EXPECT_EQ(attr.config1 == HISTORY ? 0 : -EINVAL, try_open(attr))
			TH_LOG("config1 %#llx", (long long)attr.config1);
	}
}

TEST(other_software_events)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));

	REQUIRE_BRANCHES();
	for (attr.config = PERF_COUNT_SW_PAGE_FAULTS; attr.config <= PERF_COUNT_SW_DUMMY;
	     attr.config++)
		EXPECT_EQ(-EOPNOTSUPP, try_open(attr));
}

FIXTURE(sysctls) {
};

FIXTURE_SETUP(sysctls)
{
	REQUIRE_BRANCHES();
}

FIXTURE_TEARDOWN(sysctls)
{
	restore_settings();
}

TEST_F(sysctls, ranges)
{
	EXPECT_EQ(0, sysctl_set(DEPTH, 127));
	EXPECT_EQ(-EINVAL, sysctl_set(DEPTH, 128));
	EXPECT_EQ(-EINVAL, sysctl_set(DEPTH, -1));
	EXPECT_EQ(-EINVAL, sysctl_set(MAX_TRAPS, 0));
	EXPECT_EQ(-EINVAL, sysctl_set(MAX_TRAPS, 65536));
	EXPECT_EQ(-EINVAL, sysctl_set(MAX_PERCENT, 0));
	EXPECT_EQ(-EINVAL, sysctl_set(MAX_PERCENT, 101));
	EXPECT_EQ(-EACCES, sysctl_set(REFUSALS, 0));
}

TEST_F(sysctls, off_refuses_new_events_but_not_fork)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));
	int fd, status;
	pid_t child;

	attr.inherit = 1;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, sysctl_set(DEPTH, 0));
	EXPECT_EQ(-EOPNOTSUPP, try_open(attr));

	child = fork();
	if (!child)
		_exit(0);
	ASSERT_LT(0, child);
	ASSERT_EQ(child, waitpid(child, &status, 0));
	close(fd);
}

TEST_HARNESS_MAIN
