// SPDX-License-Identifier: GPL-2.0
/*
 * A burst is the time in which a CPU traps on its task's branches. There is one
 * to a CPU, and it lasts for as long as any event has a request in it.
 *
 * The user registers are armed only while nothing can copy or change them. A
 * system call, an exception or exit-to-user work pauses the burst, and it
 * resumes at the end of that work. So no task carries state, and no signal
 * frame or child can inherit a stepping bit.
 */

#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>

#include "internal.h"

#define LOG_SIZE	32

/* The signals that an instruction raises */
#define OWN_SIGNALS	(sigmask(SIGSEGV) | sigmask(SIGBUS) | sigmask(SIGILL) | \
			 sigmask(SIGTRAP) | sigmask(SIGFPE) | sigmask(SIGSYS))

/* What a call from a trap to the core costs for each request, counted in traps */
#define CORE_WORK	4
/* Likewise for arming after the exit-to-user work, where interrupts are off for that long */
#define RESUME_WORK	2

/**
 * struct sw_branch_burst - a CPU's burst
 * @requests:	the requests
 * @count:	their number
 * @direct:	the request whose run the traps fill, or NULL if they fill @log
 * @first:	where the cursor's newest entry was when it was last aimed
 * @traps:	and its count of traps
 * @since:	and the time
 * @resumed:	it was aimed on the way back from a pause
 * @busy_until:	the CPU is among traps until then, even if the burst is paused meanwhile
 * @paused_ip:	where the task must resume for the runs to go on, or 0 if they cannot
 * @irq_ip:	where an interrupt has paused it, or 0 if the task entered the kernel by itself
 * @log:	branches that have yet to be filtered and handed to each request
 */
struct sw_branch_burst {
	struct list_head requests;
	unsigned int count;
	struct sw_branch_request *direct;
	struct perf_branch_entry *first;
	unsigned long traps;
	u64 since;
	bool resumed;
	u64 busy_until;
	unsigned long paused_ip;
	unsigned long irq_ip;
	struct perf_branch_entry log[LOG_SIZE];
};

DEFINE_STATIC_KEY_FALSE(perf_sw_branch_key);
DEFINE_PER_CPU(struct perf_sw_branch_cursor, perf_sw_branch_cursor);
static DEFINE_PER_CPU(struct sw_branch_burst, sw_branch_burst);

#define for_each_request(req, next, burst) \
	list_for_each_entry_safe(req, next, &(burst)->requests, node)

static void set_mode(enum perf_sw_branch_mode mode)
{
	__this_cpu_write(perf_sw_branch_cursor.mode, mode);
}

/* The burst must be idle or paused. The request's run goes on only if the task does so at @ip. */
void sw_branch_burst_join(struct sw_branch_request *req, unsigned long ip)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);

	if (!burst->count++) {
		INIT_LIST_HEAD(&burst->requests);
		burst->paused_ip = ip;
		burst->irq_ip = 0;
		burst->busy_until = 0;
		set_mode(PERF_SW_BRANCH_PAUSED);
	} else if (!sw_branch_run_is_empty(&req->run)) {
		/* It has been taken up after a switch, and any other that has entries agrees. */
		burst->paused_ip = ip;
	}
	list_add_tail(&req->node, &burst->requests);
}

void sw_branch_burst_set_irq_ip(unsigned long ip)
{
	__this_cpu_write(sw_branch_burst.irq_ip, ip);
}

/* The burst must be paused. */
void sw_branch_burst_leave(struct sw_branch_request *req)
{
	list_del(&req->node);
	if (!--this_cpu_ptr(&sw_branch_burst)->count)
		set_mode(PERF_SW_BRANCH_IDLE);
}

struct sw_branch_request *__sw_branch_burst_find(const struct perf_event *event)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);
	struct sw_branch_request *req;

	list_for_each_entry(req, &burst->requests, node) {
		if (req->event == event)
			return req;
	}
	return NULL;
}

