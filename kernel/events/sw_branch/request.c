// SPDX-License-Identifier: GPL-2.0
/*
 * A request gathers runs for one event: first for the tick's own sample, then
 * for as long as the thread's stock is short.
 */

#include <linux/hash.h>
#include <linux/sched/task_stack.h>

#include "internal.h"

static unsigned int ask_for_share(struct sw_branch_request *req, u64 now)
{
	req->share = sw_branch_earn(&req->account->allowance, now,
				    READ_ONCE(sw_branch_max_percent));
	return req->share;
}

/* Start a run of up to @depth entries, if the allowance has anything left. */
static bool start_run(struct sw_branch_request *req, unsigned int depth, u64 now)
{
	unsigned int traps = READ_ONCE(sw_branch_max_traps), share = ask_for_share(req, now);

	if (unlikely(share != SW_BRANCH_FULL_SHARE)) {
		if (!share)
			return false;
		depth = sw_branch_shrink(depth, share);
		traps = sw_branch_shrink(traps, share);
	}
	sw_branch_run_start(&req->run, depth, traps);
	req->run_ns = 0;
	return true;
}

static struct sw_branch_request *find_free(const struct perf_event *event,
					   struct sw_branch_account *account)
{
	struct sw_branch_request *req = account->requests;

	while (req->event) {
		if (++req == account->requests + SW_BRANCH_REQUESTS)
			return NULL;
	}
	req->account = account;
	sw_branch_run_set_filter(&req->run, event->attr.branch_sample_type);
	return req;
}

static void begin(struct sw_branch_request *req, struct perf_event *event,
		  enum sw_branch_purpose purpose, unsigned long ip)
{
	req->event = event;
	req->purpose = purpose;
	req->first_share = req->share;
	req->start = 0;
	req->stocked = false;
	req->far = false;
	req->unfair = false;
	req->home = 0;
	req->came_home = false;
	req->lead_in = false;
	req->round = 0;
	req->quota = SW_BRANCH_STOCK_RUNS;
	req->code = sw_branch_code_now();
	req->exec_id = current->self_exec_id;
	sw_branch_burst_join(req, ip);
}

/* The burst is suspended. Returns NULL if the event can have no branches now. */
struct sw_branch_request *sw_branch_request_start(struct perf_event *event,
						  struct sw_branch_account *account,
						  enum sw_branch_purpose purpose, u64 now)
{
	unsigned int depth = sw_branch_full_depth(event);
	struct sw_branch_request *req;

	if (!depth)
		return NULL;
	if (purpose == SW_BRANCH_FOR_RESERVE)
		depth = min(depth, SW_BRANCH_RESERVE_DEPTH);

	req = find_free(event, account);
	if (!req || !start_run(req, depth, now)) {
		if (purpose != SW_BRANCH_FOR_RESERVE)
			sw_branch_count_refusal(event);
		return NULL;
	}
	begin(req, event, purpose, instruction_pointer(task_pt_regs(current)));
	return req;
}

/* The run may be of code that is gone. An exec takes a while to map any of its own. */
static bool is_stale(const struct sw_branch_request *req)
{
	return sw_branch_code_changed(req->code) || req->exec_id != current->self_exec_id;
}

static void finish(struct sw_branch_request *req)
{
	sw_branch_burst_leave(req);
	req->event = NULL;
}

/* The tick has turned out to be unfair. The request ends if the stock can do without it. */
void sw_branch_request_turn_to_stock(struct sw_branch_request *req, u64 now)
{
	struct perf_event *event = req->event;
	struct perf_branch_stack *stack;
	struct sw_branch_stock *stock;

	stock = sw_branch_find_stock(req->account, event, now, true);
	req->stocked = false;
	req->far = false;
	req->unfair = true;
	req->quota = SW_BRANCH_STOCK_RUNS;
	if (req->purpose == SW_BRANCH_FOR_STOCK) {
		sw_branch_stock_note_use(stock);
		if (stock->count)
			finish(req);
		else
			sw_branch_stock_raise_demand(stock);
	} else if (!is_stale(req)) {
		stack = sw_branch_draw(stock);
		if (stack) {
			finish(req);
			sw_branch_release(&req->held, event, stack, true);
		}
	}
}

/*
 * No sample shows the code between two runs. Long bursts from unfair ticks begin at
 * the same place, and would always leave out the same code. So the first run that
 * can be is cut to a random length. The request's run must be empty. Returns true
 * if it has been cut.
 */
bool sw_branch_request_stagger(struct sw_branch_request *req, const struct sw_branch_stock *stock,
			       u64 now)
{
	bool cut = req->unfair && stock->demand > 2 && !sw_branch_sends_signal(req->event);

	if (cut)
		sw_branch_run_start(&req->run, 1 + hash_64(now, 16) % req->run.depth,
				    req->run.traps);
	req->unfair = false;
	return cut;
}

