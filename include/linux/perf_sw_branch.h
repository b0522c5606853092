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
#include <linux/percpu.h>
#include <linux/types.h>

struct perf_branch_entry;
struct perf_event;
struct pt_regs;

#ifdef CONFIG_PERF_SW_BRANCH_STACK

enum perf_sw_branch_mode {
	PERF_SW_BRANCH_IDLE,		/* no burst on this CPU */
	PERF_SW_BRANCH_UNTYPED,		/* the burst ignores the type of a branch */
	PERF_SW_BRANCH_TYPED,
};

DECLARE_STATIC_KEY_FALSE(perf_sw_branch_key);
DECLARE_PER_CPU(enum perf_sw_branch_mode, perf_sw_branch_mode);

/* For the clock events */
int perf_sw_branch_event_init(struct perf_event *event);
void perf_sw_branch_event_destroy(struct perf_event *event);
void perf_sw_branch_event_del(struct perf_event *event);
enum hrtimer_restart perf_sw_branch_timer(struct perf_event *event, struct pt_regs *regs);

bool __perf_sw_branch_end(void);

static __always_inline bool perf_sw_branch_enabled(void)
{
	return static_branch_unlikely(&perf_sw_branch_key);
}

/* Is a burst running on this CPU? A task that can migrate here has none. */
static __always_inline bool perf_sw_branch_active(void)
{
	return raw_cpu_read(perf_sw_branch_mode) != PERF_SW_BRANCH_IDLE;
}

/**
 * perf_sw_branch_end() - end this CPU's burst, if any, and emit its sample
 *
 * This must come before anything that could copy or change the user registers,
 * or run another task. Not for NMI context.
 *
 * Return: true if there was a burst, whose sample may have set thread flags.
 */
static __always_inline bool perf_sw_branch_end(void)
{
	return perf_sw_branch_enabled() && __perf_sw_branch_end();
}

/*
 * A back end reports each trap with one of these, with interrupts off and the
 * user registers at the next instruction to run. They return false if that
 * ended the burst.
 */
bool perf_sw_branch_taken(unsigned long from, unsigned long to, unsigned int type);
bool perf_sw_branch_not_taken(void);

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
 * arch_sw_branch_arm() - make user space trap at each branch, or more often
 * @regs:	the user registers of the current task, which a timer interrupted
 *
 * Return: false to refuse, as when something else is using the facility.
 */
bool arch_sw_branch_arm(struct pt_regs *regs);

/**
 * arch_sw_branch_disarm() - undo arch_sw_branch_arm()
 * @regs:	the user registers of the current task
 */
void arch_sw_branch_disarm(struct pt_regs *regs);

/**
 * arch_sw_branch_walk_calls() - list the user return addresses, innermost first
 * @consume:	gets the address in @regs, then each return address, until it
 *		returns false
 * @cookie:	passed to @consume
 * @regs:	the user registers of the current task
 *
 * Page faults are disabled.
 */
void arch_sw_branch_walk_calls(bool (*consume)(void *cookie, unsigned long ip), void *cookie,
			       struct pt_regs *regs);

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

#else /* !CONFIG_PERF_SW_BRANCH_STACK */

static inline int perf_sw_branch_event_init(struct perf_event *event) { return -EOPNOTSUPP; }
static inline void perf_sw_branch_event_destroy(struct perf_event *event) { }
static inline void perf_sw_branch_event_del(struct perf_event *event) { }
static __always_inline bool perf_sw_branch_enabled(void) { return false; }
static __always_inline bool perf_sw_branch_active(void) { return false; }
static __always_inline bool perf_sw_branch_end(void) { return false; }

static inline enum hrtimer_restart perf_sw_branch_timer(struct perf_event *event,
							struct pt_regs *regs)
{
	return HRTIMER_NORESTART;
}

#endif /* CONFIG_PERF_SW_BRANCH_STACK */

#endif /* _LINUX_PERF_SW_BRANCH_H */
