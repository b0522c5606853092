// SPDX-License-Identifier: GPL-2.0
/* The other tests' judge accepts a true record, and refuses it with any entry damaged. */

#include "kselftest_harness.h"
#include "branches.h"

#define DEPTH_OF_RECORD	16
#define WILD		0xdeadbeef

FIXTURE(judge) {
	struct perf_branch_entry entries[DEPTH_OF_RECORD];
	struct sample sample;
};

FIXTURE_VARIANT(judge) {
	/* How many of the newest entries are from after the loop, and of the oldest from before */
	int after, before;
};

FIXTURE_VARIANT_ADD(judge, in_the_loop) { 0, 0 };
FIXTURE_VARIANT_ADD(judge, after_its_return) { 2, 0 };
FIXTURE_VARIANT_ADD(judge, from_its_call) { 0, 1 };

FIXTURE_SETUP(judge)
{
	int known = DEPTH_OF_RECORD - variant->after - variant->before;
	const struct edge *edge = known_way_back;
	struct perf_branch_entry *entry = self->entries;

	if (variant->after) {
		*entry++ = (struct perf_branch_entry){ (long)seconds + 8, (long)seconds };
		*entry++ = (struct perf_branch_entry){ (long)known_return, (long)seconds };
	}
	if (variant->before)
		edge = known_edges + known % (known_edges_end - known_edges);
	while (known--) {
		edge = (edge == known_edges ? known_edges_end : edge) - 1;
		*entry++ = (struct perf_branch_entry){ edge->from, edge->to };
	}
	if (variant->before)
		*entry = (struct perf_branch_entry){ (long)seconds, (long)known_start };
	self->sample = (struct sample){
		.ip = self->entries[0].to,
		.nr_branches = DEPTH_OF_RECORD,
		.branches = self->entries,
	};
}

FIXTURE_TEARDOWN(judge)
{
}

static bool is_refused(const struct sample *sample)
{
	/* The judge prints only the first record that is wrong. */
	struct tally tally = { .wrong = 1 };

	judge_known_sample(*sample, BR(ANY), ALL_TYPES, &tally);
	return tally.wrong > 1;
}

TEST_F(judge, accepts_the_truth)
{
	struct tally tally = {};

	judge_known_sample(self->sample, BR(ANY), ALL_TYPES, &tally);
	EXPECT_EQ(0, tally.wrong);
	EXPECT_EQ(DEPTH_OF_RECORD - variant->after - variant->before, tally.entries);
}

TEST_F(judge, refuses_a_wild_address)
{
	for (int i = variant->after; i < DEPTH_OF_RECORD - variant->before; i++) {
		struct perf_branch_entry truth = self->entries[i];

		self->entries[i].to = WILD;
		EXPECT_TRUE(is_refused(&self->sample))
			TH_LOG("the target of entry %d", i);
		self->entries[i] = truth;
		self->entries[i].from = WILD;
		EXPECT_TRUE(is_refused(&self->sample))
			TH_LOG("the source of entry %d", i);
		self->entries[i] = truth;
	}
}

TEST_F(judge, refuses_a_gap)
{
	struct perf_branch_entry rest[DEPTH_OF_RECORD - 1];
	struct sample sample = { .nr_branches = ARRAY_SIZE(rest), .branches = rest };

	for (int gap = variant->after ?: 1; gap < ARRAY_SIZE(rest); gap++) {
		for (int i = 0; i < ARRAY_SIZE(rest); i++)
			rest[i] = self->entries[i + (i >= gap)];
		EXPECT_TRUE(is_refused(&sample))
			TH_LOG("without entry %d", gap);
	}
}

TEST_HARNESS_MAIN