/*
 * A burst that began in a loop's system call covers the loop evenly if it ends in that
 * call too. So each time that it gets there, it goes on for a whole round or not at all.
 */
static void plan_round(struct sw_branch_request *req, const struct sw_branch_stock *stock)
{
	req->round++;
	if (!req->came_home)
		return;
	if (stock->count + req->round < stock->demand || 4 * stock->count < stock->demand)
		req->quota = SW_BRANCH_STOCK_RUNS;
	else
		req->quota = 0;
	req->came_home = false;
	req->round = 0;
}

/* Go on to a run for the stock, if that wants one. */
static bool start_spare_run(struct sw_branch_request *req, struct sw_branch_stock *stock, u64 now)
{
	if (!stock || !stock->depth || !sw_branch_stock_wants(stock, stock->depth))
		return false;
	/* Every run would be of the handler. */
	if (sw_branch_sends_signal(req->event))
		return false;
	if (unlikely(req->home))
		plan_round(req, stock);
	if (req->quota)
		req->quota--;
	else if (4 * stock->count >= stock->demand)
		return false;

	req->purpose = SW_BRANCH_FOR_STOCK;
	if (!start_run(req, stock->depth, now))
		return false;
	sw_branch_request_stagger(req, stock, now);
	/* If it is this burst that makes the runs shrink, a later one can have longer ones. */
	return 2 * req->share >= req->first_share || !stock->count;
}

/* A sample that has its own run may be spared a second search for the stock. */
static bool needs_stock(const struct sw_branch_request *req)
{
	if (req->purpose == SW_BRANCH_FOR_HELD)
		return !req->stocked || sw_branch_run_is_empty(&req->run);
	return req->purpose == SW_BRANCH_FOR_STOCK;
}

/*
 * Returns true if a full run has taken its place. Only a trap delivers a run that has no
 * room left, so no sample waits beyond a tick or a context switch for this.
 */
static bool skip_lead_in(struct sw_branch_request *req, bool go_on, u64 now)
{
	unsigned int depth = sw_branch_full_depth(req->event);

	req->lead_in = false;
	if (!go_on || sw_branch_run_room(&req->run) || (req->event->hw.state & PERF_HES_STOPPED))
		return false;
	return depth && start_run(req, depth, now);
}

/* Hand over the run as it is. The request ends, unless it may @go_on and has more to do. */
__flatten void sw_branch_request_deliver(struct sw_branch_request *req, bool go_on, u64 now)
{
	struct perf_event *event = req->event;
	struct sw_branch_stock *stock = NULL;
	struct perf_branch_stack *stack;

	if (unlikely(req->lead_in) && skip_lead_in(req, go_on, now))
		return;
	if (req->purpose != SW_BRANCH_FOR_RESERVE && sw_branch_run_is_over(&req->run))
		req->account->run_ns = req->run_ns;
	if (needs_stock(req))
		stock = sw_branch_find_stock(req->account, event, now, false);
	/* Only now, or the stock could have moved on to newer code than the run's. */
	if (is_stale(req)) {
		sw_branch_run_discard(&req->run);
		stock = NULL;
	}
	stack = sw_branch_run_close(&req->run);
	req->start = 0;
	req->far = false;

	/* A filter that lets nothing through would keep the burst going for ever. */
	if (!stack->nr)
		go_on = false;

	switch (req->purpose) {
	case SW_BRANCH_FOR_HELD:
		if (!stack->nr)
			stack = sw_branch_draw_any(req->account, event, stock) ?:
				sw_branch_draw_again(event, stock, &req->held.regs) ?: stack;
		else if (stock && !user_mode(&req->held.regs))
			sw_branch_stock_remember(stock, stack);
		sw_branch_release(&req->held, event, stack, true);
		break;
	case SW_BRANCH_FOR_HISTORY:
		sw_branch_emit(event, task_pt_regs(current), stack);
		break;
	case SW_BRANCH_FOR_STOCK:
		if (stock)
			sw_branch_stock_put(stock, stack);
		break;
	case SW_BRANCH_FOR_RESERVE:
		sw_branch_reserve_put(req->account, event, stack, req->code);
		break;
	}

	if (!go_on || (event->hw.state & PERF_HES_STOPPED) || !start_spare_run(req, stock, now))
		finish(req);
}

/*
 * The next tick has come, and no sample waits beyond that. If the last was in a long
 * system call, ending the run here would never show the code around that call. So the
 * sample repeats an earlier run, and this one goes on for the stock.
 */
