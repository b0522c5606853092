// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit tests for the software branch stack's bookkeeping
 */

#include <kunit/test.h>

#include "sw_branch/allowance.h"
#include "sw_branch/stock.h"

#define BR(name)	PERF_SAMPLE_BRANCH_##name

static struct sw_branch_run *start(struct kunit *test, u64 filter, unsigned int depth)
{
	struct sw_branch_run *run = kunit_kmalloc(test, sizeof(*run), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, run);
	/* It is reused, so nothing may rely on it being clean. */
	memset(run, 0xff, sizeof(*run));
	sw_branch_run_set_filter(run, filter);
	sw_branch_run_start(run, depth, 1);
	return run;
}

static void add(struct sw_branch_run *run, unsigned long from, unsigned long to, unsigned int type)
{
	struct perf_branch_entry branch = { .from = from, .to = to, .type = type };

	sw_branch_run_add(run, &branch);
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
		struct sw_branch_run *run = start(test, cases[i].filter, 16);
		char kept[17] = {};

		for (int j = 0; j < ARRAY_SIZE(types); j++)
			add(run, 'a' + j, 0, types[j]);
		sw_branch_run_close(run);
		for (int j = 0; j < run->stack.nr; j++)
			kept[j] = run->stack.entries[j].from;
		KUNIT_EXPECT_STREQ(test, kept, cases[i].kept);
		KUNIT_EXPECT_EQ(test, sw_branch_run_needs_types(run), i != 0);
	}
}

static void newest_first_at_every_length(struct kunit *test)
{
	for (unsigned int nr = 0; nr <= SW_BRANCH_MAX_DEPTH; nr++) {
		struct sw_branch_run *run = start(test, BR(ANY), SW_BRANCH_MAX_DEPTH);

		for (unsigned int i = 1; i <= nr; i++) {
			KUNIT_ASSERT_FALSE(test, sw_branch_run_is_over(run));
			add(run, i, i + 500, PERF_BR_COND);
		}
		KUNIT_ASSERT_EQ(test, sw_branch_run_is_over(run), nr == SW_BRANCH_MAX_DEPTH);
		KUNIT_ASSERT_EQ(test, sw_branch_run_close(run)->nr, nr);
		for (unsigned int i = 0; i < nr; i++) {
			KUNIT_ASSERT_EQ(test, run->stack.entries[i].from, nr - i);
			KUNIT_ASSERT_EQ(test, run->stack.entries[i].to, nr - i + 500);
		}
	}
}

static void only_requested_fields_are_set(struct kunit *test)
{
	struct sw_branch_run *run = start(test, BR(ANY) | BR(TYPE_SAVE) | BR(PRIV_SAVE), 1);
	struct perf_branch_entry want;

	memset(&want, 0, sizeof(want));
	want.from = 2;
	want.to = 4;
	want.type = PERF_BR_RET;
	want.priv = PERF_BR_PRIV_USER;
	add(run, 2, 4, PERF_BR_RET);
	KUNIT_EXPECT_EQ(test, memcmp(run->stack.entries, &want, sizeof(want)), 0);
	KUNIT_EXPECT_TRUE(test, sw_branch_run_needs_types(run));

	/* The next event to use the run sees nothing of the last one's. */
	sw_branch_run_set_filter(run, BR(ANY));
	sw_branch_run_start(run, 1, 1);
	want.type = 0;
	want.priv = 0;
	add(run, 2, 4, PERF_BR_RET);
	KUNIT_EXPECT_EQ(test, memcmp(run->stack.entries, &want, sizeof(want)), 0);
}

static struct sw_branch_stock *stock_after_misses(struct kunit *test, unsigned int depth,
						  unsigned int misses)
{
	struct sw_branch_stock *stock = kunit_kzalloc(test, sizeof(*stock), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, stock);
	sw_branch_stock_clear(stock, depth, false);
	while (misses--)
		KUNIT_EXPECT_NULL(test, sw_branch_stock_take(stock));
	return stock;
}

/* Offer a run of @depth branches from @from. */
static void put(struct kunit *test, struct sw_branch_stock *stock, unsigned int depth, u64 from)
{
	struct sw_branch_run *run = start(test, BR(ANY), depth);

	while (!sw_branch_run_is_over(run))
		add(run, from, 0, PERF_BR_COND);
	sw_branch_stock_put(stock, sw_branch_run_close(run));
}

