/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Software branch stack: the hooks into perf and the entry code, and the
 * interface to the architectures. See
 * Documentation/admin-guide/perf-sw-branch-stack.rst.
 */
#ifndef _LINUX_PERF_SW_BRANCH_H
#define _LINUX_PERF_SW_BRANCH_H

#include <linux/bits.h>
#include <linux/errno.h>
#include <linux/hrtimer_types.h>
#include <linux/jump_label.h>
#include <linux/percpu.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

struct perf_event;
struct pt_regs;

enum perf_sw_branch_mode {
	PERF_SW_BRANCH_IDLE,		/* no burst on this CPU */
	PERF_SW_BRANCH_UNTYPED,		/* the burst ignores the type of a branch */
	PERF_SW_BRANCH_TYPED,
};

/**
 * struct perf_sw_branch_cursor - the part of a burst that every trap touches
 * @mode:	whether there is a burst, and what it needs to know
 * @types:	the PERF_BR_* types to record, as a bit mask
 * @traps:	how many more traps the burst may take
 * @newest:	the last entry made; the ABI wants it first, so they fill downwards
 * @limit:	where @newest is when the record is full
 * @save_type:	entries carry their type
 * @blank:	the flags that every entry starts with
 *
 * It is here so that a trap handler need make no call. Back ends only read @mode.
 */
struct perf_sw_branch_cursor {
	enum perf_sw_branch_mode mode;
	u32 types;
	unsigned long traps;
	struct perf_branch_entry *newest;
	struct perf_branch_entry *limit;
	bool save_type;
	struct perf_branch_entry blank;
};

static __always_inline void perf_sw_branch_fill(const struct perf_sw_branch_cursor *cursor,
						struct perf_branch_entry *entry, unsigned long from,
						unsigned long to, unsigned int type)
{
	*entry = cursor->blank;
	entry->from = from;
	entry->to = to;
	if (cursor->save_type)
		entry->type = type;
}

/* Count a trap. Returns false when the burst must end. */
static __always_inline bool perf_sw_branch_count(struct perf_sw_branch_cursor *cursor)
{
	return --cursor->traps;
}

/* Count a trap at a taken branch, which is newer than all before it. */
static __always_inline bool perf_sw_branch_push(struct perf_sw_branch_cursor *cursor,
						unsigned long from, unsigned long to,
						unsigned int type)
{
	if (likely(cursor->types & BIT(type))) {
		struct perf_branch_entry *entry = --cursor->newest;

		perf_sw_branch_fill(cursor, entry, from, to, type);
		if (unlikely(entry == cursor->limit))
			return false;
	}
	return perf_sw_branch_count(cursor);
}

#ifdef CONFIG_PERF_SW_BRANCH_STACK

DECLARE_STATIC_KEY_FALSE(perf_sw_branch_key);
DECLARE_PER_CPU(struct perf_sw_branch_cursor, perf_sw_branch_cursor);

/* For the clock events */
int perf_sw_branch_event_init(struct perf_event *event);
void perf_sw_branch_event_destroy(struct perf_event *event);
void perf_sw_branch_event_del(struct perf_event *event);
enum hrtimer_restart perf_sw_branch_timer(struct perf_event *event, struct pt_regs *regs);

bool __perf_sw_branch_end(void);
void __perf_sw_branch_finish(void);

static __always_inline bool perf_sw_branch_enabled(void)
{
	return static_branch_unlikely(&perf_sw_branch_key);
}

/* Is a burst running on this CPU? A task that can migrate here has none. */
static __always_inline bool perf_sw_branch_active(void)
{
	return raw_cpu_read(perf_sw_branch_cursor.mode) != PERF_SW_BRANCH_IDLE;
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

/**
 * perf_sw_branch_taken() - report a trap after a taken branch
 * @from:	the address of the branch
 * @to:		its target
 * @type:	its PERF_BR_* type, which a %PERF_SW_BRANCH_UNTYPED burst ignores
 *
 * Interrupts must be off, and the user registers at the next instruction to run.
 *
 * Return: true if the burst goes on.
 */
static __always_inline bool perf_sw_branch_taken(unsigned long from, unsigned long to,
						 unsigned int type)
{
	if (likely(perf_sw_branch_push(this_cpu_ptr(&perf_sw_branch_cursor), from, to, type)))
		return true;
	__perf_sw_branch_finish();
	return false;
}

/**
 * perf_sw_branch_not_taken() - report a trap after any other instruction
 *
 * Return: true if the burst goes on.
 */
static __always_inline bool perf_sw_branch_not_taken(void)
{
	if (likely(perf_sw_branch_count(this_cpu_ptr(&perf_sw_branch_cursor))))
		return true;
	__perf_sw_branch_finish();
	return false;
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
