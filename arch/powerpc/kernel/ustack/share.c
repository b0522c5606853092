// SPDX-License-Identifier: GPL-2.0
/*
 * Bound the time that a CPU spends on user stacks.
 *
 * Any user may open many clock events. The user stack cannot change while their
 * timers run, so it is walked once and each gets a copy. Each CPU also has an
 * allowance for code that is dear to read, which time refills, and on which the
 * events of a page fault or a tracepoint draw too. Without it, a walk still has
 * enough for most code.
 */

#include <linux/irqflags.h>
#include <linux/minmax.h>
#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/sched.h>
#include <linux/sched/clock.h>
#include <linux/stacktrace.h>
#include <linux/string.h>
#include <asm/ustack.h>

#include "internal.h"

#define SHARED_DEPTH	128	/* more than perf takes by default */
#define FREE_BUDGET	1024
#define MAX_ALLOWANCE	(16 * WALK_BUDGET)
#define NS_PER_UNIT	256

/**
 * struct shared_stack - the user stack during one tick
 * @regs:	what it was walked from
 * @nr:		the number of @ips
 * @ips:	the stack, or its top if it fills them
 */
struct shared_stack {
	const struct pt_regs *regs;
	unsigned int nr;
	u64 ips[SHARED_DEPTH];
};

/**
 * struct sharing - a CPU's walks
 * @allowance:	what they may spend beyond FREE_BUDGET each
 * @refilled:	when that was last brought up to date
 * @stack:	the last one in a tick
 */
struct sharing {
	long allowance;
	u64 refilled;
	struct shared_stack stack;
};

static DEFINE_PER_CPU(struct sharing, sharing);
DEFINE_PER_CPU(enum ustack_tick, ustack_tick);

static void walk_on_allowance(stack_trace_consume_fn consume, void *cookie,
			      const struct pt_regs *regs)
{
	struct sharing *cpu = this_cpu_ptr(&sharing);
	u64 now = local_clock();
	int budget;

	cpu->allowance += min_t(u64, (now - cpu->refilled) / NS_PER_UNIT, MAX_ALLOWANCE);
	cpu->allowance = min_t(long, cpu->allowance, MAX_ALLOWANCE);
	cpu->refilled = now;

	budget = clamp_t(long, FREE_BUDGET + cpu->allowance, FREE_BUDGET, WALK_BUDGET);
	budget -= max(ustack_walk_task(consume, cookie, regs, false, budget), 0);
	cpu->allowance -= max(budget - FREE_BUDGET, 0);
}

static bool store(void *cookie, unsigned long ip)
{
	struct shared_stack *stack = cookie;

	stack->ips[stack->nr++] = ip;
	return stack->nr < SHARED_DEPTH;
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

/* The stack of this tick, or NULL outside one. put_shared_stack() must follow. */
static struct shared_stack *get_shared_stack(const struct pt_regs *regs)
{
	enum ustack_tick tick = in_hardirq() && !in_nmi() ? __this_cpu_read(ustack_tick) :
							    USTACK_NO_TICK;
	struct shared_stack *stack;

	if (tick == USTACK_NO_TICK)
		return NULL;
	/* A tracer that runs in the middle of this must not share. */
	this_cpu_write(ustack_tick, USTACK_NO_TICK);
	stack = this_cpu_ptr(&sharing.stack);
	if (tick == USTACK_NEW_TICK || stack->regs != regs) {
		stack->regs = regs;
		stack->nr = 0;
		walk_on_allowance(store, stack, regs);
	}
	return stack;
}

static void put_shared_stack(void)
{
	this_cpu_write(ustack_tick, USTACK_SAME_TICK);
}

static void report_shared(stack_trace_consume_fn consume, void *cookie,
			  const struct shared_stack *stack)
{
	struct deep_walk deep = { consume, cookie, SHARED_DEPTH };

	for (unsigned int i = 0; i < stack->nr; i++) {
		if (!consume(cookie, stack->ips[i]))
			return;
	}
	if (stack->nr == SHARED_DEPTH)
		walk_on_allowance(consume_deep, &deep, stack->regs);
}

/**
 * ustack_copy_shared() - Get this tick's user stack in one piece
 * @ips: gets the addresses that ustack_walk() would report
 * @size: the most that are wanted
 * @regs: the task's user registers
 *
 * With dozens of events, even a function call for each address takes too long.
 *
 * Return: the number of addresses, or 0 if the stack has to be walked instead.
 */
unsigned int ustack_copy_shared(u64 *ips, unsigned int size, const struct pt_regs *regs)
{
	struct shared_stack *stack = size <= SHARED_DEPTH ? get_shared_stack(regs) : NULL;

	if (!stack)
		return 0;
	size = min(size, stack->nr);
	memcpy(ips, stack->ips, size * sizeof(*ips));
	put_shared_stack();
	return size;
}

/**
 * ustack_walk() - Report the current task's user stack
 * @consume: is given the address that the task is at, and then each return
 *	address, until it returns false. The signal trampoline is followed by
 *	the address that the signal interrupted.
 * @cookie: is passed to @consume
 * @regs: the task's user registers
 * @may_fault: it may sleep, to bring pages in
 *
 * Context: Any, unless @may_fault.
 */
void ustack_walk(stack_trace_consume_fn consume, void *cookie, const struct pt_regs *regs,
		 bool may_fault)
{
	struct shared_stack *stack = get_shared_stack(regs);

	if (stack) {
		report_shared(consume, cookie, stack);
		put_shared_stack();
	} else if (may_fault) {
		ustack_walk_task(consume, cookie, regs, true, WALK_BUDGET);
	} else if (need_resched()) {
		ustack_walk_task(consume, cookie, regs, false, FREE_BUDGET);
	} else {
		/* An interrupt's walk in the middle of this one can only upset the sum. */
		guard(preempt_notrace)();
		walk_on_allowance(consume, cookie, regs);
	}
}

void arch_stack_walk_user(stack_trace_consume_fn consume, void *cookie, const struct pt_regs *regs)
{
	ustack_walk(consume, cookie, regs, false);
}