static void a_stock_gives_each_run_once(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 4);
	struct perf_branch_stack *stack;

	for (int i = 1; i <= 5; i++)
		put(test, stock, i, i);
	for (int i = 1; i <= 4; i++) {
		stack = sw_branch_stock_take(stock);
		KUNIT_ASSERT_NOT_NULL(test, stack);
		KUNIT_EXPECT_EQ(test, stack->nr, i);
		KUNIT_EXPECT_EQ(test, stack->entries[i - 1].from, i);
	}
	KUNIT_EXPECT_NULL(test, sw_branch_stock_take(stock));
}

static void expect_run_from(struct kunit *test, struct sw_branch_stock *stock, u64 from)
{
	struct perf_branch_stack *stack = sw_branch_stock_take(stock);

	KUNIT_ASSERT_NOT_NULL(test, stack);
	KUNIT_EXPECT_EQ(test, stack->entries[0].from, from);
}

static void a_stock_drops_old_runs(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 4);

	for (int i = 0; i < 3; i++)
		put(test, stock, 1, 100);
	stock->ticks++;
	put(test, stock, 1, 101);
	stock->ticks += SW_BRANCH_MAX_AGE;
	expect_run_from(test, stock, 101);
	KUNIT_EXPECT_EQ(test, stock->count, 0);
	/* Three of the four went unused. */
	KUNIT_EXPECT_EQ(test, stock->demand, 1);
}

/* Each new run is set aside while an old one is taken, in every slot of the ring. */
static void a_stock_in_steady_use_stays_fresh(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 4);
	struct sw_branch_run *run = start(test, BR(ANY), 2);

	for (int i = 0; i < 3; i++)
		put(test, stock, 1, i);
	for (; stock->ticks < 2 * SW_BRANCH_MAX_AGE; stock->ticks++) {
		sw_branch_run_start(run, 2, 2);
		add(run, stock->ticks + 3, 0, PERF_BR_COND);
		KUNIT_ASSERT_TRUE(test, sw_branch_stock_set_aside(stock, run));
		expect_run_from(test, stock, stock->ticks);
		sw_branch_stock_take_up(stock, run);
		sw_branch_stock_put(stock, sw_branch_run_close(run));
	}
	for (int i = 0; i < 3; i++)
		expect_run_from(test, stock, stock->ticks + i);
}

#define WARM_UP	200
#define TICKS	4000

struct gathering {
	unsigned int bursts, misses;
	unsigned int runs[8];
};

/* A loop has eight phases of about two ticks. The first @fair of them are of short blocks. */
static struct gathering gather(struct kunit *test, unsigned int fair)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 4);
	struct gathering sum = {};

	for (int tick = 0; tick < WARM_UP + TICKS; tick++) {
		unsigned int phase = tick * 29 / 64 % 8, quota;

		if (tick == WARM_UP)
			sum = (struct gathering){};
		if (!sw_branch_stock_tick(stock, tick) || phase >= fair) {
			sw_branch_stock_note_use(stock);
			sum.misses += !sw_branch_stock_take(stock);
			continue;
		}
		sum.bursts++;
		sum.runs[phase]++;
		quota = sw_branch_stock_quota(stock);
		for (; quota && sw_branch_stock_wants(stock, 1); quota--) {
			put(test, stock, 1, 1);
			sum.runs[phase]++;
		}
	}
	return sum;
}

static void fair_ticks_share_the_gathering(struct kunit *test)
{
	struct gathering sum = gather(test, 4);

	/* The share of each is 1000 runs. */
	for (int i = 0; i < 4; i++) {
		KUNIT_EXPECT_GT(test, sum.runs[i], 800);
		KUNIT_EXPECT_LT(test, sum.runs[i], 1200);
	}
}

static void bursts_are_long_however_many_ticks_are_fair(struct kunit *test)
{
	for (int fair = 1; fair <= 8; fair++) {
		struct gathering sum = gather(test, fair);

		KUNIT_EXPECT_LT(test, sum.bursts, TICKS / 5);
		KUNIT_EXPECT_LT(test, sum.misses, TICKS / 100);
	}
}

