// SPDX-License-Identifier: GPL-2.0
/*
 * Opening and closing a clock that samples branches, and the settings
 */
#define pr_fmt(fmt) "perf: " fmt

#include <linux/init.h>
#include <linux/slab.h>
#include <linux/sysctl.h>

#include "internal.h"

unsigned int sw_branch_depth __read_mostly = 16;
unsigned int sw_branch_max_traps __read_mostly = 512;
unsigned int sw_branch_max_percent __read_mostly = 25;

static bool traps_work __ro_after_init;

static int init_clock(struct perf_event *event)
{
	struct sw_branch_clock *clock = kzalloc(sizeof(*clock), GFP_KERNEL_ACCOUNT);

	if (!clock)
		return -ENOMEM;

	clock->event = event;
	/* An inherited event keeps its parent alive, and with it what the parent holds. */
	if (event->parent) {
		clock->user = sw_branch_clock(event->parent)->user;
	} else {
		clock->user = sw_branch_user_get(event->cpu);
		if (!clock->user) {
			kfree(clock);
			return -ENOMEM;
		}
		static_branch_inc(&perf_sw_branch_key);
	}
	event->pmu_private = clock;
	return 0;
}

int perf_sw_branch_event_init(struct perf_event *event)
{
	/* Turning the sysctl off must not make fork() fail in a task that is being profiled. */
	if (!event->parent && !READ_ONCE(sw_branch_depth))
		return -EOPNOTSUPP;
	if (!sw_branch_supports(&event->attr))
		return -EOPNOTSUPP;
	if (event->attr.config1 & ~SW_BRANCH_HISTORY)
		return -EINVAL;

	if (branch_sample_call_stack(event))
		return SW_BRANCH_HAS_CALLS ? 0 : -EOPNOTSUPP;
	if (!traps_work)
		return -EOPNOTSUPP;
	return is_sampling_event(event) ? init_clock(event) : 0;
}

void perf_sw_branch_event_destroy(struct perf_event *event)
{
	struct sw_branch_clock *clock = sw_branch_clock(event);

	if (clock && !event->parent) {
		static_branch_dec(&perf_sw_branch_key);
		sw_branch_user_put(clock->user);
	}
	kfree(clock);
}

static int proc_refused(const struct ctl_table *table, int write, void *buffer, size_t *length,
			loff_t *pos)
{
	unsigned long refusals = sw_branch_refusals();
	const struct ctl_table own = { .data = &refusals, .maxlen = sizeof(refusals) };

	return proc_doulongvec_minmax(&own, write, buffer, length, pos);
}

static const unsigned int max_depth = SW_BRANCH_MAX_DEPTH;
static const unsigned int max_traps = U16_MAX;

#define SW_BRANCH_SYSCTL(name, min, max) {			\
	.procname	= "perf_sw_branch_" #name,		\
	.data		= &sw_branch_##name,			\
	.maxlen		= sizeof(unsigned int),			\
	.mode		= 0644,					\
	.proc_handler	= proc_douintvec_minmax,		\
	.extra1		= (void *)(min),			\
	.extra2		= (void *)(max),			\
}

static const struct ctl_table sw_branch_sysctls[] = {
	SW_BRANCH_SYSCTL(depth, SYSCTL_ZERO, &max_depth),
	SW_BRANCH_SYSCTL(max_traps, SYSCTL_ONE, &max_traps),
	SW_BRANCH_SYSCTL(max_percent, SYSCTL_ONE, SYSCTL_ONE_HUNDRED),
	{
		.procname	= "perf_sw_branch_refused",
		.maxlen		= sizeof(unsigned long),
		.mode		= 0444,
		.proc_handler	= proc_refused,
	},
};

static int __init sw_branch_init(void)
{
	static_branch_inc(&perf_sw_branch_key);
	traps_work = arch_sw_branch_available();
	static_branch_dec(&perf_sw_branch_key);

	if (traps_work)
		register_sysctl_init("kernel", sw_branch_sysctls);
	else
		pr_notice("software branch stack off: branch traps failed their self-test\n");
	return 0;
}
late_initcall(sw_branch_init);
