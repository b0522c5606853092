// SPDX-License-Identifier: GPL-2.0
/*
 * Call-stack mode: the user call chain, written as the calls that made it
 *
 * Tools read the source of each entry as a frame. For the innermost frame they
 * take the sample's address or the first entry's target, depending on their age.
 */

#include <linux/compat.h>
#include <linux/sched/clock.h>
#include <linux/sched/task_stack.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "internal.h"

/* Long enough for one interrupt's timers, and too short for code to be replaced unnoticed */
#define SITES_LIFE	(2 * NSEC_PER_MSEC)

/**
 * struct site - what the code says about an address of the chain
 * @ip:		the address
 * @trampoline:	it is in a signal's trampoline
 * @call:	the call before it; without one, the address stands for itself
 */
struct site {
	unsigned long ip;
	bool trampoline;
	struct perf_branch_entry call;
};

/* The sampled address makes no entry, so there is room for one more. */
union user_chain {
	struct perf_callchain_entry entry;
	u64 storage[1 + SW_BRANCH_MAX_DEPTH + 1];
};

/**
 * struct known_sites - the last chain's sites, since any user may open many events
 * @since:	when they were last forgotten
 * @task:	the task then
 * @ip:		its user address
 * @changes:	its count of switches and page faults, which new mappings bring
 * @chain:	what this CPU's stack of calls was last made from; empty if that is forgotten
 * @depth:	the most entries that the stack could have
 * @in_kernel:	whether its sample was in the kernel
 * @count:	the number of @sites
 * @sites:	innermost first
 */
struct known_sites {
	u64 since;
	struct task_struct *task;
	unsigned long ip;
	unsigned long changes;
	union user_chain chain;
	unsigned int depth;
	bool in_kernel;
	unsigned int count;
	struct site sites[SW_BRANCH_MAX_DEPTH + 1];
};

static DEFINE_PER_CPU(struct sw_branch_run, sw_branch_calls);
static DEFINE_PER_CPU(union user_chain, sw_branch_chain);
static DEFINE_PER_CPU(struct known_sites, sw_branch_sites);

static struct known_sites *get_known_sites(void)
{
	unsigned long changes = sw_branch_count_switches() + current->min_flt + current->maj_flt;
	unsigned long ip = instruction_pointer(task_pt_regs(current));
	struct known_sites *known = this_cpu_ptr(&sw_branch_sites);
	u64 now = local_clock();

	if (known->task != current || known->ip != ip || known->changes != changes ||
	    now - known->since > SITES_LIFE) {
		known->since = now;
		known->task = current;
		known->ip = ip;
		known->changes = changes;
		known->chain.entry.nr = 0;
		known->count = 0;
	}
	return known;
}

static const struct site *find_site(struct known_sites *known, unsigned int index,
				    unsigned long ip)
{
	struct site *site = &known->sites[index];

	if (index < known->count && site->ip == ip)
		return site;

	known->count = index + 1;
	/* Most deep stacks are recursions. */
	if (index > 1 && site[-1].ip == ip) {
		*site = site[-1];
		return site;
	}
	*site = (struct site){ .ip = ip, .trampoline = arch_sw_branch_is_sigreturn(ip) };
	if (!index || site->trampoline || !arch_sw_branch_call_site(ip, &site->call))
		site->call.from = ip;
	return site;
}

/**
 * struct call_walk - the state between two addresses of the chain
 * @run:	gets the entries, oldest last
 * @known:	what the code says
 * @index:	of the next address; no more than one address makes no entry
 * @depth:	the most that it may have
 * @inside:	an address in the function that the next entry leads to
 * @innermost:	that function is the one that was sampled
 * @interrupted: the last address was a signal's trampoline, so the next is no return address
 * @in_kernel:	the sample is not in user space
 */
struct call_walk {
	struct sw_branch_run *run;
	struct known_sites *known;
	unsigned int index;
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

static bool consume_address(struct call_walk *walk, unsigned long ip)
{
	const struct site *site = find_site(walk->known, walk->index++, ip);
	struct perf_branch_entry call = site->call;

	if (walk->interrupted)
		call = (struct perf_branch_entry){ .from = ip };
	walk->interrupted = site->trampoline;
	if (walk->index == 1)
		return consume_sampled_address(walk, ip);

	/* The innermost call's own target may be a PLT stub, or have made a tail call. */
	if (walk->innermost || !call.to)
		call.to = walk->inside;
	walk->innermost = false;
	walk->inside = call.from;
	return add(walk, &call);
}

static void get_user_chain(union user_chain *chain, unsigned int depth)
{
	struct perf_callchain_entry_ctx ctx = {
		.entry = &chain->entry,
		/* A 32-bit task's chain is not exact. */
		.max_stack = in_compat_syscall() ? 1 : depth + 1,
		/* There is no room for markers. */
		.contexts = SHRT_MAX,
	};

	chain->entry.nr = 0;
	perf_callchain_user(&ctx, task_pt_regs(current));
}

static size_t chain_size(const union user_chain *chain)
{
	return struct_size(&chain->entry, ip, chain->entry.nr);
}

static void make_stack(struct call_walk *walk, const union user_chain *chain, u64 filter)
{
	struct known_sites *known = walk->known;

	sw_branch_run_set_filter(walk->run, filter);
	walk->run->stack.nr = 0;
	for (unsigned int i = 0; i < chain->entry.nr; i++) {
		if (!consume_address(walk, chain->entry.ip[i]))
			break;
	}

	/* Some tools read the first entry without looking at the count. */
	if (!walk->run->stack.nr && walk->inside) {
		struct perf_branch_entry entry = { .from = PERF_CONTEXT_USER, .to = walk->inside };

		add(walk, &entry);
	}
	memcpy(&known->chain, chain, chain_size(chain));
	known->depth = walk->depth;
	known->in_kernel = walk->in_kernel;
}

/* With dozens of events, making the same stack for each would take too long. */
static bool is_made(const struct call_walk *walk, const union user_chain *chain, u64 filter)
{
	const struct known_sites *known = walk->known;

	return known->depth == walk->depth && known->in_kernel == walk->in_kernel &&
	       walk->run->filter == filter && chain->entry.nr &&
	       !memcmp(&known->chain, chain, chain_size(chain));
}

void sw_branch_sample_calls(struct perf_event *event, struct pt_regs *regs)
{
	union user_chain *chain = this_cpu_ptr(&sw_branch_chain);
	u64 filter = event->attr.branch_sample_type;
	struct call_walk walk = {
		.run = this_cpu_ptr(&sw_branch_calls),
		.depth = min_t(unsigned int, event->attr.sample_max_stack, SW_BRANCH_MAX_DEPTH),
		.in_kernel = !user_mode(regs),
	};

	if (!walk.depth || !READ_ONCE(sw_branch_depth) || !is_user_task(current)) {
		sw_branch_emit(event, regs, NULL);
		return;
	}

	walk.known = get_known_sites();
	pagefault_disable();
	get_user_chain(chain, walk.depth);
	if (!is_made(&walk, chain, filter))
		make_stack(&walk, chain, filter);
	pagefault_enable();
	sw_branch_emit(event, regs, &walk.run->stack);
}
