/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The software branch stack's bookkeeping: filters, the record of a burst, and
 * the time allowance. Nothing here touches an event, a task or the hardware.
 */
#ifndef _KERNEL_EVENTS_SW_BRANCH_H
#define _KERNEL_EVENTS_SW_BRANCH_H

#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/perf_event.h>
#include <linux/perf_sw_branch.h>
#include <linux/string.h>

#define SW_BRANCH_MAX_DEPTH	127

#define SW_BRANCH_TYPE_FILTERS	(PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_ANY_CALL |	     \
				 PERF_SAMPLE_BRANCH_ANY_RETURN | PERF_SAMPLE_BRANCH_IND_CALL | \
				 PERF_SAMPLE_BRANCH_IND_JUMP | PERF_SAMPLE_BRANCH_COND |     \
				 PERF_SAMPLE_BRANCH_CALL)

#define SW_BRANCH_OPTIONS	(PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES |  \
				 PERF_SAMPLE_BRANCH_TYPE_SAVE | PERF_SAMPLE_BRANCH_PRIV_SAVE | \
				 PERF_SAMPLE_BRANCH_HW_INDEX)

static inline bool sw_branch_supports(const struct perf_event_attr *attr)
{
	u64 what = attr->branch_sample_type & ~(PERF_SAMPLE_BRANCH_PLM_ALL | SW_BRANCH_OPTIONS);

	/* KERNEL and HV pass beside USER, since the core adds them to a request for none. */
	if (!(attr->branch_sample_type & PERF_SAMPLE_BRANCH_USER))
		return false;
	if (what == PERF_SAMPLE_BRANCH_CALL_STACK)
		return true;
	/* Only a sample in user mode starts a burst. */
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

/**
 * struct sw_branch_record - the branches of one sample
 * @cursor:	what perf_sw_branch_push() fills the entries through, from @depth down
 * @depth:	the size of a full record
 * @stack:	the result
 * @storage:	room for @stack and its entries
 */
struct sw_branch_record {
	struct perf_sw_branch_cursor *cursor;
	unsigned int depth;
	union {
		struct perf_branch_stack stack;
		u8 storage[struct_size_t(struct perf_branch_stack, entries, SW_BRANCH_MAX_DEPTH)];
	};
};

static inline void sw_branch_record_start(struct sw_branch_record *rec,
					  struct perf_sw_branch_cursor *cursor, u64 filter,
					  unsigned int depth, unsigned int traps)
{
	rec->cursor = cursor;
	rec->depth = depth;
	rec->stack.nr = 0;

	cursor->types = sw_branch_types(filter);
	cursor->traps = traps;
	cursor->limit = rec->stack.entries;
	cursor->newest = rec->stack.entries + depth;
	cursor->save_type = filter & PERF_SAMPLE_BRANCH_TYPE_SAVE;
	memset(&cursor->blank, 0, sizeof(cursor->blank));
	if (filter & PERF_SAMPLE_BRANCH_PRIV_SAVE)
		cursor->blank.priv = PERF_BR_PRIV_USER;
}

static inline bool sw_branch_record_needs_types(const struct sw_branch_record *rec)
{
	return rec->cursor->save_type || rec->cursor->types != U32_MAX;
}

static inline void sw_branch_record_finish(struct sw_branch_record *rec)
{
	struct perf_branch_entry *entries = rec->stack.entries, *newest = rec->cursor->newest;

	rec->stack.nr = rec->depth;
	if (newest != entries) {
		rec->stack.nr -= newest - entries;
		memmove(entries, newest, rec->stack.nr * sizeof(*entries));
	}
}

/*
 * Add a call, which is older than all before it. @inside is an address in the
 * callee. It stands in for the target of an indirect call, which is gone.
 * Returns false when the record is full.
 */
static inline bool sw_branch_record_caller(struct sw_branch_record *rec,
					   const struct perf_branch_entry *call,
					   unsigned long inside)
{
	perf_sw_branch_fill(rec->cursor, &rec->stack.entries[rec->stack.nr++], call->from,
			    call->to ?: inside, call->type);
	return rec->stack.nr < rec->depth;
}

/**
 * struct sw_branch_allowance - the time that a CPU may spend stepping
 * @credit:	nanoseconds left, negative after a burst that overran
 * @stamp:	when @credit was last brought up to date
 */
struct sw_branch_allowance {
	s64 credit;
	u64 stamp;
};

/* How long a quiet spell still earns credit; enough for several events to take turns */
#define SW_BRANCH_CREDIT_SPAN	(10 * NSEC_PER_MSEC)

/* A burst that seems longer was held up, as when its virtual CPU is paused. */
#define SW_BRANCH_MAX_CHARGE	(100 * NSEC_PER_MSEC)

/* Earn @percent of the time up to @now. Returns true if a burst may start. */
static inline bool sw_branch_allowed(struct sw_branch_allowance *allowance, u64 now,
				     unsigned int percent)
{
	u64 elapsed = min_t(u64, now - allowance->stamp, U64_MAX / 100);

	allowance->stamp = now;
	allowance->credit = min_t(s64, allowance->credit + div_u64(elapsed * percent, 100),
				  SW_BRANCH_CREDIT_SPAN / 100 * percent);
	return allowance->credit > 0;
}

/* Pay for the burst that began at the last sw_branch_allowed(). Returns its length. */
static inline u64 sw_branch_charge(struct sw_branch_allowance *allowance, u64 now)
{
	u64 length = now - allowance->stamp;

	allowance->credit -= min_t(u64, length, SW_BRANCH_MAX_CHARGE);
	return length;
}

/*
 * The time spent stepping is not the program's, so a whole period should follow
 * a burst. Reprogramming the timer after each is dear. It is set beforehand for
 * a burst of length @guess, and stays if that was within a sixteenth of @period.
 */
static inline bool sw_branch_guess_holds(u64 guess, u64 length, u64 period)
{
	return max(guess, length) - min(guess, length) <= period / 16;
}

#endif /* _KERNEL_EVENTS_SW_BRANCH_H */
