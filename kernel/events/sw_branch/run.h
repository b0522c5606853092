/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A run of consecutive branches, and the filters that choose its entries
 */
#ifndef _SW_BRANCH_RUN_H
#define _SW_BRANCH_RUN_H

#include <linux/bits.h>
#include <linux/perf_event.h>
#include <linux/string.h>

#define SW_BRANCH_MAX_DEPTH	127

#define SW_BRANCH_TYPE_FILTERS	(PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_ANY_CALL |	     \
				 PERF_SAMPLE_BRANCH_ANY_RETURN | PERF_SAMPLE_BRANCH_IND_CALL | \
				 PERF_SAMPLE_BRANCH_IND_JUMP | PERF_SAMPLE_BRANCH_COND |     \
				 PERF_SAMPLE_BRANCH_CALL)

#define SW_BRANCH_OPTIONS	(PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES |  \
				 PERF_SAMPLE_BRANCH_TYPE_SAVE | PERF_SAMPLE_BRANCH_PRIV_SAVE | \
				 PERF_SAMPLE_BRANCH_HW_INDEX)

/* In attr.config1: emit the sample where its branches end */
#define SW_BRANCH_HISTORY	BIT(0)

static inline bool sw_branch_supports(const struct perf_event_attr *attr)
{
	u64 what = attr->branch_sample_type & ~(PERF_SAMPLE_BRANCH_PLM_ALL | SW_BRANCH_OPTIONS);

	/* KERNEL and HV pass beside USER, since the core adds them to a request for none. */
	if (!(attr->branch_sample_type & PERF_SAMPLE_BRANCH_USER))
		return false;
	if (what == PERF_SAMPLE_BRANCH_CALL_STACK)
		return true;
	/* Bursts slow user space down, which an event that excludes it must not. */
	return what && !(what & ~SW_BRANCH_TYPE_FILTERS) && !attr->exclude_user;
}

/* The PERF_BR_* types, as a bit mask, that @filter lets through */
static inline u32 sw_branch_types(u64 filter)
{
	u32 types = 0;

	if (filter & (PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_CALL_STACK))
		return U32_MAX;
	if (filter & PERF_SAMPLE_BRANCH_ANY_CALL)
		types |= BIT(PERF_BR_CALL) | BIT(PERF_BR_IND_CALL) | BIT(PERF_BR_COND_CALL);
	if (filter & PERF_SAMPLE_BRANCH_ANY_RETURN)
		types |= BIT(PERF_BR_RET) | BIT(PERF_BR_COND_RET);
	if (filter & PERF_SAMPLE_BRANCH_IND_CALL)
		types |= BIT(PERF_BR_IND_CALL);
	if (filter & PERF_SAMPLE_BRANCH_IND_JUMP)
		types |= BIT(PERF_BR_IND);
	if (filter & PERF_SAMPLE_BRANCH_COND)
		types |= BIT(PERF_BR_COND);
	if (filter & PERF_SAMPLE_BRANCH_CALL)
		types |= BIT(PERF_BR_CALL);
	return types;
}

#define SW_BRANCH_STACK_SIZE(nr) \
	(sizeof(struct perf_branch_stack) + (nr) * sizeof(struct perf_branch_entry))

/**
 * struct sw_branch_run - the branches of one sample
 * @filter:	the event's branch_sample_type
 * @types:	sw_branch_types() of that
 * @depth:	the size of a full run
 * @traps:	how many more traps the run may take
 * @newest:	the last entry made; they fill downwards, from @depth
 * @stack:	the result of sw_branch_run_close()
 * @storage:	room for @stack and its entries
 */
struct sw_branch_run {
	u64 filter;
	u32 types;
	unsigned int depth;
	unsigned long traps;
	struct perf_branch_entry *newest;
	union {
		struct perf_branch_stack stack;
		u8 storage[SW_BRANCH_STACK_SIZE(SW_BRANCH_MAX_DEPTH)];
	};
};

/* Every field but the addresses and the type is set here, so that no trap has to. */
static inline void sw_branch_run_set_filter(struct sw_branch_run *run, u64 filter)
{
	if (likely(run->filter == filter))
		return;

	run->filter = filter;
	run->types = sw_branch_types(filter);
	memset(run->storage, 0, sizeof(run->storage));
	run->stack.hw_idx = -1ULL;
	if (filter & PERF_SAMPLE_BRANCH_PRIV_SAVE) {
		for (int i = 0; i < SW_BRANCH_MAX_DEPTH; i++)
			run->stack.entries[i].priv = PERF_BR_PRIV_USER;
	}
}

static inline bool sw_branch_run_is_filtered(const struct sw_branch_run *run)
{
	return run->types != U32_MAX;
}

static inline bool sw_branch_run_needs_types(const struct sw_branch_run *run)
{
	return sw_branch_run_is_filtered(run) || (run->filter & PERF_SAMPLE_BRANCH_TYPE_SAVE);
}

static inline void sw_branch_run_start(struct sw_branch_run *run, unsigned int depth,
				       unsigned int traps)
{
	run->depth = depth;
	run->traps = traps;
	run->newest = run->stack.entries + depth;
}

static inline unsigned int sw_branch_run_room(const struct sw_branch_run *run)
{
	return run->newest - run->stack.entries;
}

static inline bool sw_branch_run_is_empty(const struct sw_branch_run *run)
{
	return run->newest == run->stack.entries + run->depth;
}

static inline bool sw_branch_run_is_over(const struct sw_branch_run *run)
{
	return run->newest == run->stack.entries || !run->traps;
}

static inline void sw_branch_run_discard(struct sw_branch_run *run)
{
	run->newest = run->stack.entries + run->depth;
}

static inline void sw_branch_run_fill(const struct sw_branch_run *run,
				      struct perf_branch_entry *entry,
				      const struct perf_branch_entry *branch)
{
	entry->from = branch->from;
	entry->to = branch->to;
	if (run->filter & PERF_SAMPLE_BRANCH_TYPE_SAVE)
		entry->type = branch->type;
}

/* Offer a branch that is newer than all before it. There must be room. */
static inline void sw_branch_run_add(struct sw_branch_run *run,
				     const struct perf_branch_entry *branch)
{
	if (run->types & BIT(branch->type))
		sw_branch_run_fill(run, --run->newest, branch);
}

static inline struct perf_branch_stack *sw_branch_run_close(struct sw_branch_run *run)
{
	struct perf_branch_entry *entries = run->stack.entries;

	run->stack.nr = run->depth;
	if (run->newest != entries) {
		run->stack.nr -= sw_branch_run_room(run);
		memmove(entries, run->newest, run->stack.nr * sizeof(*entries));
	}
	return &run->stack;
}

/* Go on from what sw_branch_run_close() returned for a run of this depth. */
static inline void sw_branch_run_reopen(struct sw_branch_run *run,
					const struct perf_branch_stack *stack)
{
	run->newest = run->stack.entries + run->depth - stack->nr;
	memcpy(run->newest, stack->entries, stack->nr * sizeof(*stack->entries));
}

#endif /* _SW_BRANCH_RUN_H */
