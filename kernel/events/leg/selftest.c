// SPDX-License-Identifier: GPL-2.0
/*
 * Boot-time test of the debug registers
 *
 * A hypervisor may ignore them, and an SEV-ES guest may be unable to set them. A
 * task would then run past its stops. The test uses a watchpoint, since x86 allows
 * no instruction breakpoint in a kernel without kprobes.
 */

#include <linux/hw_breakpoint.h>
#include <linux/init.h>
#include <linux/irqflags.h>
#include <linux/perf_event.h>
#include <linux/perf_sw_branch.h>
#include <linux/sched.h>
#include <linux/smp.h>

static bool __init watchpoint_strikes(int cpu)
{
	static u64 watched __initdata;
	struct perf_event_attr attr;
	struct perf_event *event;
	u64 hits, enabled, running;

	hw_breakpoint_init(&attr);
	attr.bp_addr = (unsigned long)&watched;
	attr.bp_len = sizeof(watched);
	attr.bp_type = HW_BREAKPOINT_W;
	event = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
	if (IS_ERR(event))
		return false;

	/* On arm64, an interrupt in the step over the store would make it strike again. */
	scoped_guard(irqsave)
		WRITE_ONCE(watched, 1);
	hits = perf_event_read_value(event, &enabled, &running);
	perf_event_release_kernel(event);
	return hits == 1;
}

/* arm64 has no watchpoint on the kernel that follows a task. */
bool __init arch_sw_branch_available(void)
{
	guard(migrate)();
	return watchpoint_strikes(smp_processor_id());
}