void sw_branch_request_give_way(struct sw_branch_request *req, u64 now)
{
	struct perf_branch_stack *stack = NULL;

	if (req->purpose == SW_BRANCH_FOR_HELD) {
		struct sw_branch_stock *stock;

		stock = sw_branch_find_stock(req->account, req->event, now, false);
		if (!is_stale(req))
			stack = sw_branch_draw_again(req->event, stock, &req->held.regs);
	}

	if (stack) {
		req->purpose = SW_BRANCH_FOR_STOCK;
		req->unfair = true;
		sw_branch_release(&req->held, req->event, stack, true);
	} else if (req->purpose == SW_BRANCH_FOR_HELD || req->purpose == SW_BRANCH_FOR_RESERVE) {
		sw_branch_request_deliver(req, true, now);
	}
}

/* For pmu::del(), where the event cannot overflow. The burst is suspended. */
void sw_branch_request_drop(struct sw_branch_request *req)
{
	struct perf_event *event = req->event;

	if (is_stale(req))
		sw_branch_run_discard(&req->run);

	if (req->purpose == SW_BRANCH_FOR_HELD) {
		sw_branch_release(&req->held, event, sw_branch_run_close(&req->run), false);
	} else if (req->purpose == SW_BRANCH_FOR_HISTORY && !(event->hw.state & PERF_HES_STOPPED)) {
		/* pmu::stop() saves what is left of this, so pmu::add() retakes the sample. */
		hrtimer_start(&event->hw.hrtimer, SW_BRANCH_MIN_PERIOD,
			      HRTIMER_MODE_REL_PINNED_HARD);
	}
	finish(req);
}

/* Emit the held sample, with a spare run if there is one. Returns true if a run is left. */
static bool release_early(struct sw_branch_request *req, struct sw_branch_stock *stock, u64 now)
{
	struct perf_branch_stack *spare = sw_branch_draw(stock), *stack = spare;

	if (!spare && sw_branch_run_is_empty(&req->run)) {
		sw_branch_stock_starve(stock);
		stack = sw_branch_reserve_take(req->account, req->event) ?:
			sw_branch_draw_again(req->event, stock, &req->held.regs);
	}
	if (!stack) {
		stack = sw_branch_run_close(&req->run);
		/* A system call that has been preempted may go on until no other run is recent. */
		if (stack->nr && !user_mode(&req->held.regs) && task_is_running(current))
			sw_branch_stock_remember(stock, stack);
	}
	sw_branch_release(&req->held, req->event, stack, true);
	req->purpose = SW_BRANCH_FOR_STOCK;
	return spare || start_spare_run(req, stock, now);
}

/* End the request at a context switch. Its run can go on if the thread does so at @ip. */
void sw_branch_request_set_aside(struct sw_branch_request *req, unsigned long ip,
				 unsigned long irq_ip, u64 now)
{
	struct sw_branch_stock *stock = NULL;

	if (req->purpose != SW_BRANCH_FOR_RESERVE)
		stock = sw_branch_find_stock(req->account, req->event, now, true);
	/* In this order, as in sw_branch_request_deliver() */
	if (!stock || is_stale(req)) {
		sw_branch_request_deliver(req, false, now);
		return;
	}

	if ((req->purpose != SW_BRANCH_FOR_HELD || release_early(req, stock, now)) &&
	    sw_branch_stock_set_aside(stock, &req->run)) {
		stock->aside.ip = ip;
		stock->aside.irq_ip = irq_ip;
		stock->aside.run_ns = req->run_ns;
		stock->aside.switches = sw_branch_count_switches();
		stock->aside.quota = req->quota;
		stock->aside.unfair = req->unfair || req->start || req->far;
		sw_branch_leave_note(req, &stock->aside);
	}
	finish(req);
}

/* The thread is back from a context switch. Returns true if @event has a run that goes on. */
bool sw_branch_request_take_up(struct perf_event *event, struct sw_branch_account *account, u64 now)
{
	/* Read first, since the stock is checked against this version or a newer one. */
	unsigned long code = sw_branch_code_now();
	struct sw_branch_stock *stock = sw_branch_find_stock(account, event, now, false);
	struct sw_branch_request *req;

	if (!stock || !stock->aside.depth)
		return false;
	if (stock->aside.switches != sw_branch_count_switches()) {
		sw_branch_stock_keep_aside(stock);
		return false;
	}
	if (event->hw.state & PERF_HES_STOPPED)
		return false;
	req = find_free(event, account);
	if (!req || !ask_for_share(req, now))
		return false;

	sw_branch_stock_take_up(stock, &req->run);
	begin(req, event, SW_BRANCH_FOR_STOCK, stock->aside.ip);
	sw_branch_burst_set_irq_ip(stock->aside.irq_ip);
	req->unfair = stock->aside.unfair;
	req->quota = stock->aside.quota;
	req->run_ns = stock->aside.run_ns;
	req->code = code;
	return true;
}
