// SPDX-License-Identifier: GPL-2.0
/*
 * The timer of a clock that samples branches
 *
 * Every tick gives one sample. The timer is put back by the time that the
 * traps of the event's user take, so that it goes on measuring the program.
 * Other users' traps count as part of the program that they slow down.
 */

#include <linux/hash.h>
#include <linux/sched/clock.h>
#include <linux/sched/task_stack.h>
#include <asm/irq_regs.h>

#include "internal.h"

/* How many periods of postponed ticks the timer will make up for */
#define MAX_ADVANCE	16
/* It does so no faster than this, in nanoseconds, or the program might not run at all. */
#define MIN_RETRY	50000LL
#define YOUNG_TICKS	4
#define YOUNG_RETRIES	4
/* The most that the work for one request costs, in traps; more is the hypervisor's time. */
#define MOST_WORK	32

/* Is this where the last system call or exception returns to? */
static bool is_at_kernel_entry(struct pt_regs *regs)
{
	return instruction_pointer(regs) == __this_cpu_read(perf_sw_branch_cursor.entry_ip);
}

/* A tick that falls due while the kernel has interrupts off strikes at the return address. */
static bool may_be_fair(struct pt_regs *regs)
{
	return user_mode(regs) && !is_at_kernel_entry(regs) &&
	       arch_sw_branch_may_come_within(regs, PERF_SW_BRANCH_FAIR_DISTANCE);
}

static bool has_turn(const struct perf_event *event, struct sw_branch_stock *stock)
{
	return sw_branch_stock_tick(stock, sw_branch_clock(event)->jitter.ticks);
}

static void history_tick(struct perf_event *event, struct sw_branch_account *account,
			 struct pt_regs *regs, u64 now)
{
	if (!user_mode(regs) || !sw_branch_will_return() || sw_branch_burst_find(event) ||
	    !sw_branch_request_start(event, account, SW_BRANCH_FOR_HISTORY, now))
		sw_branch_emit(event, regs, NULL);
}

static void note_start(struct sw_branch_request *req, struct pt_regs *regs, bool fair,
		       struct sw_branch_stock *stock, u64 now)
{
	req->start = fair ? instruction_pointer(regs) : 0;
	req->eager = stock->count;
	req->stocked = fair &&
		       (stock->count >= stock->demand || sw_branch_sends_signal(req->event));
	req->unfair = !fair;
	if (!fair) {
		if (sw_branch_request_stagger(req, stock, now) && !user_mode(regs)) {
			req->home = instruction_pointer(task_pt_regs(current));
			req->lead_in = true;
		}
	} else if (!req->stocked) {
		req->quota = sw_branch_stock_quota(stock);
	}
}

static void restock(struct perf_event *event, struct sw_branch_account *account,
		    struct pt_regs *regs, bool fair, struct sw_branch_stock *stock, u64 now)
{
	struct sw_branch_request *req;

	if (!sw_branch_may_gather(event))
		return;
	req = sw_branch_request_start(event, account, SW_BRANCH_FOR_STOCK, now);
	if (req)
		note_start(req, regs, fair, stock, now);
}

/* For a sample that cannot wait: it gets an earlier run, and asks for one for the next. */
static void instant_tick(struct perf_event *event, struct sw_branch_account *account,
			 struct pt_regs *regs, u64 now)
{
	struct sw_branch_stock *stock = sw_branch_find_stock(account, event, now, true);
	struct perf_branch_stack *stack;
	bool fair = has_turn(event, stock) && may_be_fair(regs);

	/* A fair tick replaces its run itself. */
	stack = fair ? sw_branch_stock_take(stock) : sw_branch_draw(stock);
	stack = stack ?: sw_branch_reserve_take(account, event);
	sw_branch_emit(event, regs, stack ?: sw_branch_draw_again(event, stock, regs));
	if (sw_branch_burst_find(event))
		return;
	if (!stock->count && (!fair || !stock->demand))
		sw_branch_stock_raise_demand(stock);
	if (fair || !stock->count || sw_branch_stock_runs_low(stock))
		restock(event, account, regs, fair, stock, now);
}

static void patient_tick(struct perf_event *event, struct sw_branch_account *account,
			 struct pt_regs *regs, u64 now)
{
	struct sw_branch_stock *stock = sw_branch_find_stock(account, event, now, true);
	struct sw_branch_request *req = sw_branch_burst_find(event);
	bool fair = has_turn(event, stock) && !req && may_be_fair(regs);
	struct perf_branch_stack *stack;

	if (!fair) {
		stack = sw_branch_draw(stock);
		if (stack) {
			sw_branch_emit(event, regs, stack);
			if (!req && sw_branch_stock_runs_low(stock))
				restock(event, account, regs, false, stock, now);
			return;
		}
	}

	if (!sw_branch_will_return()) {
		stack = sw_branch_draw_any(account, event, stock);
		sw_branch_emit(event, regs, stack ?: sw_branch_draw_again(event, stock, regs));
		return;
	}
	if (!req) {
		req = sw_branch_request_start(event, account, SW_BRANCH_FOR_HELD, now);
		if (!req) {
			sw_branch_emit(event, regs, sw_branch_draw_any(account, event, stock));
			return;
		}
		note_start(req, regs, fair, stock, now);
	}

