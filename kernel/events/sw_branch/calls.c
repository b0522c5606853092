// SPDX-License-Identifier: GPL-2.0
/*
 * Call-stack mode: the user call chain, written as the calls that made it
 *
 * Tools read the source of each entry as a frame. For the innermost frame they
 * take the sample's address or the first entry's target, depending on their age.
 */

#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include "internal.h"

static DEFINE_PER_CPU(struct sw_branch_run, sw_branch_calls);

/**
 * struct call_walk - the state between two addresses of the chain
 * @run:	gets the entries, oldest last
 * @depth:	the most that it may have
 * @inside:	an address in the function that the next entry leads to
 * @innermost:	that function is the one that was sampled
 * @interrupted: the last address was a signal's trampoline, so the next is no return address
 * @in_kernel:	the sample is not in user space
 */
struct call_walk {
	struct sw_branch_run *run;
	unsigned int depth;
	unsigned long inside;
	bool innermost;
	bool interrupted;
	bool in_kernel;
};

static bool add(struct call_walk *walk, const struct perf_branch_entry *call)
{
	struct perf_branch_stack *stack = &walk->run->stack;

	sw_branch_run_fill(walk->run, &stack->entries[stack->nr++], call);
	return stack->nr < walk->depth;
}

static bool consume_sampled_address(struct call_walk *walk, unsigned long ip)
{
	/* The way into the kernel. Tools print no frame for a context marker. */
	struct perf_branch_entry entry = { .from = ip, .to = PERF_CONTEXT_USER };

	walk->inside = ip;
	walk->innermost = true;
	return !walk->in_kernel || add(walk, &entry);
}

static bool consume_address(void *cookie, unsigned long ip)
{
	bool trampoline = arch_sw_branch_is_sigreturn(ip);
	struct perf_branch_entry call = {};
	struct call_walk *walk = cookie;
	bool called = !trampoline && !walk->interrupted;

	walk->interrupted = trampoline;
	if (!walk->inside)
		return consume_sampled_address(walk, ip);

	/* An address with no call to show stands for itself. */
	if (!called || !arch_sw_branch_call_site(ip, &call))
		call.from = ip;

	/* The innermost call's own target may be a PLT stub, or have made a tail call. */
	if (walk->innermost || !call.to)
		call.to = walk->inside;
	walk->innermost = false;
	walk->inside = call.from;
	return add(walk, &call);
}

void sw_branch_sample_calls(struct perf_event *event, struct pt_regs *regs)
{
	struct call_walk walk = {
		.run = this_cpu_ptr(&sw_branch_calls),
		.depth = min_t(unsigned int, event->attr.sample_max_stack, SW_BRANCH_MAX_DEPTH),
		.in_kernel = !user_mode(regs),
	};
	struct perf_branch_stack *stack = &walk.run->stack;

	sw_branch_run_set_filter(walk.run, event->attr.branch_sample_type);
	stack->nr = 0;
	if (walk.depth && READ_ONCE(sw_branch_depth) && is_user_task(current)) {
		pagefault_disable();
		arch_stack_walk_user(consume_address, &walk, task_pt_regs(current));
		pagefault_enable();
	}

	/* Some tools read the first entry without looking at the count. */
	if (!stack->nr && walk.inside) {
		struct perf_branch_entry entry = { .from = PERF_CONTEXT_USER, .to = walk.inside };

		add(&walk, &entry);
	}
	sw_branch_emit(event, regs, stack);
}
