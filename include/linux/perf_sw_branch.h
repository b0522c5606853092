/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Software branch stack: the hooks into perf and the entry code, and the
 * interface to the architectures. See
 * Documentation/admin-guide/perf-sw-branch-stack.rst.
 */
#ifndef _LINUX_PERF_SW_BRANCH_H
#define _LINUX_PERF_SW_BRANCH_H

#include <linux/errno.h>
#include <linux/hrtimer_types.h>
#include <linux/jump_label.h>
#include <linux/minmax.h>
#include <linux/percpu.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

struct perf_event;
struct pt_regs;

/*
 * A tick is fair if a branch is taken within this many bytes of code. No block
 * then starts more bursts than one of this length. A real CPU takes interrupts at
 * only some instructions, so with much less, many loops would start none.
 */
#define PERF_SW_BRANCH_FAIR_DISTANCE	24

/* A back end that looks ahead reports many branches at one trap, each as if it had trapped. */
#define PERF_SW_BRANCH_LOOKS_AHEAD	IS_ENABLED(CONFIG_PERF_LOOK_AHEAD)

enum perf_sw_branch_mode {
	PERF_SW_BRANCH_IDLE,		/* no burst on this CPU */
	PERF_SW_BRANCH_PAUSED,		/* its task is in the kernel, and not armed */
	PERF_SW_BRANCH_UNTYPED,		/* armed, and the type of a branch is ignored */
	PERF_SW_BRANCH_TYPED,
};

/**
 * struct perf_sw_branch_cursor - the part of a burst that every trap touches
 * @mode:	whether there is a burst, and what it needs to know
 * @traps:	how many more traps may pass before the core is called
 * @newest:	the last entry made; the ABI wants it first, so they fill downwards
 * @limit:	where @newest is when the core must be called
 * @fair_limit:	takes the place of @limit if the branch there shows that the tick was fair
 * @tick_ip:	where that tick struck
 * @work:	the back end's extra effort, counted in the cost of a trap
 * @stops:	how often the CPU has really trapped, if the back end looks ahead
 * @exact:	a sample will be taken where the task is when the run is full
 * @entry_ip:	where the last system call or exception on this CPU returns to
 *
 * It is here so that a trap handler need make no call. An architecture only reads
 * @mode. The shared look-ahead code also counts @stops and reads @exact.
 */
struct perf_sw_branch_cursor {
	enum perf_sw_branch_mode mode;
	unsigned long traps;
	struct perf_branch_entry *newest;
	struct perf_branch_entry *limit;
	struct perf_branch_entry *fair_limit;
	unsigned long tick_ip;
	unsigned long work;
	unsigned long stops;
	bool exact;
	unsigned long entry_ip;
};

#ifdef CONFIG_PERF_SW_BRANCH_STACK

DECLARE_STATIC_KEY_FALSE(perf_sw_branch_key);
DECLARE_PER_CPU(struct perf_sw_branch_cursor, perf_sw_branch_cursor);

/* For the clock events */
int perf_sw_branch_event_init(struct perf_event *event);
void perf_sw_branch_event_destroy(struct perf_event *event);
void perf_sw_branch_event_add(struct perf_event *event);
void perf_sw_branch_event_del(struct perf_event *event);
enum hrtimer_restart perf_sw_branch_timer(struct perf_event *event, struct pt_regs *regs);

void __perf_sw_branch_pause(unsigned long ip);
void __perf_sw_branch_exit_work(void);
bool __perf_sw_branch_resume(void);
void __perf_sw_branch_end(void);
void __perf_sw_branch_switch_out(void);
void __perf_sw_branch_switch_in(void);
void __perf_sw_branch_new_code(void);
bool __perf_sw_branch_collect(void);

static __always_inline bool perf_sw_branch_enabled(void)
{
	return static_branch_unlikely(&perf_sw_branch_key);
}

/* A task that migrates here has no burst, since runs go on only on the same CPU. */
static __always_inline enum perf_sw_branch_mode perf_sw_branch_mode(void)
{
	return raw_cpu_read(perf_sw_branch_cursor.mode);
}

/* Do this CPU's traps belong to a burst? */
static __always_inline bool perf_sw_branch_armed(void)
{
	return perf_sw_branch_mode() > PERF_SW_BRANCH_PAUSED;
}

/**
 * perf_sw_branch_pause() - report a system call or an exception from user space
 * @ip:	where the task will go on if nothing diverts it
 *
 * This must come before anything that could copy or change the user registers.
 * A burst is disarmed until the task returns. Not for NMI context.
 */