	/* If it was gathering for the stock, this sample is the first to need the run. */
	req->purpose = SW_BRANCH_FOR_HELD;
	sw_branch_hold(&req->held, event, regs);
}

static void tick(struct perf_event *event, struct sw_branch_account *account, struct pt_regs *regs,
		 u64 now)
{
	if (account->reserve_credit < SW_BRANCH_RESERVES)
		account->reserve_credit += SW_BRANCH_RESERVES_PER_TICK;
	if (unlikely(account->shelves.crowding))
		sw_branch_shelves_relieve(&account->shelves);

	if (!is_user_task(current))
		sw_branch_emit(event, regs, NULL);
	else if (sw_branch_is_history(event))
		history_tick(event, account, regs, now);
	else if (sw_branch_can_hold(event, regs))
		patient_tick(event, account, regs, now);
	else
		instant_tick(event, account, regs, now);
}

/*
 * Up to half of @period, either way. What a tick costs depends on where it strikes,
 * so the next would favour some parts of any loop that outlasts the jitter. The sum
 * stays within the same bounds, so the number of ticks is that of a steady clock.
 *
 * All of a thread's clocks draw the same numbers, which keeps those of a group in step
 * and lets them share their traps. Other threads draw others, or those that live for
 * only a few periods would all be sampled at the same ages.
 */
static s64 jitter(struct sw_branch_jitter *state, u64 period)
{
	s64 most = min(period / 2, period - SW_BRANCH_MIN_PERIOD);
	s64 from = clamp(state->drift, -most, most), to;

	if (!state->random)
		state->random = hash_32(current->pid, 32);
	state->random = state->random * 1664525 + 1013904223;
	to = from - most + mul_u64_u32_shr(2 * most, state->random, 32);
	/* Reflect it at the bounds. */
	state->drift = 2 * clamp(to, -most, most) - to;
	return state->drift - from;
}

/*
 * Treat the time since @since like that of a trap: the CPU has spent it on @account's
 * requests, with interrupts off. Returns local_clock().
 */
u64 sw_branch_discount(struct sw_branch_account *account, u64 since)
{
	u64 now = local_clock(), spent = min(now - since, MOST_WORK * account->allowance.trap_ns);
	struct sw_branch_work *work = account->work;
	ktime_t end = ktime_get();

	if (since != account->worked_until) {
		work[1] = work[0];
		work[0].start = end - spent;
	}
	work[0].end = end;
	account->worked_until = now;
	account->traps_ns += spent;
	return now;
}

/*
 * A tick that strikes among its user's traps would give their time to the branches
 * that cause them. One in a long instruction is the program's. A short system call
 * among the traps is skipped too, or it would catch the ticks that they turn away.
 * Those of a run for a reserve are the exception.
 *
 * Where interrupts are masked lazily, a timer that falls due in a trap, or in the
 * interrupt of another, strikes on the way out and with the kernel's registers.
 */
static bool strikes_in_overhead(const struct sw_branch_account *account, bool in_user,
				bool was_armed, u64 now)
{
	bool on_way_out = !in_user && !in_serving_softirq();

	if (sw_branch_burst_exists() &&
	    sw_branch_burst_is_busy_for(account, was_armed, was_armed && on_way_out, now))
		return true;
	return !was_armed && on_way_out && is_user_task(current) &&
	       now - account->left_at < sw_branch_quiet_ns(&account->allowance) &&
	       instruction_pointer(task_pt_regs(current)) == account->left_for &&
	       !is_at_kernel_entry(task_pt_regs(current));
}

/* Taking such a tick would favour the kernel's part of a long burst. */
static bool is_early(const struct sw_branch_clock *clock, s64 period)
{
	return clock->owed > period / 8 && clock->owed > min(MIN_RETRY, period) / 2;
}

/* Its thread may exit before a tick that is put off for too long can be made up for. */
static bool is_young(const struct sw_branch_clock *clock)
{
	return clock->jitter.ticks < YOUNG_TICKS;
}

/*
 * A retry's own interrupt may make the next one strike in the overhead too, so there
 * are few, unless traps are owed for. A group's clocks have to stay in step.
 */
static bool may_retry_soon(const struct perf_event *event, s64 period)
{
	const struct sw_branch_clock *clock = sw_branch_clock(event);

	if (!is_young(clock))
		return false;
	return is_early(clock, period) ||
	       (clock->retries < YOUNG_RETRIES && !event->group_leader->nr_siblings);
}

/* Only a fair tick's burst is of a known length. */
static unsigned int expected_runs(const struct perf_event *event)
{
	const struct sw_branch_request *req = sw_branch_burst_find(event);

	return req && req->start && !req->stocked ? 1 + req->quota : 1;
}

