/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Branch stacks for the software clocks
 *
 * tick.c	decides what becomes of a tick, and sets the timer
 * request.c	follows one event's wish for branches, from the tick to the sample
 * burst.c	arms the CPU, and hands its traps to every request
 * switch.c	carries runs across a context switch
 * migrate.c	carries a burst on to the thread's next CPU
 * shelf.c	finds a thread's stock of spare runs
 * reserve.c	keeps one more for a thread that may have no stock
 * sample.c	keeps a tick's state until its branches are there
 * calls.c	is call-stack mode, which needs none of those
 * code.c	knows when branches were gathered in code that may be gone
 * account.c	holds what belongs to a user
 * event.c	opens and closes events
 *
 * Except in the last three, and to allocate, interrupts are off and a CPU touches
 * only its own state and migrate.c's notes. A context switch empties the burst, so
 * its task is always current. pmu::del() drops an event's request, so that event is
 * always active on this CPU and needs no reference.
 */
#ifndef _SW_BRANCH_INTERNAL_H
#define _SW_BRANCH_INTERNAL_H

#include <linux/list.h>
#include <linux/perf_event.h>
#include <linux/perf_sw_branch.h>

#include "allowance.h"
#include "owner.h"
#include "run.h"
#include "stock.h"

extern unsigned int sw_branch_depth;
extern unsigned int sw_branch_max_traps;
extern unsigned int sw_branch_max_percent;

/* The floor that the clocks put under their period */
#define SW_BRANCH_MIN_PERIOD	10000
/* A user may ask for any period. This one, of 13 days, can be multiplied safely. */
#define SW_BRANCH_MAX_PERIOD	BIT_ULL(50)

static inline u64 sw_branch_period(const struct perf_event *event)
{
	return clamp_t(u64, event->hw.sample_period, SW_BRANCH_MIN_PERIOD, SW_BRANCH_MAX_PERIOD);
}

static inline unsigned int sw_branch_full_depth(const struct perf_event *event)
{
	return min_t(unsigned int, READ_ONCE(sw_branch_depth), event->attr.sample_max_stack);
}

static inline bool sw_branch_is_history(const struct perf_event *event)
{
	return event->attr.config1 & SW_BRANCH_HISTORY;
}

static inline bool sw_branch_sends_signal(const struct perf_event *event)
{
	return event->attr.sigtrap || (event->parent ?: event)->fasync;
}

/* Will the current task be back in user space, with its registers still its own? */
static inline bool sw_branch_will_return(void)
{
	return !(current->flags & (PF_EXITING | PF_VCPU)) && !current->ptrace;
}

/* May the current task gather runs for @event that no sample is waiting for? */
static inline bool sw_branch_may_gather(const struct perf_event *event)
{
	return sw_branch_will_return() && !(event->hw.state & PERF_HES_STOPPED) &&
	       !sw_branch_sends_signal(event);
}

/* Threads and events have mostly consecutive numbers. This keeps them apart in a table. */
static inline unsigned int sw_branch_spread(unsigned int event_nr)
{
	return current->pid + event_nr * 197;
}

static inline unsigned long sw_branch_count_switches(void)
{
	return current->nvcsw + current->nivcsw;
}

/* sample.c */

#define SW_BRANCH_MAX_CHAIN	(PERF_MAX_STACK_DEPTH + PERF_MAX_CONTEXTS_PER_STACK)

/**
 * struct sw_branch_sample - what a tick found, for a sample that comes later
 * @time:	by the event's clock
 * @regs:	the interrupted registers
 * @user_regs:	the task's, if those are the kernel's
 * @user_abi:	and its ABI
 * @chain:	the call chain
 * @storage:	room for @chain and its entries
 */
struct sw_branch_sample {
	u64 time;
	struct pt_regs regs;
#ifdef CONFIG_PERF_LOOK_AHEAD
	struct pt_regs user_regs;
	u64 user_abi;
#endif
	union {
		struct perf_callchain_entry chain;
		u64 storage[1 + SW_BRANCH_MAX_CHAIN];
	};
};

bool sw_branch_can_hold(struct perf_event *event, struct pt_regs *regs);
void sw_branch_hold(struct sw_branch_sample *held, struct perf_event *event, struct pt_regs *regs);
void sw_branch_release(struct sw_branch_sample *held, struct perf_event *event,
		       struct perf_branch_stack *stack, bool overflow);