/* Turns that were spread by the golden ratio alone would all fall into one part of this loop. */
static void turns_keep_in_step_with_no_loop(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 4);
	unsigned int turns[4] = {};

	put(test, stock, 1, 1);
	for (u32 tick = 0; tick < 4 * TICKS; tick++)
		turns[hash_32(tick, 2)] += sw_branch_stock_tick(stock, tick);
	/* The share of each is 500. */
	for (int i = 0; i < 4; i++)
		KUNIT_EXPECT_GT(test, turns[i], 400);
}

static void a_stock_is_bounded(struct kunit *test)
{
	static const unsigned int depths[] = { 1, 16, 17, SW_BRANCH_MAX_DEPTH };
	static const unsigned int runs[] = { 24, 24, 22, 3 };

	for (int i = 0; i < ARRAY_SIZE(depths); i++) {
		struct sw_branch_stock *stock = stock_after_misses(test, depths[i], 1000);

		for (int j = 0; j < 30; j++)
			put(test, stock, depths[i], 1);
		KUNIT_EXPECT_EQ(test, stock->count, runs[i]);
		KUNIT_EXPECT_FALSE(test, sw_branch_stock_wants(stock, depths[i]));

		/* The setting may have been lowered since a run began. */
		KUNIT_EXPECT_NOT_NULL(test, sw_branch_stock_take(stock));
		KUNIT_EXPECT_TRUE(test, sw_branch_stock_wants(stock, depths[i]));
		KUNIT_EXPECT_FALSE(test, sw_branch_stock_wants(stock, depths[i] + 1));
	}
}

static void an_unfinished_run_goes_on_where_it_was(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 3);
	struct sw_branch_run *run = start(test, BR(ANY), 5);

	put(test, stock, 2, 100);
	add(run, 1, 0, PERF_BR_COND);
	add(run, 2, 0, PERF_BR_COND);
	run->traps = 7;
	KUNIT_ASSERT_TRUE(test, sw_branch_stock_set_aside(stock, run));

	run = start(test, BR(ANY), 1);
	sw_branch_stock_take_up(stock, run);
	KUNIT_EXPECT_EQ(test, stock->aside.depth, 0);
	KUNIT_EXPECT_EQ(test, run->traps, 7);
	for (int i = 3; !sw_branch_run_is_over(run); i++)
		add(run, i, 0, PERF_BR_COND);
	KUNIT_ASSERT_EQ(test, sw_branch_run_close(run)->nr, 5);
	for (int i = 0; i < 5; i++)
		KUNIT_EXPECT_EQ(test, run->stack.entries[i].from, 5 - i);

	KUNIT_ASSERT_EQ(test, stock->count, 1);
	KUNIT_EXPECT_EQ(test, sw_branch_stock_take(stock)->entries[1].from, 100);
}

static void an_unfinished_run_can_be_kept_as_it_is(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 3);
	struct sw_branch_run *run = start(test, BR(ANY), 5);

	KUNIT_ASSERT_TRUE(test, sw_branch_stock_set_aside(stock, run));
	sw_branch_stock_keep_aside(stock);
	KUNIT_EXPECT_EQ(test, stock->count, 0);

	run = start(test, BR(ANY), 5);
	add(run, 7, 0, PERF_BR_COND);
	KUNIT_ASSERT_TRUE(test, sw_branch_stock_set_aside(stock, run));
	sw_branch_stock_keep_aside(stock);
	KUNIT_ASSERT_EQ(test, stock->count, 1);
	KUNIT_EXPECT_EQ(test, sw_branch_stock_take(stock)->entries[0].from, 7);

	/* A put takes its slot. */
	KUNIT_ASSERT_TRUE(test, sw_branch_stock_set_aside(stock, start(test, BR(ANY), 5)));
	put(test, stock, 1, 1);
	KUNIT_EXPECT_EQ(test, stock->aside.depth, 0);
}

static void an_unfinished_run_needs_room(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, SW_BRANCH_MAX_DEPTH, 1000);

	for (int i = 0; i < 3; i++)
		put(test, stock, SW_BRANCH_MAX_DEPTH, 1);
	KUNIT_EXPECT_FALSE(test, sw_branch_stock_set_aside(stock, start(test, BR(ANY), 17)));
	KUNIT_EXPECT_EQ(test, stock->aside.depth, 0);
}