/* Set the cursor to call the core no later than any request needs it. */
static void aim(struct sw_branch_burst *burst, u64 now)
{
	struct perf_sw_branch_cursor *cursor = this_cpu_ptr(&perf_sw_branch_cursor);
	unsigned long traps = ULONG_MAX;
	struct sw_branch_request *req;
	unsigned int room = UINT_MAX;
	bool typed = false, eager = false, exact = false;

	list_for_each_entry(req, &burst->requests, node) {
		room = min(room, sw_branch_run_room(&req->run));
		eager |= req->start && req->eager;
		traps = min(traps, req->run.traps);
		typed |= sw_branch_run_needs_types(&req->run);
		exact |= req->purpose == SW_BRANCH_FOR_HISTORY;
	}

	req = list_first_entry(&burst->requests, struct sw_branch_request, node);
	if (burst->count == 1 && !sw_branch_run_is_filtered(&req->run)) {
		burst->direct = req;
		burst->first = req->run.newest;
	} else {
		burst->direct = NULL;
		burst->first = burst->log + LOG_SIZE;
		room = min_t(unsigned int, room, LOG_SIZE);
	}
	burst->traps = traps;
	burst->since = now;

	cursor->newest = burst->first;
	cursor->limit = burst->first - (eager ? 1 : room);
	/* Several requests may have begun at different ticks. */
	cursor->fair_limit = burst->count == 1 ? burst->first - room : cursor->limit;
	cursor->tick_ip = req->start;
	cursor->traps = traps;
	if (PERF_SW_BRANCH_LOOKS_AHEAD)
		cursor->exact = exact;
	cursor->mode = typed ? PERF_SW_BRANCH_TYPED : PERF_SW_BRANCH_UNTYPED;
}

/* Give each request the branches since aim(), and the bill. The burst is paused afterwards. */
static void hand_out(struct sw_branch_burst *burst, u64 now)
{
	struct perf_sw_branch_cursor *cursor = this_cpu_ptr(&perf_sw_branch_cursor);
	unsigned long reports = burst->traps - cursor->traps;
	unsigned long traps = PERF_SW_BRANCH_LOOKS_AHEAD ? cursor->stops : reports;
	unsigned long extra = cursor->work + (traps ? CORE_WORK * burst->count : 0);
	u64 elapsed = now - burst->since, cost;
	struct perf_branch_entry *entry;
	struct sw_branch_request *req;

	if (burst->resumed)
		extra += RESUME_WORK;
	list_for_each_entry(req, &burst->requests, node) {
		struct sw_branch_account *account = req->account;

		if (req == burst->direct) {
			req->run.newest = cursor->newest;
		} else {
			for (entry = burst->first; entry != cursor->newest; )
				sw_branch_run_add(&req->run, --entry);
		}
		req->run.traps -= reports;
		if (req->start && cursor->newest != burst->first) {
			req->far = burst->first[-1].from - req->start >
				   PERF_SW_BRANCH_FAIR_DISTANCE;
			req->start = 0;
		}

		cost = sw_branch_charge(&account->allowance, elapsed, traps, extra, burst->count);
		req->run_ns += cost;
		if (account->updated != now) {
			account->updated = now;
			account->traps_ns += cost;
		}
		if (traps || burst->resumed)
			burst->busy_until = 2 * cost < elapsed ? 0 :
					    now + sw_branch_quiet_ns(&account->allowance);
	}
	burst->resumed = false;
	cursor->work = 0;
	if (PERF_SW_BRANCH_LOOKS_AHEAD)
		cursor->stops = 0;
	cursor->mode = PERF_SW_BRANCH_PAUSED;
}

static void pause_at(struct sw_branch_burst *burst, unsigned long ip, u64 now)
{
	burst->paused_ip = arch_sw_branch_disarm(task_pt_regs(current)) ? ip : 0;
	hand_out(burst, now);
}

/* Pause the burst if it is armed. */
void sw_branch_burst_suspend(u64 now)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);

	if (perf_sw_branch_armed()) {
		burst->irq_ip = instruction_pointer(task_pt_regs(current));
		pause_at(burst, burst->irq_ip, now);
	}
}

