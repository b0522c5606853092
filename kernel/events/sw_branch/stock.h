/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs that a thread's bursts have gathered to spare
 *
 * A clock strikes in proportion to time, and a branch profile has to count in
 * proportion to branches. The two are close in ordinary code. But every tick in
 * a system call, a page fault or a long straight block would record the same
 * few branches that follow it. Such a tick is called unfair here.
 *
 * An unfair tick takes its branches from this stock, and the bursts of the next
 * fair ticks go on until they have replaced them. Where nearly all ticks are
 * unfair, one of them has to fill the stock, in a burst so long that it hardly
 * matters where it began. Either way a tick costs one run.
 *
 * Fair ticks still favour the longer of the short blocks, by a factor of two or
 * more. That too matters less in a long burst. So where they are frequent, most
 * of them are passed over and treated as unfair.
 *
 * A thread that is nearly always in the kernel has more ticks than runs. Only then
 * is a run used again, and each as often as the others.
 */
#ifndef _SW_BRANCH_STOCK_H
#define _SW_BRANCH_STOCK_H

#include <linux/hash.h>
#include <linux/jhash.h>
#include <linux/math.h>
#include <linux/minmax.h>

#include "run.h"

#define SW_BRANCH_STOCK_RUNS	24U
/* A run is used within this many of its thread's ticks, or not at all. */
#define SW_BRANCH_MAX_AGE	64
#define SW_BRANCH_PARTS		256U
#define SW_BRANCH_STOCK_SIZE	(SW_BRANCH_STOCK_RUNS * SW_BRANCH_STACK_SIZE(16))

/**
 * struct sw_branch_aside - a run that a context switch has interrupted
 * @depth:	its full size, or 0 if there is no such run
 * @traps:	how many more it may take
 * @ip:		where the thread must go on for the run to do so
 * @irq_ip:	as in its burst
 * @run_ns:	as in its request
 * @switches:	the thread's count of them, which stays until it has run again
 * @unfair:	as in its request
 * @quota:	likewise
 */
struct sw_branch_aside {
	unsigned int depth;
	unsigned int traps;
	unsigned long ip;
	unsigned long irq_ip;
	u64 run_ns;
	unsigned long switches;
	bool unfair;
	unsigned int quota;
};

/**
 * struct sw_branch_stock - one thread's spare runs for one event, in a ring
 * @ticks:	counts the thread's, so that runs do not age while it sleeps
 * @missed:	a tick has found it empty; one alone is not worth a spare run
 * @starved:	a sample has waited for its branches in vain, so no other should have to
 * @depth:	the most entries that a run may have
 * @slot_size:	the bytes of such a run
 * @slots:	how many of them fit
 * @demand:	how many to keep
 * @pace:	how many the other ticks take for each fair one, in SW_BRANCH_PARTS
 * @owed:	the parts of a run that have been left over from that
 * @burst:	how many runs a burst should gather, on average
 * @thinning:	to that end, one tick in so many may be fair
 * @asked:	how many runs have been asked for since @since
 * @since:	@ticks when @pace was last worked out
 * @oldest:	the slot of the run that is taken next
 * @count:	the number of runs
 * @gathered:	for each slot, @ticks when it was filled
 * @uses:	and how many samples have had its run; 0 if it has no finished run
 * @aside:	one more run, which is not finished; it lasts until the next put
 * @storage:	the slots, each a struct perf_branch_stack
 *
 * The oldest run goes first. Otherwise those at the bottom would grow too old, and
 * every longer series of unfair ticks would find the stock empty.
 */
struct sw_branch_stock {
	unsigned int ticks;
	bool missed;
	bool starved;
	unsigned int depth;
	unsigned int slot_size;
	unsigned int slots;
	unsigned int demand;
	unsigned int pace;
	unsigned int owed;
	unsigned int burst;
	unsigned int thinning;
	unsigned int asked;
	unsigned int since;
	unsigned int oldest;
	unsigned int count;
	unsigned int gathered[SW_BRANCH_STOCK_RUNS];
	u8 uses[SW_BRANCH_STOCK_RUNS];
	struct sw_branch_aside aside;
	u8 storage[SW_BRANCH_STOCK_SIZE] __aligned(sizeof(u64));
};

