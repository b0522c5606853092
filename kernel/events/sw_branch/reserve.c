// SPDX-License-Identifier: GPL-2.0
/*
 * One short run for each thread, for a sample that would otherwise have none
 *
 * A sample in the kernel waits for the branches that follow the return to user
 * space. It cannot if the thread sleeps or exits first, and a new thread has no
 * stock either. So at one of its first switches it gathers a run, like the one
 * that such a sample would have waited for. Few of these runs are ever used, so
 * ticks have to earn them.
 */

#include "internal.h"

static struct sw_branch_reserve *find_reserve(struct sw_branch_account *account,
					      const struct perf_event *event)
{
	return &account->reserves[sw_branch_spread(sw_branch_family(event)) % SW_BRANCH_RESERVES];
}

static bool holds_run(struct sw_branch_reserve *reserve, const struct perf_event *event)
{
	if (!sw_branch_is_owner(&reserve->owner, event))
		return false;
	if (current->se.sum_exec_runtime > reserve->expires ||
	    !sw_branch_renew_owner(&reserve->owner, event))
		reserve->owner.event = 0;
	return reserve->owner.event;
}

/* The current thread has just been switched in. Is it to gather a run for its reserve? */
bool sw_branch_reserve_wants(struct sw_branch_account *account, const struct perf_event *event)
{
	unsigned long switches = sw_branch_count_switches();

	if (event->attr.exclude_kernel || sw_branch_is_history(event))
		return false;
	/* A new thread's run is of its start-up code. Gather that only with credit to spare, */
	if (account->reserve_credit <= (switches ? 0 : SW_BRANCH_RESERVES / 2))
		return false;
	/* and replace it after the thread's first switch. */
	if (switches > 1 && holds_run(find_reserve(account, event), event))
		return false;
	if (!sw_branch_may_gather(event))
		return false;
	account->reserve_credit--;
	return true;
}

/* @code is sw_branch_code_now() from before @stack was gathered. */
void sw_branch_reserve_put(struct sw_branch_account *account, const struct perf_event *event,
			   const struct perf_branch_stack *stack, unsigned long code)
{
	struct sw_branch_reserve *reserve = find_reserve(account, event);

	if (!stack->nr)
		return;
	sw_branch_set_owner(&reserve->owner, event, code);
	reserve->expires = current->se.sum_exec_runtime +
			   SW_BRANCH_MAX_AGE * sw_branch_period(event);
	memcpy(reserve->storage, stack, SW_BRANCH_STACK_SIZE(stack->nr));
}

/* Returns the current thread's run, or NULL. It lasts until the next put. */
struct perf_branch_stack *sw_branch_reserve_take(struct sw_branch_account *account,
						 const struct perf_event *event)
{
	struct sw_branch_reserve *reserve = find_reserve(account, event);

	if (!READ_ONCE(sw_branch_depth) || !holds_run(reserve, event))
		return NULL;
	reserve->owner.event = 0;
	sw_branch_await_return();
	return &reserve->stack;
}
