// SPDX-License-Identifier: GPL-2.0
/* The other tests' judges accept a true run, and refuse one that is forged. */

#include "kselftest_harness.h"
#include "circuit.h"
#include "race.h"

#define FIRST_ROUND	(TICKETS - 1)
#define ROUNDS		3

static struct race race;

FIXTURE(forged) {
	/* Oldest first */
	struct edge path[ROUNDS * RACE_MAX_PATH];
	int length;
};

FIXTURE_SETUP(forged)
{
	struct race_cells cells;

	race_set_cells(&cells, 5);
	race = (struct race){ .cells = &cells, .flag = &cells.flag };
	ASSERT_TRUE(race_run_lap(&race));
	for (int round = FIRST_ROUND; round < FIRST_ROUND + ROUNDS; round++) {
		/* The host may have caused one. */
		race.log[round][RSEQ_ABORTED] = 0;
		self->length += race_path(&race, round, self->path + self->length);
	}
}

FIXTURE_TEARDOWN(forged)
{
}

/* A sample with these branches, except the one at @gap */
static struct sample sample_of(const struct edge *path, int length, int gap)
{
	static struct perf_branch_entry entries[ROUNDS * RACE_MAX_PATH];
	struct sample sample = { .branches = entries };

	while (length--) {
		if (length != gap && path[length].from)
			entries[sample.nr_branches++] = (struct perf_branch_entry){
				.from = path[length].from,
				.to = path[length].to,
				.type = path[length].type,
			};
	}
	return sample;
}

#define NO_GAP	(-1)

/* The judges print only the first run that is wrong. */
static bool race_refuses(const struct edge *path, int length, int gap)
{
	struct sample sample = sample_of(path, length, gap);
	struct race_tally tally = { .wrong = 1 };

	race_judge(&race, &sample, &tally);
	return tally.wrong > 1;
}

static bool circuit_refuses(const struct edge *path, int length, int gap)
{
	struct sample sample = sample_of(path, length, gap);
	struct circuit_tally tally = { .wrong = 1 };

	circuit_judge(&over_pointers, &sample, &tally);
	return tally.wrong > 1;
}

TEST_F(forged, nothing)
{
	static const __u8 choices[LOG_SIZE] = { [FLAG_SET] = 1, [FUNCTION_SET] = 1 };

	EXPECT_EQ(0, memcmp(choices, race.log[FIRST_ROUND], LOG_SIZE));
	for (int first = 0; first < self->length / 2; first++) {
		struct sample sample = sample_of(self->path + first, self->length - first, NO_GAP);
		struct race_tally tally = {};

		race_judge(&race, &sample, &tally);
		EXPECT_EQ(0, tally.wrong);
		EXPECT_EQ(self->length - first, tally.entries);
	}
}

/* This is what a lost race looks like: a path that could have run, but did not. */
TEST_F(forged, choice)
{
	for (int round = FIRST_ROUND; round < FIRST_ROUND + ROUNDS; round++) {
		for (int choice = 0; choice < NEVER_SET; choice++) {
			race.log[round][choice] ^= 1;
			EXPECT_TRUE(race_refuses(self->path, self->length, NO_GAP))
				TH_LOG("choice %d of round %d", choice, round);
			race.log[round][choice] ^= 1;
		}
	}
}

TEST_F(forged, gap)
{
	for (int gap = 1; gap < self->length - 1; gap++) {
		EXPECT_TRUE(race_refuses(self->path, self->length, gap))
			TH_LOG("without entry %d", gap);
	}
}

TEST_F(forged, run_across_an_abort)
{
	race.log[FIRST_ROUND][RSEQ_ABORTED] = 1;
	self->length = race_path(&race, FIRST_ROUND, self->path);
	EXPECT_TRUE(race_refuses(self->path, self->length, NO_GAP));
}

TEST_F(forged, run_across_a_signal)
{
	struct edge in_handler = { (unsigned long)seconds, (unsigned long)pin, PERF_BR_CALL };

	self->path[self->length] = in_handler;
	EXPECT_TRUE(race_refuses(self->path, self->length + 1, NO_GAP));
	self->path[0] = in_handler;
	EXPECT_TRUE(race_refuses(self->path, self->length, NO_GAP));
}

TEST_F(forged, round_that_has_not_run)
{
	race.rounds = FIRST_ROUND + 1;
	EXPECT_TRUE(race_refuses(self->path, self->length, NO_GAP));
}

TEST(circuit)
{
	struct edge path[16];

	for (int i = 0; i < ARRAY_SIZE(path); i++)
		path[i] = over_pointers.edges[(i + 1) % circuit_length(&over_pointers)];
	EXPECT_FALSE(circuit_refuses(path, ARRAY_SIZE(path), NO_GAP));
	for (int i = 1; i < ARRAY_SIZE(path) - 1; i++) {
		EXPECT_TRUE(circuit_refuses(path, ARRAY_SIZE(path), i))
			TH_LOG("without entry %d", i);
		path[i].to++;
		EXPECT_TRUE(circuit_refuses(path, ARRAY_SIZE(path), NO_GAP))
			TH_LOG("the target of entry %d", i);
		path[i].to--;
	}
}

TEST_HARNESS_MAIN