/* A @filtered run covers much code by itself. It may also be empty, and then needs a spare. */
static inline void sw_branch_stock_clear(struct sw_branch_stock *stock, unsigned int depth,
					 bool filtered)
{
	stock->missed = false;
	stock->starved = false;
	stock->depth = depth;
	stock->slot_size = SW_BRANCH_STACK_SIZE(depth);
	stock->slots = min_t(unsigned int, SW_BRANCH_STOCK_SIZE / stock->slot_size,
			     SW_BRANCH_STOCK_RUNS);
	stock->demand = 0;
	stock->pace = SW_BRANCH_STOCK_RUNS / 2 * SW_BRANCH_PARTS;
	stock->owed = 0;
	stock->burst = filtered ? 1 : stock->slots / 3;
	stock->thinning = 1;
	stock->asked = 0;
	stock->since = stock->ticks;
	stock->oldest = 0;
	stock->count = 0;
	memset(stock->uses, 0, sizeof(stock->uses));
	stock->aside.depth = 0;
}

static inline struct perf_branch_stack *sw_branch_stock_run(struct sw_branch_stock *stock,
							    unsigned int slot)
{
	return (void *)stock->storage + slot * stock->slot_size;
}

static inline unsigned int sw_branch_stock_free_slot(const struct sw_branch_stock *stock)
{
	unsigned int slot = stock->oldest + stock->count;

	return slot < stock->slots ? slot : slot - stock->slots;
}

static inline void sw_branch_stock_raise_demand(struct sw_branch_stock *stock)
{
	stock->demand = clamp(2 * stock->demand, 1U, stock->slots);
}

static inline bool sw_branch_stock_wants(const struct sw_branch_stock *stock, unsigned int depth)
{
	return stock->count < stock->demand && depth <= stock->depth;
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
	/* Not if a fair tick will come soon. */
	return stock->demand == stock->slots && 4 * stock->count < stock->slots &&
	       stock->thinning == 1 && 5 * stock->pace >= stock->slots * SW_BRANCH_PARTS;
}

/* Copy a run to the free slot, and return that. */
static inline unsigned int sw_branch_stock_fill(struct sw_branch_stock *stock,
						const struct perf_branch_stack *stack)
{
	unsigned int slot = sw_branch_stock_free_slot(stock);

	memcpy(sw_branch_stock_run(stock, slot), stack, SW_BRANCH_STACK_SIZE(stack->nr));
	stock->uses[slot] = 0;
	return slot;
}

/* The run in the free slot is finished. */
static inline void sw_branch_stock_add(struct sw_branch_stock *stock, unsigned int slot)
{
	stock->gathered[slot] = stock->ticks;
	stock->count++;
	stock->aside.depth = 0;
}

static inline void sw_branch_stock_put(struct sw_branch_stock *stock,
				       const struct perf_branch_stack *stack)
{
	if (stack->nr && sw_branch_stock_wants(stock, stack->nr))
		sw_branch_stock_add(stock, sw_branch_stock_fill(stock, stack));
}

/* Remove the oldest run, and return its slot. */
static inline unsigned int sw_branch_stock_pop(struct sw_branch_stock *stock)
{
	unsigned int slot = stock->oldest;

	stock->oldest = slot + 1 == stock->slots ? 0 : slot + 1;
	stock->count--;
	return slot;
}

/* A tick needs a run and gathers none. */
static inline void sw_branch_stock_note_use(struct sw_branch_stock *stock)
{
	stock->asked++;
}

/* Expect the next ticks to be like the last. */
static inline void sw_branch_stock_plan(struct sw_branch_stock *stock)
{
	unsigned int ticks = SW_BRANCH_MAX_AGE, fair, others;

	fair = clamp_t(int, (ticks - stock->asked) * stock->thinning, 1, ticks);
	stock->thinning = max(stock->burst * fair / ticks, 1U);
	fair /= stock->thinning;
	others = ticks - fair;
	stock->pace = max(SW_BRANCH_PARTS * others / fair, SW_BRANCH_PARTS / 2);
	/* The larger it is, the less a phase drains it. These runs will not grow too old. */
	stock->demand = clamp(2 * others / 3, stock->demand, stock->slots);
	stock->asked = 0;
	stock->since = stock->ticks;
}

/* Count a clock's tick @nr. Returns false if it is not to be fair, wherever it has struck. */
static inline bool sw_branch_stock_tick(struct sw_branch_stock *stock, u32 nr)
{
	u32 round = nr / SW_BRANCH_MAX_AGE;

	if (++stock->ticks - stock->since == SW_BRANCH_MAX_AGE)
		sw_branch_stock_plan(stock);
	/* The turns are evenly spread. Without the growing skip, a loop could keep in step. */
	return !stock->count || !reciprocal_scale(hash_32(nr + round * round, 32), stock->thinning);
}

