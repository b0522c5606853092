// SPDX-License-Identifier: GPL-2.0
/*
 * Bound the time that a CPU spends in the scanner, however many events ask.
 *
 * The user stack stays as it is until the task returns to user space, so it is
 * walked once, and all who ask get a copy. The events of a page fault, or timers
 * that fire in a row, thus cannot keep a task from the CPU for one walk each.
 *
 * Each CPU also has an allowance, which keeps frequent samples from spending
 * all of its time on code that is dear to read. Without it, a walk still has
 * enough for the sampled function and for cached callers.
 */

#include <linux/hardirq.h>
#include <linux/irqflags.h>
#include <linux/minmax.h>
#include <linux/mmap_lock.h>
#include <linux/percpu.h>
#include <linux/perf_event.h>
#include <linux/sched.h>
#include <asm/lowcore.h>
#include <asm/timex.h>

#include "uscan.h"
#include "walk.h"

#define SHARED_DEPTH		128	/* more than perf takes by default */
#define FREE_BUDGET		2048
#define MAX_ALLOWANCE		(32 * USCAN_WALK_BUDGET)
#define TOD_PER_UNIT		1024	/* 250 ns */
#define TOD_PER_US		4096ULL
/* A walk may have ended at something that can be read a moment later. */
#define STACK_LIFE		(500 * TOD_PER_US)
#define MAPPINGS_LIFE		(200000 * TOD_PER_US)

/**
 * struct moment - tells one stay of a task in the kernel from another
 * @task:	the task
 * @mm:		its address space, which exec replaces before the registers
 * @exit_timer:	the CPU timer, which the CPU stores at each return to user space
 * @switches:	the task's, since it may have run on another CPU meanwhile
 * @ip:		the user registers, which a signal or exec replaces
 * @sp:		likewise
 */
struct moment {
	struct task_struct *task;
	struct mm_struct *mm;
	u64 exit_timer;
	unsigned long switches;
	unsigned long ip, sp;
};

/**
 * struct known_code - the mappings that the last walks have met
 * @mappings:	to find one costs as much as several frames
 * @since:	the TOD clock when they were last forgotten, in case a file has changed
 * @mm:		the address space
 * @start_time:	of its process, since an mm is soon reused
 * @exec_id:	which of its programs it runs
 * @seq:	how often its mappings had changed
 */
struct known_code {
	struct uscan_mappings mappings;
	struct mm_struct *mm;
	u64 since, start_time, exec_id;
	unsigned int seq;
};

/**
 * struct shared_stack - the user stack that was walked last
 * @when:	the TOD clock afterwards
 * @moment:	what it started from
 * @allowance:	what walks may spend beyond FREE_BUDGET each
 * @refilled:	when that was last brought up to date
 * @busy:	a tracer in the middle of the walk must not use it
 * @code:	what the walk has learnt of the mappings
 * @nr:		the number of @ips
 * @ips:	the stack, or its top if it fills them
 */
struct shared_stack {
	u64 when;
	struct moment moment;
	long allowance;
	u64 refilled;
	bool busy;
	struct known_code code;
	unsigned int nr;
	unsigned long ips[SHARED_DEPTH];
};

static DEFINE_PER_CPU(struct shared_stack, shared_stacks);

static void forget_stale_code(struct known_code *code, u64 now)
{
	u64 start_time = current->group_leader->start_time;
	unsigned int seq = 0;

	if (mmap_lock_speculate_try_begin(current->mm, &seq) && seq == code->seq &&
	    start_time == code->start_time && current->self_exec_id == code->exec_id &&
	    current->mm == code->mm && now - code->since < MAPPINGS_LIFE)
		return;
	code->mappings.nr = 0;
	code->since = now;
	code->mm = current->mm;
	code->start_time = start_time;
	code->exec_id = current->self_exec_id;
	code->seq = seq;
}

static void walk_on_allowance(struct shared_stack *stack, stack_trace_consume_fn consume,
			      void *cookie, const struct pt_regs *regs)
{
	int budget = clamp_t(long, FREE_BUDGET + stack->allowance, FREE_BUDGET, USCAN_WALK_BUDGET);
	int left;

	/* Another task is waiting for the CPU. */
	if (need_resched())
		budget = FREE_BUDGET;
	left = uscan_walk(consume, cookie, regs, &stack->code.mappings, budget, false);
	stack->allowance -= max(budget - left - FREE_BUDGET, 0);
	stack->allowance = max_t(long, stack->allowance, -MAX_ALLOWANCE);
}

