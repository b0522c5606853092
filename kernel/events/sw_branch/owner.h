/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Whose runs are kept for later, and whether they may still be reported
 */
#ifndef _SW_BRANCH_OWNER_H
#define _SW_BRANCH_OWNER_H

#include <linux/perf_event.h>
#include <linux/sched.h>

/**
 * struct sw_branch_owner - a thread and an event
 * @event:	sw_branch_family() of the event, or 0 for nobody
 * @pid:	the thread
 * @restarts:	the event's count of them when the runs were gathered
 * @birth:	tells that thread from others that have had its number or its image
 * @code:	sw_branch_code_now() when the runs were last known to be good
 */
struct sw_branch_owner {
	u64 event;
	pid_t pid;
	int restarts;
	u64 birth;
	unsigned long code;
};

/* A context switch may hand a thread any of the events that have one parent. */
static inline u64 sw_branch_family(const struct perf_event *event)
{
	return (event->parent ?: event)->id;
}

static inline bool sw_branch_is_owner(const struct sw_branch_owner *owner,
				      const struct perf_event *event)
{
	return owner->pid == current->pid && owner->event == sw_branch_family(event);
}

void sw_branch_set_owner(struct sw_branch_owner *owner, const struct perf_event *event,
			 unsigned long code);
bool sw_branch_renew_owner(struct sw_branch_owner *owner, const struct perf_event *event);

#endif /* _SW_BRANCH_OWNER_H */