/*
 * How many of the missing runs a fair tick should gather. If it took all, the code
 * after a slow phase of the program would be counted for that phase too.
 */
static inline unsigned int sw_branch_stock_quota(struct sw_branch_stock *stock)
{
	unsigned int missing = stock->demand - stock->count, quota;

	/* Half the pace if the stock is full, and all of it if that is 60% full */
	stock->owed += stock->pace * (2 * stock->demand + 5 * missing) / (4 * stock->demand);
	quota = stock->owed / SW_BRANCH_PARTS;
	stock->owed %= SW_BRANCH_PARTS;
	return min(quota, missing);
}

static inline bool sw_branch_stock_is_recent(const struct sw_branch_stock *stock, unsigned int slot)
{
	return stock->ticks - stock->gathered[slot] <= SW_BRANCH_MAX_AGE;
}

/*
 * Returns the oldest run that is not too old. It lasts until the next put. Misses
 * raise the demand and old runs lower it, so that few are gathered and never used.
 */
static inline struct perf_branch_stack *sw_branch_stock_take(struct sw_branch_stock *stock)
{
	if (!stock->count) {
		if (stock->missed)
			sw_branch_stock_raise_demand(stock);
		stock->missed = true;
	}
	while (stock->count) {
		unsigned int slot = sw_branch_stock_pop(stock);

		if (sw_branch_stock_is_recent(stock, slot)) {
			if (stock->starved && !stock->count)
				sw_branch_stock_raise_demand(stock);
			stock->uses[slot] = 1;
			return sw_branch_stock_run(stock, slot);
		}
		stock->demand = max(stock->demand - 1, 1U);
	}
	return NULL;
}

/* A run has gone straight to a sample. If there is no other, it may have to be used again. */
static inline void sw_branch_stock_remember(struct sw_branch_stock *stock,
					    const struct perf_branch_stack *stack)
{
	if (stock->count || stack->nr > stock->depth)
		return;
	sw_branch_stock_add(stock, sw_branch_stock_fill(stock, stack));
	stock->uses[sw_branch_stock_pop(stock)] = 1;
}

/*
 * Returns the least used of the recent runs that samples have had, or NULL. Any fixed
 * order among equals would favour one part of a loop, so chance decides between those.
 */
static inline struct perf_branch_stack *sw_branch_stock_reuse(struct sw_branch_stock *stock)
{
	unsigned int best = UINT_MAX, choice = 0;

	for (unsigned int slot = 0; slot < stock->slots; slot++) {
		unsigned int rank;

		if (!stock->uses[slot] || !sw_branch_stock_is_recent(stock, slot))
			continue;
		rank = stock->uses[slot] << 16 | (u16)jhash_1word(slot, stock->ticks);
		if (rank < best) {
			best = rank;
			choice = slot;
		}
	}
	if (best == UINT_MAX)
		return NULL;
	stock->uses[choice]++;
	return sw_branch_stock_run(stock, choice);
}

/*
 * Drop the oldest runs for a burst that was planned for another stock, so that it
 * is not cut. One stays, for a tick that comes before the thread is in user space.
 */
static inline void sw_branch_stock_make_room(struct sw_branch_stock *stock, unsigned int runs)
{
	while (stock->count > 1 && stock->count + min(runs, stock->burst) > stock->demand)
		sw_branch_stock_pop(stock);
}

/* Keep an unfinished run where it would be put. Returns false if it is not wanted. */
static inline bool sw_branch_stock_set_aside(struct sw_branch_stock *stock,
					     struct sw_branch_run *run)
{
	if (!sw_branch_stock_wants(stock, run->depth))
		return false;

	sw_branch_stock_fill(stock, sw_branch_run_close(run));
	stock->aside.depth = run->depth;
	stock->aside.traps = run->traps;
	return true;
}

static inline void sw_branch_stock_take_up(struct sw_branch_stock *stock, struct sw_branch_run *run)
{
	sw_branch_run_start(run, stock->aside.depth, stock->aside.traps);
	sw_branch_run_reopen(run, sw_branch_stock_run(stock, sw_branch_stock_free_slot(stock)));
	stock->aside.depth = 0;
}

/* The thread has run elsewhere. Dropping the run would undercount the code before a sleep. */
static inline void sw_branch_stock_keep_aside(struct sw_branch_stock *stock)
{
	unsigned int slot = sw_branch_stock_free_slot(stock);

	if (sw_branch_stock_run(stock, slot)->nr)
		sw_branch_stock_add(stock, slot);
	stock->aside.depth = 0;
}

#endif /* _SW_BRANCH_STOCK_H */
