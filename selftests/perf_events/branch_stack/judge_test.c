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
	/* How many of the newest entries are from after the loop */
	int after;
};

FIXTURE_VARIANT_ADD(judge, in_the_loop) { 0 };
FIXTURE_VARIANT_ADD(judge, after_its_return) { 2 };

FIXTURE_SETUP(judge)
{
	const struct edge *edge = known_edges_end - 1;
	struct perf_branch_entry *entry = self->entries;

	if (variant->after) {
		*entry++ = (struct perf_branch_entry){ (long)seconds + 8, (long)seconds };
		*entry++ = (struct perf_branch_entry){ (long)known_return, (long)seconds };
	}
	for (; entry < self->entries + DEPTH_OF_RECORD; entry++) {
		edge = (edge == known_edges ? known_edges_end : edge) - 1;
		*entry = (struct perf_branch_entry){ edge->from, edge->to };
	}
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
	EXPECT_EQ(DEPTH_OF_RECORD - variant->after, tally.entries);
}

TEST_F(judge, refuses_a_wild_address)
{
	for (int i = variant->after; i < DEPTH_OF_RECORD; i++) {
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
	memmove(self->entries + 8, self->entries + 9, 7 * sizeof(*self->entries));
	self->sample.nr_branches--;
	EXPECT_TRUE(is_refused(&self->sample));
}

TEST_HARNESS_MAIN