static __always_inline void perf_sw_branch_pause(unsigned long ip)
{
	struct perf_sw_branch_cursor *cursor;

	if (!perf_sw_branch_enabled())
		return;
	cursor = raw_cpu_ptr(&perf_sw_branch_cursor);
	cursor->entry_ip = ip;
	if (cursor->mode != PERF_SW_BRANCH_IDLE)
		__perf_sw_branch_pause(ip);
}

/**
 * perf_sw_branch_exit_work() - disarm a burst before the exit-to-user work
 *
 * Interrupts are off. perf_sw_branch_resume() must follow the work.
 */
static __always_inline void perf_sw_branch_exit_work(void)
{
	if (perf_sw_branch_enabled() && perf_sw_branch_armed())
		__perf_sw_branch_exit_work();
}

/**
 * perf_sw_branch_resume() - arm a paused burst after the exit-to-user work
 *
 * Interrupts are off, and the user registers are final.
 *
 * Return: true if it emitted a sample instead, which may have set thread flags.
 * The caller must then look for work, and call it again.
 */
static __always_inline bool perf_sw_branch_resume(void)
{
	return perf_sw_branch_enabled() && perf_sw_branch_mode() == PERF_SW_BRANCH_PAUSED &&
	       __perf_sw_branch_resume();
}

/* End this CPU's burst, if any, and emit its samples. Not for NMI context. */
static __always_inline void perf_sw_branch_end(void)
{
	if (perf_sw_branch_enabled() && perf_sw_branch_mode() != PERF_SW_BRANCH_IDLE)
		__perf_sw_branch_end();
}

/* Interrupts are off for these two, and the task's events are on the CPU. */
static __always_inline void perf_sw_branch_switch_out(void)
{
	if (perf_sw_branch_enabled() && perf_sw_branch_mode() != PERF_SW_BRANCH_IDLE)
		__perf_sw_branch_switch_out();
}

static __always_inline void perf_sw_branch_switch_in(void)
{
	if (perf_sw_branch_enabled())
		__perf_sw_branch_switch_in();
}

/* The current process is about to announce an executable mapping. */
static __always_inline void perf_sw_branch_new_code(void)
{
	if (perf_sw_branch_enabled())
		__perf_sw_branch_new_code();
}

static __always_inline void perf_sw_branch_push(struct perf_sw_branch_cursor *cursor,
						unsigned long from, unsigned long to,
						unsigned int type)
{
	struct perf_branch_entry *entry = --cursor->newest;

	cursor->traps--;
	entry->from = from;
	entry->to = to;
	if (type != PERF_BR_UNKNOWN && cursor->mode == PERF_SW_BRANCH_TYPED)
		entry->type = type;
}

/**
 * perf_sw_branch_taken() - report a trap after a taken branch
 * @from:	the address of the branch
 * @to:		its target
 * @type:	its PERF_BR_* type, or %PERF_BR_UNKNOWN in a %PERF_SW_BRANCH_UNTYPED burst
 *
 * Interrupts must be off, and the user registers at the next instruction to run.
 *
 * Return: false if the core has disarmed the CPU, or has armed it afresh.
 */
static __always_inline bool perf_sw_branch_taken(unsigned long from, unsigned long to,
						 unsigned int type)
{
	struct perf_sw_branch_cursor *cursor = this_cpu_ptr(&perf_sw_branch_cursor);

	perf_sw_branch_push(cursor, from, to, type);
	return likely(cursor->traps && cursor->newest != cursor->limit) ||
	       __perf_sw_branch_collect();
}

/**
 * perf_sw_branch_not_taken() - report a trap after any other instruction
 *
 * Return: as for perf_sw_branch_taken().
 */
static __always_inline bool perf_sw_branch_not_taken(void)
{
	return likely(--this_cpu_ptr(&perf_sw_branch_cursor)->traps) || __perf_sw_branch_collect();
}

/*
 * The same two, for a trap that leaves the core nothing to do. They make no call,
 * so they can run before the entry code has set anything up. Where they return
 * false they have done nothing, and the trap must be reported as above.
 */
static __always_inline bool perf_sw_branch_try_taken(unsigned long from, unsigned long to,
						     unsigned int type)
{
	struct perf_sw_branch_cursor *cursor = raw_cpu_ptr(&perf_sw_branch_cursor);

	if (unlikely(cursor->traps == 1))
		return false;
	if (unlikely(cursor->newest - 1 == cursor->limit)) {
		if (cursor->limit == cursor->fair_limit ||
		    from - cursor->tick_ip > PERF_SW_BRANCH_FAIR_DISTANCE)
			return false;
		cursor->limit = cursor->fair_limit;
	}
	perf_sw_branch_push(cursor, from, to, type);
	return true;
}