void sw_branch_emit(struct perf_event *event, struct pt_regs *regs,
		    struct perf_branch_stack *stack);

/* request.c */

enum sw_branch_purpose {
	SW_BRANCH_FOR_HELD,	/* the sample that is held */
	SW_BRANCH_FOR_HISTORY,	/* a sample that is taken where the run ends */
	SW_BRANCH_FOR_STOCK,
	SW_BRANCH_FOR_RESERVE,
};

/**
 * struct sw_branch_request - one event's part in a burst
 * @node:	on the burst's list
 * @event:	NULL if the request is free
 * @account:	the one that the request belongs to
 * @purpose:	of the run that is being gathered
 * @start:	the tick's address, until the first branch shows whether it was fair
 * @eager:	the stock could take over, so that branch must be judged at once
 * @stocked:	that tick has found that no run is to be gathered for the stock
 * @far:	the branch has shown that the tick was unfair, and nothing has been done about it
 * @unfair:	the burst began at an unfair tick or was diverted, and has yet to be staggered
 * @home:	where the system call or fault returns to in which the burst began, or 0
 * @came_home:	the task has been there again during this run
 * @lead_in:	this run only staggers the others, and the last run will overlap it
 * @round:	how many runs there have been since the task was last at @home
 * @quota:	how many more spare runs it may gather, unless the stock is nearly empty
 * @code:	sw_branch_code_now() at the tick
 * @exec_id:	the task's self_exec_id then
 * @share:	of a full run that the allowance has granted for this one
 * @first_share: and for the request's first
 * @run_ns:	what the traps of this run have taken
 * @run:	the branches
 * @held:	the sample, for %SW_BRANCH_FOR_HELD
 */
struct sw_branch_request {
	struct list_head node;
	struct perf_event *event;
	struct sw_branch_account *account;
	enum sw_branch_purpose purpose;
	unsigned long start;
	bool eager;
	bool stocked;
	bool far;
	bool unfair;
	unsigned long home;
	bool came_home;
	bool lead_in;
	unsigned int round;
	unsigned int quota;
	unsigned long code;
	u64 exec_id;
	unsigned int share;
	unsigned int first_share;
	u64 run_ns;
	struct sw_branch_run run;
	struct sw_branch_sample held;
};

struct sw_branch_request *sw_branch_request_start(struct perf_event *event,
						  struct sw_branch_account *account,
						  enum sw_branch_purpose purpose, u64 now);
bool sw_branch_request_stagger(struct sw_branch_request *req, const struct sw_branch_stock *stock,
			       u64 now);
void sw_branch_request_turn_to_stock(struct sw_branch_request *req, u64 now);
void sw_branch_request_deliver(struct sw_branch_request *req, bool go_on, u64 now);
void sw_branch_request_give_way(struct sw_branch_request *req, u64 now);
void sw_branch_request_drop(struct sw_branch_request *req);
void sw_branch_request_set_aside(struct sw_branch_request *req, unsigned long ip,
				 unsigned long irq_ip, u64 now);
bool sw_branch_request_take_up(struct perf_event *event, struct sw_branch_account *account,
			       u64 now);

/* code.c */

extern unsigned long sw_branch_code_version;

bool __sw_branch_code_changed(unsigned long since);

static inline unsigned long sw_branch_code_now(void)
{
	/* The record of mappings is at least this new. */
	return smp_load_acquire(&sw_branch_code_version);
}

/* May the current process have mapped code since sw_branch_code_now() gave @since? */
static inline bool sw_branch_code_changed(unsigned long since)
{
	return unlikely(sw_branch_code_now() != since) && __sw_branch_code_changed(since);
}

/* shelf.c */

#define SW_BRANCH_MOST_SHELVES	1024

/**
 * struct sw_branch_shelves - an account's stocks
 * @table:	those; it is replaced by a larger one if they displace each other
 * @crowding:	rises when they do, and falls at each tick
 * @displaced:	threads that have lost their stocks
 * @full_grown:	the table is not to be replaced again
 * @node:	where to allocate the table
 * @memcg:	and whom to charge for it
 * @grow:	does that
 */
struct sw_branch_shelves {
	struct sw_branch_table __rcu *table;
	unsigned int crowding;
	unsigned int displaced[SW_BRANCH_MOST_SHELVES];
	bool full_grown;
	int node;
	struct mem_cgroup *memcg;
	struct work_struct grow;
};

