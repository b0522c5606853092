// SPDX-License-Identifier: GPL-2.0
/*
 * Samples with a branch stack. One that has to wait for its branches still
 * describes its tick, so what would have changed by then is saved.
 */

#include <linux/sched/task_stack.h>

#include "internal.h"

#ifdef CONFIG_PERF_LOOK_AHEAD
/*
 * On arm64, "perf record -g" asks for the link register. The architectures that look
 * ahead have all the user registers that a clock can report in pt_regs, and s390 has not.
 */
static void hold_user_regs(struct sw_branch_sample *held)
{
	held->user_regs = *task_pt_regs(current);
	held->user_abi = perf_reg_abi(current);
}

static void add_user_regs(struct perf_sample_data *data, struct sw_branch_sample *held,
			  const struct perf_event *event)
{
	data->regs_user = (struct perf_regs){ .abi = held->user_abi, .regs = &held->user_regs };
	data->dyn_size += (1 + hweight64(event->attr.sample_regs_user)) * sizeof(u64);
	data->sample_flags |= PERF_SAMPLE_REGS_USER;
}
#else
static void hold_user_regs(struct sw_branch_sample *held)
{
}

static void add_user_regs(struct perf_sample_data *data, struct sw_branch_sample *held,
			  const struct perf_event *event)
{
}
#endif

static bool needs_user_regs(const struct perf_event *event, struct pt_regs *regs)
{
	return (event->attr.sample_type & PERF_SAMPLE_REGS_USER) && !user_mode(regs);
}

/*
 * Can the sample be made later from what sw_branch_hold() saves? A BPF program,
 * another handler or a stack dump would read the task's memory as it is by then.
 */
bool sw_branch_can_hold(struct perf_event *event, struct pt_regs *regs)
{
	u64 type = event->attr.sample_type;

	if (event->prog || !is_default_overflow_handler(event))
		return false;
	if (type & PERF_SAMPLE_STACK_USER)
		return false;
	if (!PERF_SW_BRANCH_LOOKS_AHEAD && needs_user_regs(event, regs))
		return false;
	/* A deferred chain comes out on the way to user space, and must follow its sample. */
	return !(type & PERF_SAMPLE_CALLCHAIN) ||
	       (event->attr.sample_max_stack <= PERF_MAX_STACK_DEPTH &&
		!event->attr.defer_callchain);
}

void sw_branch_hold(struct sw_branch_sample *held, struct perf_event *event, struct pt_regs *regs)
{
	struct perf_callchain_entry *chain;

	held->regs = *regs;
	if (needs_user_regs(event, regs))
		hold_user_regs(held);
	if (event->attr.sample_type & PERF_SAMPLE_TIME)
		held->time = event->clock();
	if (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN) {
		guard(rcu)();
		chain = perf_callchain(event, regs);
		held->chain.nr = min_t(u64, chain->nr, SW_BRANCH_MAX_CHAIN);
		memcpy(held->chain.ip, chain->ip, held->chain.nr * sizeof(*chain->ip));
	}
}

/* The core warns of a second overflow before the first one's SIGTRAP has been sent. */
static bool may_overflow(const struct perf_event *event)
{
	return !event->attr.sigtrap || !event->pending_work;
}

static void start_sample(struct perf_sample_data *data, struct perf_event *event,
			 struct perf_branch_stack *stack)
{
	/* The overflow may throttle the event, which drops what it has not yet counted. */
	event->pmu->read(event);

	perf_sample_data_init(data, 0, event->hw.last_period);
	perf_sample_save_brstack(data, event, stack, NULL);
}

/* Without @overflow the sample is only written, as it must be once the event has stopped. */
void sw_branch_release(struct sw_branch_sample *held, struct perf_event *event,
		       struct perf_branch_stack *stack, bool overflow)
{
	struct perf_sample_data data __uninitialized;

	start_sample(&data, event, stack);
	if (needs_user_regs(event, &held->regs))
		add_user_regs(&data, held, event);
	data.time = held->time;
	data.sample_flags |= event->attr.sample_type & PERF_SAMPLE_TIME;
	if (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN) {
		data.callchain = &held->chain;
		data.dyn_size += (1 + held->chain.nr) * sizeof(u64);
		data.sample_flags |= PERF_SAMPLE_CALLCHAIN;
	}

	/* A program that was attached since the tick is not shown stale registers. */
	if (overflow && !(event->hw.state & PERF_HES_STOPPED) && !event->prog &&
	    may_overflow(event))
		perf_event_overflow(event, &data, &held->regs);
	else
		perf_event_output(event, &data, &held->regs);
}

/* Take a sample now. @stack may be NULL. */
void sw_branch_emit(struct perf_event *event, struct pt_regs *regs,
		    struct perf_branch_stack *stack)
{
	/* Without a stack the core leaves out hw_idx, which tools expect. */
	struct perf_branch_stack empty = { .hw_idx = -1ULL };
	struct perf_sample_data data __uninitialized;

	/* pmu::stop() can come from an NMI, so it leaves a request to run out. */
	if (event->hw.state & PERF_HES_STOPPED)
		return;

	start_sample(&data, event, stack ?: &empty);
	if (likely(may_overflow(event)) || !sw_branch_can_hold(event, regs))
		perf_event_overflow(event, &data, regs);
	else
		perf_event_output(event, &data, regs);
}
