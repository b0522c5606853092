// SPDX-License-Identifier: GPL-2.0
/*
 * Which requests cpum_sf accepts, refuses and leaves to other PMUs
 */
#include "requests.h"
#include "sf_event.h"

FIXTURE(event) {};

FIXTURE_VARIANT(event) {
	__u32 type;
	__u64 config;
	enum event_kind kind;
};

FIXTURE_VARIANT_ADD(event, cycles) { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, BASIC };
FIXTURE_VARIANT_ADD(event, basic) { PERF_TYPE_RAW, SF_BASIC, BASIC };
FIXTURE_VARIANT_ADD(event, instructions) {
	PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, FOREIGN
};

FIXTURE_VARIANT_ADD(event, cache) { PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_L1D, FOREIGN };
FIXTURE_VARIANT_ADD(event, other_raw) { PERF_TYPE_RAW, SF_BASIC + 1, FOREIGN };

FIXTURE_SETUP(event)
{
	if (sf_obstacle(false))
		SKIP(return, "%s", sf_obstacle(false));
}

FIXTURE_TEARDOWN(event) {}

TEST_F(event, every_request)
{
	try_every_request(_metadata, sf_attr(variant->type, variant->config), variant->kind);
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