bool sw_branch_shelves_init(struct sw_branch_shelves *shelves, int node);
void sw_branch_shelves_destroy(struct sw_branch_shelves *shelves);
void sw_branch_shelves_relieve(struct sw_branch_shelves *shelves);
struct sw_branch_stock *sw_branch_find_stock(struct sw_branch_account *account,
					     const struct perf_event *event, u64 now, bool create);

static inline struct perf_branch_stack *sw_branch_draw(struct sw_branch_stock *stock)
{
	if (!stock)
		return NULL;
	sw_branch_stock_note_use(stock);
	return sw_branch_stock_take(stock);
}

/* For a sample in the kernel that finds no new run. An event's own handler is not repeated. */
static inline struct perf_branch_stack *sw_branch_draw_again(const struct perf_event *event,
							     struct sw_branch_stock *stock,
							     struct pt_regs *regs)
{
	if (!stock || user_mode(regs) || sw_branch_sends_signal(event))
		return NULL;
	return sw_branch_stock_reuse(stock);
}

/* reserve.c */

#define SW_BRANCH_RESERVES	512
#define SW_BRANCH_RESERVE_DEPTH	4U
/* So that they take no more branches than a tick's own run */
#define SW_BRANCH_RESERVES_PER_TICK	4

/**
 * struct sw_branch_reserve - a thread's run of last resort
 * @owner:	whose it is
 * @expires:	by the thread's own running time
 * @stack:	the run
 * @storage:	room for @stack and its entries
 */
struct sw_branch_reserve {
	struct sw_branch_owner owner;
	u64 expires;
	union {
		struct perf_branch_stack stack;
		u8 storage[SW_BRANCH_STACK_SIZE(SW_BRANCH_RESERVE_DEPTH)];
	};
};

/* Looking for the reserve at every switch would add too much to the scheduler's time. */
static inline bool sw_branch_reserve_is_due(void)
{
	return !sw_branch_count_switches() || sw_branch_count_switches() % 16 == 1;
}

bool sw_branch_reserve_wants(struct sw_branch_account *account, const struct perf_event *event);
void sw_branch_reserve_put(struct sw_branch_account *account, const struct perf_event *event,
			   const struct perf_branch_stack *stack, unsigned long code);
struct perf_branch_stack *sw_branch_reserve_take(struct sw_branch_account *account,
						 const struct perf_event *event);

/* For a sample that cannot wait, or has waited in vain */
static inline struct perf_branch_stack *sw_branch_draw_any(struct sw_branch_account *account,
							   const struct perf_event *event,
							   struct sw_branch_stock *stock)
{
	return sw_branch_draw(stock) ?: sw_branch_reserve_take(account, event);
}

/* account.c */

#define SW_BRANCH_REQUESTS	32
#define SW_BRANCH_NOTES		512

struct sw_branch_work {
	ktime_t start, end;
};

/**
 * struct sw_branch_account - what one user has on one CPU
 * @allowance:	the time that is left
 * @traps_ns:	the time that the traps have taken in all
 * @updated:	when that was last added to
 * @left_at:	when a trap or a tick last set out for user space
 * @left_for:	and for which address
 * @run_ns:	what the traps of the last run took
 * @work:	the last stretches that sw_branch_discount() was told of; a switch has two
 * @worked_until: the end of the newer one, by local_clock()
 * @reserve_credit: how many runs may be gathered for @reserves
 * @shelves:	the stocks
 * @reserves:	by thread and event
 * @requests:	for as many events as can wait for branches at once
 */
struct sw_branch_account {
	struct sw_branch_allowance allowance;
	u64 traps_ns;
	u64 updated;
	u64 left_at;
	unsigned long left_for;
	u64 run_ns;
	struct sw_branch_work work[2];
	u64 worked_until;
	unsigned int reserve_credit;
	struct sw_branch_shelves shelves;
	struct sw_branch_reserve reserves[SW_BRANCH_RESERVES];
	struct sw_branch_request requests[SW_BRANCH_REQUESTS];
};

struct sw_branch_user;

struct sw_branch_jitter {
	u32 random;
	u32 ticks;	/* shared with the rest, so that a group starts its bursts together */
	s64 drift;	/* the sum so far */
};

