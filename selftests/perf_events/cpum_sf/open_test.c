// SPDX-License-Identifier: GPL-2.0
/*
 * Which requests cpum_sf accepts, refuses and leaves to other PMUs
 */
#include <errno.h>

#include "kselftest_harness.h"
#include "sampler.h"
#include "sf_event.h"

/* A request is any set of these. */
enum {
	CHAIN		= 1 << 0,
	REGS_USER	= 1 << 1,
	REGS_INTR	= 1 << 2,
	STACK_USER	= 1 << 3,
	BRANCHES	= 1 << 4,
	NO_USER_CHAIN	= 1 << 5,
	NO_KERNEL_CHAIN	= 1 << 6,
	NO_USER		= 1 << 7,
	NO_KERNEL	= 1 << 8,
	NR_REQUESTS	= 1 << 9,
};

/* Returns the negative errno from opening the event with this request, or 0. */
static int try_request(struct perf_event_attr attr, int request)
{
	int fd;

	if (request & CHAIN)
		attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	if (request & REGS_USER) {
		attr.sample_type |= PERF_SAMPLE_REGS_USER;
		attr.sample_regs_user = 1;
	}
	if (request & REGS_INTR) {
		attr.sample_type |= PERF_SAMPLE_REGS_INTR;
		attr.sample_regs_intr = 1;
	}
	if (request & STACK_USER) {
		attr.sample_type |= PERF_SAMPLE_STACK_USER;
		attr.sample_stack_user = 64;
	}
	if (request & BRANCHES) {
		attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
	}
	attr.exclude_callchain_user = !!(request & NO_USER_CHAIN);
	attr.exclude_callchain_kernel = !!(request & NO_KERNEL_CHAIN);
	attr.exclude_user = !!(request & NO_USER);
	attr.exclude_kernel = !!(request & NO_KERNEL);

	fd = event_open(&attr, 0, -1, -1);
	if (fd < 0)
		return fd;
	close(fd);
	return 0;
}

FIXTURE(event) {};

FIXTURE_VARIANT(event) {
	__u32 type;
	__u64 config;
	enum { BASIC, DIAGNOSTIC, FOREIGN } kind;
};

FIXTURE_VARIANT_ADD(event, cycles) { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, BASIC };
FIXTURE_VARIANT_ADD(event, basic) { PERF_TYPE_RAW, SF_BASIC, BASIC };
FIXTURE_VARIANT_ADD(event, diagnostic) { PERF_TYPE_RAW, SF_DIAG, DIAGNOSTIC };
FIXTURE_VARIANT_ADD(event, instructions) {
	PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, FOREIGN
};

FIXTURE_VARIANT_ADD(event, cache) { PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_L1D, FOREIGN };
FIXTURE_VARIANT_ADD(event, other_raw) { PERF_TYPE_RAW, SF_BASIC + 1, FOREIGN };

FIXTURE_SETUP(event)
{
	if (sf_obstacle(variant->kind == DIAGNOSTIC))
		SKIP(return, "%s", sf_obstacle(variant->kind == DIAGNOSTIC));
}

FIXTURE_TEARDOWN(event) {}

static int expected_error(int kind, int request)
{
	if (kind == FOREIGN)
		return -ENOENT;
	if (request & (REGS_USER | REGS_INTR | STACK_USER | BRANCHES))
		return -EOPNOTSUPP;
	if (request & CHAIN && (kind == DIAGNOSTIC || !(request & NO_USER_CHAIN)))
		return -EOPNOTSUPP;
	return 0;
}

TEST_F(event, every_request)
{
	struct perf_event_attr attr = sf_attr(variant->type, variant->config);

	for (int request = 0; request < NR_REQUESTS; request++) {
		ASSERT_EQ(expected_error(variant->kind, request), try_request(attr, request))
			TH_LOG("request %#x", request);
	}
}

/* Counting is cpum_cf's business, and it takes no notice of the sample type. */
TEST(counting_is_left_alone)
{
	struct perf_event_attr attr = sf_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	int plain;

	if (sf_obstacle(false))
		SKIP(return, "%s", sf_obstacle(false));
	attr.freq = 0;
	attr.sample_period = 0;
	plain = try_request(attr, 0);
	ASSERT_TRUE(plain == 0 || plain == -ENOENT)
		TH_LOG("error %d", plain);
	EXPECT_EQ(plain, try_request(attr, CHAIN));
	EXPECT_EQ(plain, try_request(attr, REGS_USER | REGS_INTR | STACK_USER));
}

TEST_HARNESS_MAIN