static void making_room_leaves_the_newest_run(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 4);

	for (int i = 1; i <= 4; i++)
		put(test, stock, 1, i);
	sw_branch_stock_make_room(stock, 1);
	KUNIT_EXPECT_EQ(test, stock->count, 3);
	sw_branch_stock_make_room(stock, SW_BRANCH_STOCK_RUNS);
	KUNIT_EXPECT_EQ(test, stock->demand, 4);
	expect_run_from(test, stock, 4);
	KUNIT_EXPECT_EQ(test, stock->count, 0);
}

static void used_runs_are_used_again_equally_often(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 4);
	unsigned int uses[3] = {};
	struct perf_branch_stack *stack;

	/* Each run has three ticks to itself, and the older ones are still there. */
	for (int i = 0; i < ARRAY_SIZE(uses); i++) {
		put(test, stock, 1, i);
		expect_run_from(test, stock, i);
		for (int j = 0; j < 2; j++) {
			stack = sw_branch_stock_reuse(stock);
			KUNIT_ASSERT_NOT_NULL(test, stack);
			uses[stack->entries[0].from]++;
		}
	}
	for (int i = 0; i < ARRAY_SIZE(uses); i++)
		KUNIT_EXPECT_EQ(test, uses[i], 2);
}

static void only_a_recent_finished_run_is_used_again(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 4);
	struct sw_branch_run *run = start(test, BR(ANY), 1);

	KUNIT_EXPECT_NULL(test, sw_branch_stock_reuse(stock));
	add(run, 1, 0, PERF_BR_COND);
	sw_branch_stock_remember(stock, sw_branch_run_close(run));
	KUNIT_EXPECT_EQ(test, stock->count, 0);
	stock->ticks += SW_BRANCH_MAX_AGE;
	KUNIT_EXPECT_NOT_NULL(test, sw_branch_stock_reuse(stock));
	stock->ticks++;
	KUNIT_EXPECT_NULL(test, sw_branch_stock_reuse(stock));

	/* An unfinished run takes the place of the oldest. */
	for (int i = 0; i < stock->slots; i++) {
		put(test, stock, 1, 1);
		expect_run_from(test, stock, 1);
	}
	KUNIT_ASSERT_TRUE(test, sw_branch_stock_set_aside(stock, start(test, BR(ANY), 5)));
	for (int i = 0; i < stock->slots; i++)
		KUNIT_EXPECT_EQ(test, sw_branch_stock_reuse(stock)->nr, 1);

	sw_branch_stock_clear(stock, 16, false);
	KUNIT_EXPECT_NULL(test, sw_branch_stock_reuse(stock));
}

static void a_starved_stock_always_keeps_a_run(struct kunit *test)
{
	struct sw_branch_stock *stock = stock_after_misses(test, 16, 1);

	KUNIT_EXPECT_FALSE(test, sw_branch_stock_runs_low(stock));
	sw_branch_stock_starve(stock);
	for (int i = 0; i < 3; i++) {
		KUNIT_EXPECT_TRUE(test, sw_branch_stock_runs_low(stock));
		put(test, stock, 1, 1);
		KUNIT_EXPECT_FALSE(test, sw_branch_stock_runs_low(stock));
		KUNIT_EXPECT_NOT_NULL(test, sw_branch_stock_take(stock));
	}
}

struct outcome {
	u64 percent;
	unsigned int refused;
};

/* Ask for @traps of @trap_ns every @period, for ten seconds. */
static struct outcome spend(unsigned int percent, u64 period, unsigned int traps, u64 trap_ns)
{
	struct sw_branch_allowance allowance = {};
	/* After a long sleep, which must not pay for the whole run */
	u64 begin = 1000ULL * NSEC_PER_SEC, now = begin, spent = 0;
	struct outcome outcome = {};

	for (; now - begin < 10ULL * NSEC_PER_SEC; now += period) {
		unsigned int share = sw_branch_earn(&allowance, now, percent);
		unsigned int granted = sw_branch_shrink(traps, share);

		if (!share) {
			outcome.refused++;
			continue;
		}
		now += granted * trap_ns;
		spent += granted * trap_ns;
		sw_branch_charge(&allowance, granted * trap_ns, granted, 0, 1);
	}
	outcome.percent = DIV64_U64_ROUND_CLOSEST(spent * 100, now - begin);
	return outcome;
}