static bool store(void *cookie, unsigned long ip)
{
	struct shared_stack *stack = cookie;

	stack->ips[stack->nr++] = ip;
	return stack->nr < SHARED_DEPTH;
}

/* The CPU's copy, up to date, or NULL. Interrupts must be off until put_shared_stack(). */
static struct shared_stack *get_shared_stack(const struct pt_regs *regs)
{
	struct shared_stack *stack = this_cpu_ptr(&shared_stacks);
	u64 now = get_tod_clock_fast();
	struct moment moment;

	if (in_nmi() || stack->busy)
		return NULL;
	stack->busy = true;
	barrier();
	moment = (struct moment){
		.task = current,
		.mm = current->mm,
		.exit_timer = get_lowcore()->exit_timer,
		.switches = current->nvcsw + current->nivcsw,
		.ip = regs->psw.addr,
		.sp = regs->gprs[15],
	};
	if (now - stack->when < STACK_LIFE && !memcmp(&moment, &stack->moment, sizeof(moment)))
		return stack;

	stack->allowance += min_t(u64, (now - stack->refilled) / TOD_PER_UNIT, 2 * MAX_ALLOWANCE);
	stack->allowance = min_t(long, stack->allowance, MAX_ALLOWANCE);
	stack->refilled = now;
	stack->moment = moment;
	stack->nr = 0;
	forget_stale_code(&stack->code, now);
	walk_on_allowance(stack, store, stack, regs);
	stack->when = get_tod_clock_fast();
	return stack;
}

static void put_shared_stack(struct shared_stack *stack)
{
	barrier();
	stack->busy = false;
}

/**
 * uscan_perf_callchain() - add the user stack to a call chain in one piece
 * @ctx:	the call chain
 * @regs:	the user registers
 *
 * With dozens of events, even a function call for each address takes too long.
 *
 * Return: false if the stack has to be walked instead.
 */
bool uscan_perf_callchain(struct perf_callchain_entry_ctx *ctx, const struct pt_regs *regs)
{
	struct perf_callchain_entry *entry = ctx->entry;
	struct shared_stack *stack;
	unsigned int nr;
	bool is_enough;

	if (!current->mm || psw_bits(regs->psw).eaba != PSW_BITS_AMODE_64BIT ||
	    ctx->contexts_maxed || ctx->nr >= ctx->max_stack)
		return false;

	guard(irqsave)();
	stack = get_shared_stack(regs);
	if (!stack)
		return false;
	nr = ctx->max_stack - ctx->nr;
	is_enough = stack->nr < SHARED_DEPTH || nr <= SHARED_DEPTH;
	if (is_enough) {
		nr = min(nr, stack->nr);
		memcpy(entry->ip + entry->nr, stack->ips, nr * sizeof(stack->ips[0]));
		entry->nr += nr;
		ctx->nr += nr;
	}
	put_shared_stack(stack);
	return is_enough;
}

struct deep_walk {
	stack_trace_consume_fn consume;
	void *cookie;
	unsigned int skip;
};

static bool consume_deep(void *cookie, unsigned long ip)
{
	struct deep_walk *walk = cookie;

	if (!walk->skip)
		return walk->consume(walk->cookie, ip);
	walk->skip--;
	return true;
}

/* As uscan_walk(), in any context */
void uscan_walk_shared(stack_trace_consume_fn consume, void *cookie, const struct pt_regs *regs)
{
	struct deep_walk deep = { consume, cookie, SHARED_DEPTH };
	struct shared_stack *stack;
	unsigned int i = 0;

	guard(irqsave)();
	stack = get_shared_stack(regs);
	if (!stack) {
		uscan_walk(consume, cookie, regs, NULL, USCAN_WALK_BUDGET, false);
		return;
	}
	while (i < stack->nr && consume(cookie, stack->ips[i]))
		i++;
	if (i == SHARED_DEPTH)
		walk_on_allowance(stack, consume_deep, &deep, regs);
	put_shared_stack(stack);
}