static __always_inline bool perf_sw_branch_try_not_taken(void)
{
	struct perf_sw_branch_cursor *cursor = raw_cpu_ptr(&perf_sw_branch_cursor);

	if (unlikely(cursor->traps == 1))
		return false;
	cursor->traps--;
	return true;
}

/**
 * perf_sw_branch_gap() - report a trap after which the record cannot go on
 *
 * It is for branches that were missed, or that the profiler itself provoked.
 * The core starts a new record, and disarms the CPU or arms it afresh.
 */
void perf_sw_branch_gap(void);

/**
 * perf_sw_branch_worked() - report effort that grows with the program's code
 * @traps:	how many traps would have taken as long
 */
static __always_inline void perf_sw_branch_worked(unsigned long traps)
{
	__this_cpu_add(perf_sw_branch_cursor.work, traps);
}

/* How many more branches the burst can take before the core has to be called */
static __always_inline unsigned int perf_sw_branch_wanted(void)
{
	struct perf_sw_branch_cursor *cursor = this_cpu_ptr(&perf_sw_branch_cursor);

	return min_t(unsigned long, cursor->newest - cursor->fair_limit, cursor->traps);
}

/**
 * arch_sw_branch_available() - test the trap facility, once, at boot
 *
 * perf_sw_branch_enabled() is true meanwhile.
 *
 * Return: true if it exists, reports the truth and leaves the code it watches
 * working.
 */
bool arch_sw_branch_available(void);

/**
 * arch_sw_branch_may_come_within() - foresee the distance to the next branch
 * @regs:	the user registers of the current task, which a timer interrupted
 * @bytes:	a length of code
 *
 * It spares a burst that its first trap would end.
 *
 * Return: false only if there is no branch in that much code.
 */
bool arch_sw_branch_may_come_within(struct pt_regs *regs, unsigned int bytes);

/**
 * arch_sw_branch_arm() - make user space trap at each branch, or more often
 * @regs:	the user registers of the current task, which is about to return
 *
 * Return: false to refuse, as when something else is using the facility.
 */
bool arch_sw_branch_arm(struct pt_regs *regs);

/**
 * arch_sw_branch_disarm() - undo arch_sw_branch_arm()
 * @regs:	the user registers of the current task
 *
 * Return: false if the task has taken a branch that no trap reported. The core
 * ignores this while it handles a trap.
 */
bool arch_sw_branch_disarm(struct pt_regs *regs);

/**
 * arch_sw_branch_call_site() - decode the call that returns to an address
 * @ret:	the return address
 * @call:	gets the source and the type, and the target if the call is direct
 *
 * Page faults are disabled.
 *
 * Return: false if no call precedes @ret, or the code is not in memory.
 */
bool arch_sw_branch_call_site(unsigned long ret, struct perf_branch_entry *call);

/**
 * arch_sw_branch_is_sigreturn() - is a user address in a signal trampoline?
 * @ip:	the address
 *
 * Page faults are disabled.
 */
bool arch_sw_branch_is_sigreturn(unsigned long ip);

#else /* !CONFIG_PERF_SW_BRANCH_STACK */

static inline int perf_sw_branch_event_init(struct perf_event *event) { return -EOPNOTSUPP; }
static inline void perf_sw_branch_event_destroy(struct perf_event *event) { }
static inline void perf_sw_branch_event_add(struct perf_event *event) { }
static inline void perf_sw_branch_event_del(struct perf_event *event) { }
static __always_inline bool perf_sw_branch_enabled(void) { return false; }
static __always_inline void perf_sw_branch_pause(unsigned long ip) { }
static __always_inline void perf_sw_branch_exit_work(void) { }
static __always_inline bool perf_sw_branch_resume(void) { return false; }
static __always_inline void perf_sw_branch_end(void) { }
static __always_inline void perf_sw_branch_switch_out(void) { }
static __always_inline void perf_sw_branch_switch_in(void) { }
static __always_inline void perf_sw_branch_new_code(void) { }

static inline enum hrtimer_restart perf_sw_branch_timer(struct perf_event *event,
							struct pt_regs *regs)
{
	return HRTIMER_NORESTART;
}

#endif /* CONFIG_PERF_SW_BRANCH_STACK */

#endif /* _LINUX_PERF_SW_BRANCH_H */
