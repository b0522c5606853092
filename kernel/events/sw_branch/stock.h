/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs that a thread's bursts have gathered to spare
 *
 * A clock strikes in proportion to time, and a branch profile has to count in
 * proportion to branches. The two are close in ordinary code. But every tick in
 * a system call, a page fault or a long straight block would record the same
 * few branches that follow it. Such a tick is called unfair here.
 *
 * An unfair tick takes its branches from this stock, and the next fair tick's
 * burst goes on until it has replaced them. Where nearly all ticks are unfair,
 * one of them has to fill the stock, in a burst so long that it hardly matters
 * where it began. Either way a tick costs one run, and each run is used once.
 */
#ifndef _SW_BRANCH_STOCK_H
#define _SW_BRANCH_STOCK_H

#include <linux/minmax.h>

#include "run.h"

#define SW_BRANCH_STOCK_RUNS	24U
/* A run is used within this many of its thread's ticks, or not at all. */
#define SW_BRANCH_MAX_AGE	64
#define SW_BRANCH_STOCK_SIZE	(SW_BRANCH_STOCK_RUNS * SW_BRANCH_STACK_SIZE(16))

/**
 * struct sw_branch_aside - a run that a context switch has interrupted
 * @depth:	its full size, or 0 if there is no such run
 * @traps:	how many more it may take
 * @ip:		where the thread must go on for the run to do so
 * @run_ns:	as in its request
 * @switches:	the thread's count of them, which stays until it has run again
 * @unfair:	as in its request
 */
struct sw_branch_aside {
	unsigned int depth;
	unsigned int traps;
	unsigned long ip;
	u64 run_ns;
	unsigned long switches;
	bool unfair;
};

/**
 * struct sw_branch_stock - one thread's spare runs for one event, newest on top
 * @ticks:	counts the thread's, so that runs do not age while it sleeps
 * @missed:	a tick has found it empty; one alone is not worth a spare run
 * @starved:	a sample has waited for its branches in vain, so no other should have to
 * @demand:	how many runs to keep
 * @count:	the number of runs
 * @used:	the bytes of @storage that they take
 * @runs:	for each, where it starts in @storage and when it was gathered
 * @aside:	one more, which is not finished; it lasts until the next put or take
 * @storage:	a struct perf_branch_stack for each
 */
struct sw_branch_stock {
	unsigned int ticks;
	bool missed;
	bool starved;
	unsigned int demand;
	unsigned int count;
	unsigned int used;
	struct {
		unsigned int offset;
		unsigned int tick;
	} runs[SW_BRANCH_STOCK_RUNS];
	struct sw_branch_aside aside;
	u8 storage[SW_BRANCH_STOCK_SIZE] __aligned(sizeof(u64));
};

static inline void sw_branch_stock_clear(struct sw_branch_stock *stock)
{
	stock->missed = false;
	stock->starved = false;
	stock->demand = 0;
	stock->count = 0;
	stock->used = 0;
	stock->aside.depth = 0;
}

static inline void sw_branch_stock_raise_demand(struct sw_branch_stock *stock)
{
	stock->demand = clamp(2 * stock->demand, 1U, SW_BRANCH_STOCK_RUNS);
}

static inline bool sw_branch_stock_wants(const struct sw_branch_stock *stock, unsigned int depth)
{
	return stock->count < stock->demand &&
	       stock->used + SW_BRANCH_STACK_SIZE(depth) <= SW_BRANCH_STOCK_SIZE;
}

static inline void sw_branch_stock_starve(struct sw_branch_stock *stock)
{
	stock->starved = true;
	stock->demand = max(stock->demand, 1U);
}

/* Is it worth a burst from an unfair tick? The thread may move to another CPU before one begins. */
static inline bool sw_branch_stock_runs_low(const struct sw_branch_stock *stock)
{
	if (stock->starved && !stock->count)
		return true;
	return stock->demand == SW_BRANCH_STOCK_RUNS && stock->count < SW_BRANCH_STOCK_RUNS / 4 &&
	       stock->used < SW_BRANCH_STOCK_SIZE / 4;
}

static inline void sw_branch_stock_put(struct sw_branch_stock *stock,
				       const struct perf_branch_stack *stack)
{
	size_t size = SW_BRANCH_STACK_SIZE(stack->nr);

	if (!stack->nr || !sw_branch_stock_wants(stock, stack->nr))
		return;

	memcpy(stock->storage + stock->used, stack, size);
	stock->runs[stock->count].offset = stock->used;
	stock->runs[stock->count++].tick = stock->ticks;
	stock->used += size;
}

/*
 * Returns the newest run unless it is too old. It lasts until the next put.
 * The demand follows the misses, so that few runs are gathered and never used.
 */
static inline struct perf_branch_stack *sw_branch_stock_take(struct sw_branch_stock *stock)
{
	if (!stock->count) {
		if (stock->missed)
			sw_branch_stock_raise_demand(stock);
		stock->missed = true;
		return NULL;
	}
	if (stock->ticks - stock->runs[stock->count - 1].tick > SW_BRANCH_MAX_AGE) {
		/* From now on, keep only as many as have just been asked for. */
		stock->demand -= stock->count - 1;
		stock->count = 0;
		stock->used = 0;
		return NULL;
	}
	stock->used = stock->runs[--stock->count].offset;
	if (stock->starved && !stock->count)
		sw_branch_stock_raise_demand(stock);
	return (struct perf_branch_stack *)(stock->storage + stock->used);
}

/* Keep an unfinished run where it would be put. Returns false if it is not wanted. */
static inline bool sw_branch_stock_set_aside(struct sw_branch_stock *stock,
					     struct sw_branch_run *run)
{
	const struct perf_branch_stack *stack;

	if (!sw_branch_stock_wants(stock, run->depth))
		return false;

	stack = sw_branch_run_close(run);
	memcpy(stock->storage + stock->used, stack, SW_BRANCH_STACK_SIZE(stack->nr));
	stock->aside.depth = run->depth;
	stock->aside.traps = run->traps;
	return true;
}

static inline void sw_branch_stock_take_up(struct sw_branch_stock *stock, struct sw_branch_run *run)
{
	sw_branch_run_start(run, stock->aside.depth, stock->aside.traps);
	sw_branch_run_reopen(run, (struct perf_branch_stack *)(stock->storage + stock->used));
	stock->aside.depth = 0;
}

#endif /* _SW_BRANCH_STOCK_H */
