// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit tests for the software branch stack's bookkeeping
 */

#include <kunit/test.h>

#include "sw_branch.h"

#define BR(name)	PERF_SAMPLE_BRANCH_##name

static struct sw_branch_record *start(struct kunit *test, u64 filter, unsigned int depth,
				      unsigned int traps)
{
	struct sw_branch_record *rec = kunit_kmalloc(test, sizeof(*rec), GFP_KERNEL);
	struct perf_sw_branch_cursor *cursor = kunit_kmalloc(test, sizeof(*cursor), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, cursor);
	KUNIT_ASSERT_NOT_NULL(test, rec);
	/* Both are reused, so nothing may rely on them being clean. */
	memset(rec, 0xff, sizeof(*rec));
	memset(cursor, 0xff, sizeof(*cursor));
	sw_branch_record_start(rec, cursor, filter, depth, traps);
	return rec;
}

static void requests(struct kunit *test)
{
	static const struct {
		u64 filter;
		bool exclude_user;
		bool supported;
	} cases[] = {
		{ BR(USER) | BR(ANY), false, true },
		{ BR(PLM_ALL) | BR(ANY), false, true },
		{ BR(USER) | BR(COND) | BR(IND_JUMP) | BR(TYPE_SAVE), false, true },
		{ BR(USER) | BR(CALL_STACK) | BR(NO_FLAGS) | BR(HW_INDEX), true, true },
		{ BR(USER) | BR(CALL) | BR(IND_CALL) | BR(PRIV_SAVE), false, true },
		{ BR(USER) | BR(ANY_CALL) | BR(ANY_RETURN) | BR(NO_CYCLES), false, true },
		{ BR(USER) | BR(ANY), true, false },
		{ BR(KERNEL) | BR(ANY), false, false },
		{ BR(USER) | BR(TYPE_SAVE), false, false },
		{ BR(USER) | BR(ANY) | BR(NO_TX), false, false },
		{ BR(USER) | BR(ANY) | BR(CALL_STACK), false, false },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		struct perf_event_attr attr = {
			.branch_sample_type = cases[i].filter,
			.exclude_user = cases[i].exclude_user,
		};

		KUNIT_EXPECT_EQ_MSG(test, sw_branch_supports(&attr), cases[i].supported,
				    "case %d", i);
	}
}

static void filters(struct kunit *test)
{
	/* Offered in this order, and named by the letter at the same place */
	static const unsigned int types[] = {
		PERF_BR_COND, PERF_BR_UNCOND, PERF_BR_IND, PERF_BR_CALL, PERF_BR_IND_CALL,
		PERF_BR_RET, PERF_BR_COND_CALL, PERF_BR_COND_RET,
	};
	static const struct {
		u64 filter;
		const char *kept;
	} cases[] = {
		{ BR(ANY), "hgfedcba" },
		{ BR(ANY_CALL), "ged" },
		{ BR(ANY_RETURN), "hf" },
		{ BR(IND_CALL), "e" },
		{ BR(IND_JUMP), "c" },
		{ BR(COND), "a" },
		{ BR(CALL), "d" },
		{ BR(CALL) | BR(COND), "da" },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		struct sw_branch_record *rec = start(test, cases[i].filter, 16, 100);
		char kept[17] = {};

		for (int j = 0; j < ARRAY_SIZE(types); j++)
			perf_sw_branch_push(rec->cursor, 'a' + j, 0, types[j]);
		sw_branch_record_finish(rec);
		for (int j = 0; j < rec->stack.nr; j++)
			kept[j] = rec->stack.entries[j].from;
		KUNIT_EXPECT_STREQ(test, kept, cases[i].kept);
		KUNIT_EXPECT_EQ(test, sw_branch_record_needs_types(rec), i != 0);
	}
}

static void newest_first_at_every_length(struct kunit *test)
{
	for (unsigned int nr = 0; nr <= SW_BRANCH_MAX_DEPTH; nr++) {
		struct sw_branch_record *rec = start(test, BR(ANY), SW_BRANCH_MAX_DEPTH, 1000);

		for (unsigned int i = 1; i <= nr; i++) {
			bool more = perf_sw_branch_push(rec->cursor, i, i + 500, PERF_BR_COND);

			KUNIT_ASSERT_EQ(test, more, i < SW_BRANCH_MAX_DEPTH);
		}
		sw_branch_record_finish(rec);
		KUNIT_ASSERT_EQ(test, rec->stack.nr, nr);
		for (unsigned int i = 0; i < nr; i++) {
			KUNIT_ASSERT_EQ(test, rec->stack.entries[i].from, nr - i);
			KUNIT_ASSERT_EQ(test, rec->stack.entries[i].to, nr - i + 500);
		}
	}
}

static void only_requested_fields_are_set(struct kunit *test)
{
	struct sw_branch_record *plain = start(test, BR(ANY), 1, 1);
	struct sw_branch_record *full = start(test, BR(ANY) | BR(TYPE_SAVE) | BR(PRIV_SAVE), 1, 1);
	struct perf_branch_entry want;

	memset(&want, 0, sizeof(want));
	want.from = 2;
	want.to = 4;
	perf_sw_branch_push(plain->cursor, 2, 4, PERF_BR_RET);
	KUNIT_EXPECT_EQ(test, memcmp(plain->stack.entries, &want, sizeof(want)), 0);

	want.type = PERF_BR_RET;
	want.priv = PERF_BR_PRIV_USER;
	perf_sw_branch_push(full->cursor, 2, 4, PERF_BR_RET);
	KUNIT_EXPECT_EQ(test, memcmp(full->stack.entries, &want, sizeof(want)), 0);
	KUNIT_EXPECT_TRUE(test, sw_branch_record_needs_types(full));
}

