// SPDX-License-Identifier: GPL-2.0
/* What the kernel cannot foresee costs it a stop. It is no blind spot, and computes the same. */

#include <sys/auxv.h>

#include "kselftest_harness.h"
#include "circuit.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define RUNS	200
#define ROUNDS	20000

FIXTURE(obstacle) {
	struct sampler sampler;
};

FIXTURE_VARIANT(obstacle) {
	const struct circuit *circuit;
	bool (*is_supported)(void);
	int protection;		/* for the circuit's page, if any */
};

FIXTURE_VARIANT_ADD(obstacle, tight_loop) { &a_tight_loop };
FIXTURE_VARIANT_ADD(obstacle, floating_point) { &over_floating_point };
FIXTURE_VARIANT_ADD(obstacle, rare_instructions) { &over_rare_instructions };
FIXTURE_VARIANT_ADD(obstacle, shared_pointers) { &over_pointers };

#ifdef __x86_64__
static bool has_avx2(void)
{
	return __builtin_cpu_supports("avx2");
}

FIXTURE_VARIANT_ADD(obstacle, x87) { &over_x87 };
FIXTURE_VARIANT_ADD(obstacle, strings) { &over_strings };
FIXTURE_VARIANT_ADD(obstacle, counted_branches) { &over_counted_branches };
FIXTURE_VARIANT_ADD(obstacle, avx2) { &over_avx2, has_avx2 };
#endif

#ifdef __aarch64__
#ifndef HWCAP2_MOPS
#define HWCAP2_MOPS	(1UL << 43)
#endif

#define FEATURE(name, word, bit)	static bool name(void) { return getauxval(word) & (bit); }

FEATURE(has_lse, AT_HWCAP, HWCAP_ATOMICS)
FEATURE(has_sve, AT_HWCAP, HWCAP_SVE)
FEATURE(has_pauth, AT_HWCAP, HWCAP_PACA)
FEATURE(has_bti, AT_HWCAP2, HWCAP2_BTI)
FEATURE(has_mops, AT_HWCAP2, HWCAP2_MOPS)

FIXTURE_VARIANT_ADD(obstacle, exclusives) { &over_exclusives };
FIXTURE_VARIANT_ADD(obstacle, lse) { &over_lse, has_lse };
FIXTURE_VARIANT_ADD(obstacle, mops) { &over_mops, has_mops };
FIXTURE_VARIANT_ADD(obstacle, sve) { &over_sve, has_sve };
FIXTURE_VARIANT_ADD(obstacle, pointer_authentication) { &over_signed_pointers, has_pauth };
FIXTURE_VARIANT_ADD(obstacle, bti) {
	&over_landing_pads, has_bti, PROT_READ | PROT_EXEC | PROT_BTI
};
#endif

FIXTURE_SETUP(obstacle)
{
	REQUIRE_BRANCHES();
	if (variant->is_supported && !variant->is_supported())
		SKIP(return, "the CPU lacks these instructions");
	ASSERT_EQ(0, settings_set(&default_settings));
	if (variant->protection)
		ASSERT_EQ(0, mprotect(variant->circuit->run, getpagesize(), variant->protection));
}

FIXTURE_TEARDOWN(obstacle)
{
	sampler_close(&self->sampler);
	restore_settings();
}

static unsigned long run_afresh(const struct circuit *circuit, void *memory)
{
	memset(memory, 0, CIRCUIT_MEMORY);
	return circuit->run(ROUNDS, memory);
}

TEST_F_TIMEOUT(obstacle, is_passed, 60)
{
	struct perf_event_attr attr = branch_attr(BR(ANY) | BR(TYPE_SAVE));
	const struct circuit *circuit = variant->circuit;
	struct circuit_tally tally = {};
	double end = seconds() + 30;
	unsigned long answer;
	void *memory;

	/* Shared, so that the kernel may not believe it */
	memory = mmap(NULL, CIRCUIT_MEMORY, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	ASSERT_NE(MAP_FAILED, memory);
	answer = run_afresh(circuit, memory);

	attr.sample_period = PERIOD(2000003);
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	while (tally.runs < RUNS && seconds() < end) {
		ASSERT_EQ(answer, run_afresh(circuit, memory));
		circuit_drain(circuit, &self->sampler, &tally);
	}
	TH_LOG("%lu runs have %lu entries; %lu of %lu stacks are empty", tally.runs, tally.entries,
	       tally.empty, tally.samples);
	EXPECT_EQ(0, tally.wrong);
	EXPECT_LE(RUNS, tally.runs);
	EXPECT_LE(tally.samples / 2, tally.runs);
	/* The limits are those of ../branch_stack/crossing_test.c. */
	EXPECT_LE(tally.runs * default_settings.depth * 8 / 10, tally.entries);
	EXPECT_GE(tally.samples / 100, tally.empty);
}

/* This is so costly that it needs short runs and a long period. */
TEST(long_block)
{
	struct perf_event_attr attr = branch_attr(BR(ANY) | BR(TYPE_SAVE));
	struct circuit_tally tally = {};
	double end = seconds() + 20;
	struct sampler sampler;

	REQUIRE_BRANCHES();
	attr.sample_period = PERIOD(50000000);
	attr.sample_max_stack = 2;
	ASSERT_EQ(0, sampler_open(&sampler, &attr, 0, -1, -1));
	while (tally.entries < tally.runs + 5 && seconds() < end) {
		ASSERT_EQ(1000 * LONG_BLOCK, over_a_long_block.run(1000, NULL));
		circuit_drain(&over_a_long_block, &sampler, &tally);
	}
	EXPECT_EQ(0, tally.wrong);
	EXPECT_LE(tally.runs + 5, tally.entries);
	sampler_close(&sampler);
}

TEST_HARNESS_MAIN