static void share_of_time(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, spend(25, 100000, 900, 1000).percent, 25);
	KUNIT_EXPECT_EQ(test, spend(1, 100000, 50, 1000).percent, 1);
	KUNIT_EXPECT_EQ(test, spend(25, 100000, 20000, 1000).percent, 25);
	/* Below the cap, every burst is granted in full. */
	KUNIT_EXPECT_EQ(test, spend(25, 900000, 100, 1000).percent, 10);
	KUNIT_EXPECT_EQ(test, spend(100, 100000, 900, 1000).percent, 90);
}

static void runs_shrink_before_any_is_refused(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, spend(25, 100000, 16, 10000).refused, 0);
	KUNIT_EXPECT_GT(test, spend(25, 10000, 16, 10000).refused, 0);
}

static void stolen_time_is_not_charged(struct kunit *test)
{
	struct sw_branch_allowance allowance = {};

	KUNIT_EXPECT_EQ(test, sw_branch_charge(&allowance, 1600, 16, 0, 1), 1600);
	KUNIT_EXPECT_EQ(test, sw_branch_charge(&allowance, NSEC_PER_SEC, 16, 0, 1), 2400);
	KUNIT_EXPECT_EQ(test, allowance.credit, -1600 - 4800);
}

/* A thread that makes a system call every few branches has no longer stretches. */
static void a_single_trap_shows_the_cost(struct kunit *test)
{
	struct sw_branch_allowance allowance = {};

	sw_branch_charge(&allowance, 100, 1, 0, 1);
	KUNIT_EXPECT_EQ(test, sw_branch_charge(&allowance, NSEC_PER_SEC, 1, 0, 1), 150);
}

static void shared_traps_are_paid_for_once(struct kunit *test)
{
	struct sw_branch_allowance allowance = {};

	for (int i = 0; i < 4; i++)
		KUNIT_EXPECT_EQ(test, sw_branch_charge(&allowance, 1600, 16, 0, 4), 1600);
	KUNIT_EXPECT_EQ(test, allowance.credit, -1600);
}

static void a_long_quiet_spell_does_not_overflow(struct kunit *test)
{
	struct sw_branch_allowance allowance = {};

	KUNIT_EXPECT_EQ(test, sw_branch_earn(&allowance, BIT_ULL(62), 100), SW_BRANCH_FULL_SHARE);
}

static struct kunit_case sw_branch_cases[] = {
	KUNIT_CASE(requests),
	KUNIT_CASE(filters),
	KUNIT_CASE(newest_first_at_every_length),
	KUNIT_CASE(only_requested_fields_are_set),
	KUNIT_CASE(a_stock_gives_each_run_once),
	KUNIT_CASE(a_stock_drops_old_runs),
	KUNIT_CASE(a_stock_in_steady_use_stays_fresh),
	KUNIT_CASE(fair_ticks_share_the_gathering),
	KUNIT_CASE(bursts_are_long_however_many_ticks_are_fair),
	KUNIT_CASE(turns_keep_in_step_with_no_loop),
	KUNIT_CASE(a_stock_is_bounded),
	KUNIT_CASE(an_unfinished_run_goes_on_where_it_was),
	KUNIT_CASE(an_unfinished_run_can_be_kept_as_it_is),
	KUNIT_CASE(an_unfinished_run_needs_room),
	KUNIT_CASE(making_room_leaves_the_newest_run),
	KUNIT_CASE(used_runs_are_used_again_equally_often),
	KUNIT_CASE(only_a_recent_finished_run_is_used_again),
	KUNIT_CASE(a_starved_stock_always_keeps_a_run),
	KUNIT_CASE(share_of_time),
	KUNIT_CASE(runs_shrink_before_any_is_refused),
	KUNIT_CASE(stolen_time_is_not_charged),
	KUNIT_CASE(a_single_trap_shows_the_cost),
	KUNIT_CASE(shared_traps_are_paid_for_once),
	KUNIT_CASE(a_long_quiet_spell_does_not_overflow),
	{}
};

static struct kunit_suite sw_branch_suite = {
	.name = "perf_sw_branch",
	.test_cases = sw_branch_cases,
};

kunit_test_suite(sw_branch_suite);

MODULE_DESCRIPTION("KUnit tests for the software branch stack");
MODULE_LICENSE("GPL");
