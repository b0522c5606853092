// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the runs that the current thread has gathered for an event
 */

#include "internal.h"

static int count_restarts(const struct perf_event *event)
{
	return atomic_read(&sw_branch_clock(event->parent ?: event)->restarts);
}

static u64 birth(void)
{
	return current->start_time + current->self_exec_id;
}

void sw_branch_set_owner(struct sw_branch_owner *owner, const struct perf_event *event,
			 unsigned long code)
{
	*owner = (struct sw_branch_owner){
		.event		= sw_branch_family(event),
		.pid		= current->pid,
		.restarts	= count_restarts(event),
		.birth		= birth(),
		.code		= code,
	};
}

/* Returns false if the event must not report the runs that the owner has had so far. */
bool sw_branch_renew_owner(struct sw_branch_owner *owner, const struct perf_event *event)
{
	unsigned long code = sw_branch_code_now();

	if (owner->birth != birth() || owner->restarts != count_restarts(event) ||
	    sw_branch_code_changed(owner->code)) {
		sw_branch_set_owner(owner, event, code);
		return false;
	}
	owner->code = code;
	return true;
}

/* The current thread's stock. With @create, it may displace the one longest unused. */
__flatten struct sw_branch_stock *sw_branch_find_stock(struct sw_branch_account *account,
						       const struct perf_event *event, u64 now,
						       bool create)
{
	/* The numbers of threads and of events are mostly consecutive. */
	unsigned int set = (current->pid + sw_branch_family(event)) % SW_BRANCH_SETS;
	struct sw_branch_shelf *shelf = account->shelves[set];
	struct sw_branch_shelf *oldest = shelf, *end = shelf + SW_BRANCH_WAYS;

	/* They are taken in order. */
	for (; shelf < end && shelf->owner.event; shelf++) {
		if (sw_branch_is_owner(&shelf->owner, event)) {
			if (!sw_branch_renew_owner(&shelf->owner, event))
				sw_branch_stock_clear(&shelf->stock);
			shelf->last_use = now;
			return &shelf->stock;
		}
		if (shelf->last_use < oldest->last_use)
			oldest = shelf;
	}
	if (!create)
		return NULL;

	if (shelf == end)
		shelf = oldest;
	sw_branch_set_owner(&shelf->owner, event, sw_branch_code_now());
	sw_branch_stock_clear(&shelf->stock);
	shelf->last_use = now;
	return &shelf->stock;
}