/* Returns the time until the timer is to fire again. */
static u64 branch_timer(struct perf_event *event, struct sw_branch_account *account,
			struct pt_regs *regs)
{
	struct sw_branch_clock *clock = sw_branch_clock(event);
	s64 period = sw_branch_period(event), due, delay;
	bool in_user = get_irq_regs() && user_mode(get_irq_regs());
	bool was_armed = perf_sw_branch_armed();
	u64 now = local_clock();
	bool in_overhead;

	if (was_armed)
		sw_branch_burst_suspend(now);
	clock->owed = max(clock->owed, -MAX_ADVANCE * period);
	sw_branch_follow_traps(clock, account);
	in_overhead = clock->misplaced || sw_branch_fell_due_in_work(account, event) ||
		      strikes_in_overhead(account, in_user, was_armed, now);
	if (in_overhead && may_retry_soon(event, period)) {
		clock->retries++;
		delay = max(clock->owed, min(period, MIN_RETRY));
		clock->owed -= delay;
	} else if (in_overhead) {
		/* Trying again sooner would heap the ticks on a long system call in the burst. */
		due = period + jitter(&clock->jitter, period);
		delay = max(clock->owed, due);
		/* The jitter stands, and this tick is to be made up for. */
		clock->owed += due - period - delay;
	} else if (is_early(clock, period)) {
		delay = max_t(s64, clock->owed, SW_BRANCH_MIN_PERIOD);
		clock->owed -= delay;
	} else {
		struct sw_branch_request *req = sw_branch_burst_find(event);

		if (req)
			sw_branch_request_give_way(req, now);
		if (regs && !(event->hw.state & PERF_HES_STOPPED))
			tick(event, account, regs, now);
		clock->jitter.ticks++;
		clock->retries = 0;

		due = period + jitter(&clock->jitter, period);
		delay = due + clock->owed;
		/* Allow for the runs now, within reason. The next period makes up the rest. */
		if (sw_branch_burst_exists() && !is_young(clock))
			delay += min_t(s64, expected_runs(event) * account->run_ns, period);
		/* Postponed ticks are made up for only when the burst is over. */
		delay = max(delay, req ? due : min3(due, period, MIN_RETRY + due / 4));
		clock->owed -= delay - due;
	}
	clock->misplaced = false;

	/*
	 * A group's timers follow one another, so the way out starts again after each.
	 * That must not go on for so long that the ticks cannot be made up for.
	 */
	now = local_clock();
	if (in_user ||
	    (in_overhead && is_user_task(current) && clock->owed > -MAX_ADVANCE * period / 2)) {
		account->left_at = now;
		account->left_for = instruction_pointer(task_pt_regs(current));
	}
	/* A look-ahead depends on every register, and an exception may be changing them. */
	if (PERF_SW_BRANCH_LOOKS_AHEAD)
		was_armed = false;
	if (perf_sw_branch_mode() == PERF_SW_BRANCH_PAUSED)
		sw_branch_burst_continue(in_user || was_armed, now);
	return delay;
}

/*
 * A group's timers start one after another. One that fired a moment after the rest
 * would strike among their traps, and would need a burst of its own later. So the
 * first to be set decides for those that come close.
 */
static u64 keep_in_step(struct perf_event *event, s64 delay)
{
	struct sw_branch_clock *clock = sw_branch_clock(event), *group;
	ktime_t expired = hrtimer_get_expires(&event->hw.hrtimer);
	struct perf_event *leader = event->group_leader;
	s64 period = sw_branch_period(event), theirs;

	if (!leader->nr_siblings || leader->pmu != event->pmu || !sw_branch_clock(leader) ||
	    sw_branch_period(leader) != period)
		return delay;

	group = sw_branch_clock(leader);
	theirs = group->next_tick - expired;
	if (theirs >= SW_BRANCH_MIN_PERIOD && abs(theirs - delay) <= period / 4) {
		clock->jitter = group->next_jitter;
		return theirs;
	}
	group->next_tick = expired + delay;
	group->next_jitter = clock->jitter;
	return delay;
}

/* Stands in for the rest of a clock's timer callback. @regs is NULL if the tick is excluded. */
enum hrtimer_restart perf_sw_branch_timer(struct perf_event *event, struct pt_regs *regs)
{
	u64 delay = sw_branch_period(event), missed;

	if (SW_BRANCH_HAS_CALLS && branch_sample_call_stack(event)) {
		if (regs)
			sw_branch_sample_calls(event, regs);
	} else {
		struct sw_branch_account *account = sw_branch_account(event);

		if (account)
			delay = keep_in_step(event, branch_timer(event, account, regs));
		else if (regs)
			sw_branch_emit(event, regs, NULL);
	}

	if (event->hw.state & PERF_HES_STOPPED)
		return HRTIMER_NORESTART;
	/* A slow call chain can outlast the delay. The program must then still reach a branch. */
	missed = hrtimer_forward(&event->hw.hrtimer, ktime_get() + min_t(u64, delay / 4, MIN_RETRY),
				 delay);
	/* A look-ahead may have outlasted the delay, and then the timer has gone back too far. */
	if (PERF_SW_BRANCH_LOOKS_AHEAD && missed > 1)
		sw_branch_clock(event)->owed -= (missed - 1) * delay;
	return HRTIMER_RESTART;
}
