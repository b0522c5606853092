// SPDX-License-Identifier: GPL-2.0
/*
 * unwind_user() for an architecture that walks user stacks itself
 */
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/sched/task_stack.h>
#include <linux/unwind_user.h>

struct collector {
	struct unwind_stacktrace *trace;
	unsigned int max_entries;
};

static bool collect(void *cookie, unsigned long ip)
{
	struct collector *collector = cookie;
	struct unwind_stacktrace *trace = collector->trace;

	if (trace->nr < collector->max_entries)
		trace->entries[trace->nr++] = ip;
	return trace->nr < collector->max_entries;
}

int unwind_user(struct unwind_stacktrace *trace, unsigned int max_entries)
{
	struct collector collector = { .trace = trace, .max_entries = max_entries };

	trace->nr = 0;
	if (!max_entries)
		return -EINVAL;

	if (is_user_task(current) && user_mode(task_pt_regs(current)))
		arch_unwind_user(collect, &collector, task_pt_regs(current));
	return 0;
}