/*
 * Is the CPU busy with traps that @account pays for? The burst is paused.
 *
 * A run for a reserve starts at the same place in every new thread. If it made a
 * system call or a page fault count as busy, the thread's first would hardly be sampled.
 */
bool sw_branch_burst_is_busy_for(const struct sw_branch_account *account, bool was_armed,
				 bool in_trap, u64 now)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);
	struct sw_branch_request *req;

	if (!in_trap && now >= burst->busy_until)
		return false;
	list_for_each_entry(req, &burst->requests, node) {
		if (req->account == account && (was_armed || req->purpose != SW_BRANCH_FOR_RESERVE))
			return true;
	}
	return false;
}

/* The task is not where its last branch led, so no run can go on. */
static void start_new_runs(struct sw_branch_burst *burst, u64 now)
{
	struct sw_branch_request *req, *next;

	burst->paused_ip = instruction_pointer(task_pt_regs(current));
	for_each_request(req, next, burst) {
		req->start = 0;
		/* Like an unfair tick, a signal starts every run after it at the same place. */
		req->unfair = true;
		if (req->purpose == SW_BRANCH_FOR_HISTORY)
			sw_branch_run_discard(&req->run);
		if (!sw_branch_run_is_empty(&req->run) || !req->run.traps)
			sw_branch_request_deliver(req, true, now);
	}
}

static bool is_diverted(const struct sw_branch_burst *burst)
{
	return instruction_pointer(task_pt_regs(current)) != burst->paused_ip;
}

/*
 * A timer's signal comes after so much time, and not after so many branches. Traps
 * slow the task a thousandfold, so a burst would count its handler that much too often.
 */
static void shun_handler(struct sw_branch_burst *burst, u64 now)
{
	struct sw_branch_request *req, *next;

	if (!burst->irq_ip || burst->irq_ip == instruction_pointer(task_pt_regs(current)))
		return;
	for_each_request(req, next, burst) {
		if (req->purpose != SW_BRANCH_FOR_HISTORY)
			sw_branch_request_deliver(req, false, now);
	}
}

/* End a paused burst. */
static void end(struct sw_branch_burst *burst, u64 now)
{
	struct sw_branch_request *req, *next;

	for_each_request(req, next, burst) {
		bool history = req->purpose == SW_BRANCH_FOR_HISTORY;

		if (history && is_diverted(burst))
			sw_branch_run_discard(&req->run);
		/* There, the registers and the memory may be of different programs. */
		if (history && current->in_execve)
			sw_branch_request_drop(req);
		else
			sw_branch_request_deliver(req, false, now);
	}
}

/* End the burst at a context switch, and keep the runs that can go on afterwards. */
void sw_branch_burst_set_aside(u64 now)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);
	struct sw_branch_request *req, *next;

	sw_branch_burst_suspend(now);
	for_each_request(req, next, burst) {
		if (req->purpose != SW_BRANCH_FOR_HISTORY) {
			sw_branch_request_set_aside(req, burst->paused_ip, burst->irq_ip, now);
			now = sw_branch_discount(req->account, now);
		}
	}
	end(burst, now);
}

/* Arm a paused burst. Returns false if it dealt with samples instead. */
static bool try_to_arm(struct sw_branch_burst *burst, u64 now)
{
	if (unlikely(is_diverted(burst))) {
		shun_handler(burst, now);
		start_new_runs(burst, now);
		return false;
	}
	aim(burst, now);
	/* A debugger sees the registers, and may use the same facility at any moment. */
	if (likely(!current->ptrace && arch_sw_branch_arm(task_pt_regs(current))))
		return true;

	/* The back end may have worked hard before it refused. */
	now = local_clock();
	hand_out(burst, now);
	end(burst, now);
	return false;
}

/*
 * Let a paused burst go on: @at_once, which needs the user registers to be final,
 * or after the exit-to-user work.
 */