static void every_trap_counts_against_the_budget(struct kunit *test)
{
	struct sw_branch_record *rec = start(test, BR(CALL), 16, 4);

	KUNIT_EXPECT_TRUE(test, perf_sw_branch_count(rec->cursor));
	KUNIT_EXPECT_TRUE(test, perf_sw_branch_push(rec->cursor, 2, 4, PERF_BR_COND));
	KUNIT_EXPECT_TRUE(test, perf_sw_branch_push(rec->cursor, 6, 8, PERF_BR_CALL));
	KUNIT_EXPECT_FALSE(test, perf_sw_branch_push(rec->cursor, 10, 12, PERF_BR_CALL));
	sw_branch_record_finish(rec);
	KUNIT_EXPECT_EQ(test, rec->stack.nr, 2);
}

static void call_stack(struct kunit *test)
{
	struct sw_branch_record *rec = start(test, BR(CALL_STACK) | BR(TYPE_SAVE), 2, 1);
	struct perf_branch_entry direct = { .from = 10, .to = 20, .type = PERF_BR_CALL };
	struct perf_branch_entry indirect = { .from = 30, .type = PERF_BR_IND_CALL };

	KUNIT_EXPECT_TRUE(test, sw_branch_record_caller(rec, &direct, 24));
	KUNIT_EXPECT_FALSE(test, sw_branch_record_caller(rec, &indirect, 10));
	KUNIT_ASSERT_EQ(test, rec->stack.nr, 2);
	KUNIT_EXPECT_EQ(test, rec->stack.entries[0].to, 20);
	KUNIT_EXPECT_EQ(test, rec->stack.entries[1].from, 30);
	KUNIT_EXPECT_EQ(test, rec->stack.entries[1].to, 10);
	KUNIT_EXPECT_EQ(test, (int)rec->stack.entries[1].type, PERF_BR_IND_CALL);
}

/* Ask for a burst of @length every @period for ten seconds. Returns the share granted. */
static u64 stepping_percent(unsigned int percent, u64 period, u64 length)
{
	struct sw_branch_allowance allowance = {};
	/* After a long sleep, which must not pay for the whole run */
	u64 begin = 1000ULL * NSEC_PER_SEC, now = begin, spent = 0;

	for (; now - begin < 10ULL * NSEC_PER_SEC; now += period) {
		if (!sw_branch_allowed(&allowance, now, percent))
			continue;
		now += length;
		spent += length;
		sw_branch_charge(&allowance, now);
	}
	return DIV64_U64_ROUND_CLOSEST(spent * 100, now - begin);
}

static void share_of_time(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, stepping_percent(25, 100000, 900000), 25);
	KUNIT_EXPECT_EQ(test, stepping_percent(1, 100000, 50000), 1);
	KUNIT_EXPECT_EQ(test, stepping_percent(25, 100000, 20 * NSEC_PER_MSEC), 25);
	/* Below the cap, every burst is granted. */
	KUNIT_EXPECT_EQ(test, stepping_percent(25, 900000, 100000), 10);
	KUNIT_EXPECT_EQ(test, stepping_percent(100, 100000, 900000), 90);
}

static void a_pause_is_soon_forgiven(struct kunit *test)
{
	struct sw_branch_allowance allowance = {};
	u64 now = NSEC_PER_SEC;

	KUNIT_ASSERT_TRUE(test, sw_branch_allowed(&allowance, now, 25));
	now += 60ULL * NSEC_PER_SEC;
	KUNIT_EXPECT_EQ(test, sw_branch_charge(&allowance, now), 60ULL * NSEC_PER_SEC);
	KUNIT_EXPECT_TRUE(test, sw_branch_allowed(&allowance, now + NSEC_PER_SEC, 25));
}

static void a_long_quiet_spell_does_not_overflow(struct kunit *test)
{
	struct sw_branch_allowance allowance = {};

	KUNIT_EXPECT_TRUE(test, sw_branch_allowed(&allowance, BIT_ULL(62), 100));
}

static void timer_is_kept_only_after_a_close_guess(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, sw_branch_guess_holds(5000, 5100, 1600));
	KUNIT_EXPECT_TRUE(test, sw_branch_guess_holds(5000, 4900, 1600));
	KUNIT_EXPECT_FALSE(test, sw_branch_guess_holds(5000, 5101, 1600));
	KUNIT_EXPECT_FALSE(test, sw_branch_guess_holds(5000, 4899, 1600));
}

static struct kunit_case sw_branch_cases[] = {
	KUNIT_CASE(requests),
	KUNIT_CASE(filters),
	KUNIT_CASE(newest_first_at_every_length),
	KUNIT_CASE(only_requested_fields_are_set),
	KUNIT_CASE(every_trap_counts_against_the_budget),
	KUNIT_CASE(call_stack),
	KUNIT_CASE(share_of_time),
	KUNIT_CASE(a_pause_is_soon_forgiven),
	KUNIT_CASE(a_long_quiet_spell_does_not_overflow),
	KUNIT_CASE(timer_is_kept_only_after_a_close_guess),
	{}
};

static struct kunit_suite sw_branch_suite = {
	.name = "perf_sw_branch",
	.test_cases = sw_branch_cases,
};

kunit_test_suite(sw_branch_suite);

MODULE_DESCRIPTION("KUnit tests for the software branch stack");
MODULE_LICENSE("GPL");
