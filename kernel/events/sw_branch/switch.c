// SPDX-License-Identifier: GPL-2.0
/*
 * Runs that go on across a context switch
 *
 * If a sleep ended every run, the code that leads up to it would be counted far
 * more often than the code that follows it. So a switch leaves each event's run
 * in the thread's stock, and the clocks that are active when the thread is next
 * on this CPU take them up. No sample waits meanwhile.
 */

#include <linux/sched/clock.h>

#include "internal.h"

#define SLEEPERS	512

DEFINE_PER_CPU(struct hlist_head, sw_branch_clocks);

/* The threads that are awaited, which spares the others the search for their runs */
static DEFINE_PER_CPU(pid_t, sw_branch_sleepers[SLEEPERS]);

/* If two sleepers share a place, the earlier one's run is not taken up. */
static pid_t *sleeper(void)
{
	return this_cpu_ptr(&sw_branch_sleepers[(unsigned int)current->pid % SLEEPERS]);
}

void perf_sw_branch_event_add(struct perf_event *event)
{
	u64 off_time = event->tstamp - event->total_time_enabled;
	struct sw_branch_clock *clock = sw_branch_clock(event), *last;
	struct hlist_head *clocks = this_cpu_ptr(&sw_branch_clocks);

	if (!clock)
		return;
	last = hlist_entry_safe(clocks->first, struct sw_branch_clock, node);
	clock->rank = last && last->user == clock->user ? last->rank + 1 : 0;
	hlist_add_head(&clock->node, clocks);
	if (clock->off_time != off_time) {
		clock->off_time = off_time;
		atomic_inc(&sw_branch_clock(event->parent ?: event)->restarts);
	}
}

void perf_sw_branch_event_del(struct perf_event *event)
{
	struct sw_branch_clock *clock = sw_branch_clock(event);
	struct sw_branch_account *account;
	struct sw_branch_request *req;

	/* Throttling leaves the timer queued, and it must not fire once the event has moved on. */
	if ((event->hw.state & PERF_HES_STOPPED) && has_branch_stack(event) &&
	    is_sampling_event(event))
		hrtimer_try_to_cancel(&event->hw.hrtimer);
	if (!clock)
		return;
	hlist_del(&clock->node);
	if (!clock->following)
		return;

	req = sw_branch_burst_find(event);
	if (req) {
		u64 now = local_clock();

		sw_branch_burst_suspend(now);
		sw_branch_request_drop(req);
		sw_branch_burst_continue(false, now);
	}
	account = sw_branch_account(event);
	sw_branch_follow_traps(clock, account);
	clock->following = false;
	clock->misplaced |= sw_branch_fell_due_in_work(account, event);
}

/* The current thread may have a run to go on with or to replace, when it is next switched in. */
void sw_branch_await_return(void)
{
	*sleeper() = current->pid;
}

void __perf_sw_branch_switch_out(void)
{
	sw_branch_await_return();
	sw_branch_burst_set_aside(local_clock());
}

/* Returns true if @event has joined the burst. */
static bool greet(struct perf_event *event, struct sw_branch_account *account, bool left_runs,
		  u64 now)
{
	if (left_runs && sw_branch_request_take_up(event, account, now))
		return true;
	if (sw_branch_follow_note(event, account, now))
		return true;
	return sw_branch_reserve_wants(account, event) &&
	       sw_branch_request_start(event, account, SW_BRANCH_FOR_RESERVE, now);
}

static noinline void greet_all(bool left_runs)
{
	struct sw_branch_account *account;
	struct sw_branch_clock *clock;
	u64 now;

	if (!is_user_task(current))
		return;

	now = local_clock();
	hlist_for_each_entry(clock, this_cpu_ptr(&sw_branch_clocks), node) {
		account = sw_branch_account(clock->event);
		if (account && greet(clock->event, account, left_runs, now)) {
			sw_branch_follow_traps(clock, account);
			set_thread_flag(TIF_NOTIFY_RESUME);
			now = sw_branch_discount(account, now);
		}
	}
}

void __perf_sw_branch_switch_in(void)
{
	if (*sleeper() == current->pid) {
		*sleeper() = 0;
		greet_all(true);
	} else if (sw_branch_reserve_is_due() || sw_branch_has_moved()) {
		greet_all(false);
	}
}