/**
 * struct sw_branch_clock - the pmu_private of an event that starts bursts
 * @event:	that event
 * @node:	on its CPU's list, while it is active
 * @user:	who opened it, or its parent
 * @rank:	how many of that user's clocks came onto the CPU just before it
 * @off_time:	how long it had been disabled when it last came onto a CPU
 * @restarts:	in a parent, changes once any of the family has been disabled and enabled;
 *		a context switch may hand a thread any of them
 * @owed:	time that traps have taken and the timer has not yet been put back by
 * @retries:	how often it has been retried soon since its last tick
 * @misplaced:	its tick fell due in the profiler's own work as it left the CPU
 * @following:	@seen is valid: the event has had a request or a tick since it came onto this CPU
 * @seen:	the account's traps_ns when @owed was last brought up to date
 * @jitter:	of the timer
 * @next_tick:	in a leader, when its group's timers are to fire
 * @next_jitter: and the state that they are to share
 */
struct sw_branch_clock {
	struct perf_event *event;
	struct hlist_node node;
	struct sw_branch_user *user;
	unsigned int rank;
	u64 off_time;
	atomic_t restarts;
	s64 owed;
	unsigned int retries;
	bool misplaced;
	bool following;
	u64 seen;
	struct sw_branch_jitter jitter;
	ktime_t next_tick;
	struct sw_branch_jitter next_jitter;
};

static inline struct sw_branch_clock *sw_branch_clock(const struct perf_event *event)
{
	return event->pmu_private;
}

static inline void sw_branch_follow_traps(struct sw_branch_clock *clock,
					  const struct sw_branch_account *account)
{
	if (clock->following)
		clock->owed += account->traps_ns - clock->seen;
	clock->following = true;
	clock->seen = account->traps_ns;
}

struct sw_branch_user *sw_branch_user_get(int cpu);
void sw_branch_user_put(struct sw_branch_user *user);
struct sw_branch_account *sw_branch_account(const struct perf_event *event);
u64 *sw_branch_notes(const struct perf_event *event);
void sw_branch_count_refusal(const struct perf_event *event);
unsigned long sw_branch_refusals(void);

/* tick.c */

u64 sw_branch_discount(struct sw_branch_account *account, u64 since);

/* Such a tick would give that work's time to the code that turns interrupts on again. */
static inline bool sw_branch_fell_due_in_work(const struct sw_branch_account *account,
					      const struct perf_event *event)
{
	ktime_t due = hrtimer_get_expires(&event->hw.hrtimer);
	const struct sw_branch_work *work = account->work;

	return unlikely(due < work[0].end) &&
	       (due >= work[0].start || (due >= work[1].start && due < work[1].end));
}

/* switch.c */

/* Those that are active */
DECLARE_PER_CPU(struct hlist_head, sw_branch_clocks);

void sw_branch_await_return(void);

/* migrate.c */

void sw_branch_leave_note(const struct sw_branch_request *req, const struct sw_branch_aside *aside);
bool sw_branch_has_moved(void);
bool sw_branch_follow_note(struct perf_event *event, struct sw_branch_account *account, u64 now);

/* burst.c */

void sw_branch_burst_suspend(u64 now);
bool sw_branch_burst_is_busy_for(const struct sw_branch_account *account, bool was_armed,
				 bool in_trap, u64 now);
void sw_branch_burst_continue(bool at_once, u64 now);
void sw_branch_burst_set_aside(u64 now);
void sw_branch_burst_join(struct sw_branch_request *req, unsigned long ip);
void sw_branch_burst_set_irq_ip(unsigned long ip);
void sw_branch_burst_leave(struct sw_branch_request *req);
struct sw_branch_request *__sw_branch_burst_find(const struct perf_event *event);

static inline bool sw_branch_burst_exists(void)
{
	return perf_sw_branch_mode() != PERF_SW_BRANCH_IDLE;
}

static inline struct sw_branch_request *sw_branch_burst_find(const struct perf_event *event)
{
	return unlikely(sw_branch_burst_exists()) ? __sw_branch_burst_find(event) : NULL;
}

/* calls.c */

/* The architectures that look ahead follow frame pointers, which can skip a caller. */
#define SW_BRANCH_HAS_CALLS \
	(IS_ENABLED(CONFIG_USER_STACKTRACE_SUPPORT) && !PERF_SW_BRANCH_LOOKS_AHEAD)

void sw_branch_sample_calls(struct perf_event *event, struct pt_regs *regs);

#endif /* _SW_BRANCH_INTERNAL_H */