void sw_branch_burst_continue(bool at_once, u64 now)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);

	while (at_once && burst->count) {
		if (try_to_arm(burst, now))
			return;
	}
	if (burst->count)
		set_thread_flag(TIF_NOTIFY_RESUME);
}

static bool needs_attention(const struct sw_branch_burst *burst)
{
	const struct sw_branch_request *req;

	list_for_each_entry(req, &burst->requests, node) {
		if (req->far || sw_branch_run_is_over(&req->run))
			return true;
	}
	return false;
}

/* A sample's own run ends long before the next tick, unless that is another clock's. */
static bool may_meet_tick(const struct sw_branch_request *req)
{
	return req->purpose != SW_BRANCH_FOR_HELD ||
	       !hlist_is_singular_node(&sw_branch_clock(req->event)->node,
				       this_cpu_ptr(&sw_branch_clocks));
}

/* Returns the time afterwards, or @now if the next hand_out() will charge for this. */
static u64 attend_to(struct sw_branch_request *req, bool crowd, u64 now)
{
	struct sw_branch_account *account = req->account;
	bool in_the_way = may_meet_tick(req);

	if (req->far)
		sw_branch_request_turn_to_stock(req, now);
	if (req->event && sw_branch_run_is_over(&req->run))
		sw_branch_request_deliver(req, true, now);
	if (unlikely(in_the_way) && (crowd || !req->event))
		now = sw_branch_discount(account, now);
	account->left_at = now;
	account->left_for = instruction_pointer(task_pt_regs(current));
	return now;
}

/* The cursor has run out. Returns true if the CPU is armed as it was. */
__flatten bool __perf_sw_branch_collect(void)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);
	struct pt_regs *regs = task_pt_regs(current);
	struct sw_branch_request *req, *next;
	bool crowd = burst->count > 1;
	u64 now = local_clock();

	hand_out(burst, now);
	if (!needs_attention(burst)) {
		aim(burst, now);
		return true;
	}

	/* First, so that a sample's registers are unarmed. */
	arch_sw_branch_disarm(regs);
	burst->paused_ip = instruction_pointer(regs);
	for_each_request(req, next, burst)
		now = attend_to(req, crowd, now);
	sw_branch_burst_continue(true, now);
	return false;
}

void perf_sw_branch_gap(void)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);
	u64 now = local_clock();

	__this_cpu_dec(perf_sw_branch_cursor.traps);
	pause_at(burst, 0, now);
	start_new_runs(burst, now);
	sw_branch_burst_continue(true, now);
}

void __perf_sw_branch_pause(unsigned long ip)
{
	struct sw_branch_request *req;
	struct sw_branch_burst *burst;

	guard(irqsave)();
	burst = this_cpu_ptr(&sw_branch_burst);
	if (!burst->count)
		return;

	list_for_each_entry(req, &burst->requests, node)
		req->came_home |= ip == req->home;
	/* If it is paused already, the task may have been to user space unarmed. */
	if (perf_sw_branch_armed())
		pause_at(burst, ip, local_clock());
	else
		burst->paused_ip = 0;
	burst->irq_ip = 0;
	set_thread_flag(TIF_NOTIFY_RESUME);
}

void __perf_sw_branch_exit_work(void)
{
	sw_branch_burst_suspend(local_clock());
	/* An exception that ends in a signal need not have paused the burst. */
	if (sigtestsetmask(&current->pending.signal, OWN_SIGNALS))
		sw_branch_burst_set_irq_ip(0);
}

bool __perf_sw_branch_resume(void)
{
	struct sw_branch_burst *burst = this_cpu_ptr(&sw_branch_burst);

	burst->resumed = try_to_arm(burst, local_clock());
	return !burst->resumed;
}

void __perf_sw_branch_end(void)
{
	struct sw_branch_burst *burst;
	u64 now;

	guard(irqsave)();
	burst = this_cpu_ptr(&sw_branch_burst);
	if (!burst->count)
		return;

	now = local_clock();
	sw_branch_burst_suspend(now);
	end(burst, now);
}
