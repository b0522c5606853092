// SPDX-License-Identifier: GPL-2.0
/*
 * Branch stacks for the software clocks
 *
 * When a clock's timer interrupts user space, the sample is held back and the
 * CPU is made to trap on branches. This is a burst. Once it has gathered enough
 * of them the sample is emitted, so that they are its true past.
 *
 * A burst belongs to a CPU and is only touched with interrupts off. It ends
 * early at a system call, a synchronous exception, exit-to-user work or a
 * context switch, so the task is always current and no copy of the armed
 * registers is ever made. pmu::del() drops it, so the event is always active on
 * this CPU and needs no reference.
 */
#define pr_fmt(fmt) "perf: " fmt

#include <linux/init.h>
#include <linux/perf_sw_branch.h>
#include <linux/sched/clock.h>
#include <linux/sched/task_stack.h>
#include <linux/sysctl.h>
#include <linux/uaccess.h>

#include "sw_branch.h"

/* The floor that the clocks put under their period */
#define MIN_PERIOD_NS	10000

struct sw_branch_cpu {
	struct perf_event *event;	/* the burst's; NULL if there is none */
	u64 last_length;		/* of a burst, in nanoseconds */
	struct sw_branch_allowance allowance;
	struct sw_branch_record record;
};

DEFINE_STATIC_KEY_FALSE(perf_sw_branch_key);
DEFINE_PER_CPU(struct perf_sw_branch_cursor, perf_sw_branch_cursor);
static DEFINE_PER_CPU(struct sw_branch_cpu, sw_branch_cpu);

/* Stays 0, with no sysctl to change it, unless the back end passes its test. */
static unsigned int sysctl_depth __read_mostly;
static unsigned int sysctl_max_traps __read_mostly = 512;
static unsigned int sysctl_max_percent __read_mostly = 25;

static ktime_t period_of(struct perf_event *event)
{
	return ns_to_ktime(max_t(u64, MIN_PERIOD_NS, event->hw.sample_period));
}

/* Returns false if the overflow stopped the event. */
static bool emit(struct perf_event *event, struct perf_branch_stack *stack, struct pt_regs *regs)
{
	struct perf_sample_data data __uninitialized;

	stack->hw_idx = -1ULL;
	perf_sample_data_init(&data, 0, event->hw.last_period);
	/* Even when empty: without a stack the core leaves out hw_idx, which tools expect. */
	perf_sample_save_brstack(&data, event, stack, NULL);
	return !perf_event_overflow(event, &data, regs);
}

static void burst_stop(struct sw_branch_cpu *cpu)
{
	arch_sw_branch_disarm(task_pt_regs(current));
	cpu->event = NULL;
	cpu->record.cursor->mode = PERF_SW_BRANCH_IDLE;
	cpu->last_length = sw_branch_charge(&cpu->allowance, local_clock());
}

/* End the burst that is running. Interrupts are off. */
void __perf_sw_branch_finish(void)
{
	struct sw_branch_cpu *cpu = this_cpu_ptr(&sw_branch_cpu);
	struct perf_event *event = cpu->event;
	struct hrtimer *timer = &event->hw.hrtimer;
	u64 guess = cpu->last_length;

	/* First, so that the sample's registers are unarmed and the overflow finds no burst. */
	burst_stop(cpu);

	/* pmu::stop() can come from an NMI, so it leaves the burst to run out. */
	if (event->hw.state & PERF_HES_STOPPED)
		return;

	sw_branch_record_finish(&cpu->record);
	if (event->attr.sample_type & PERF_SAMPLE_READ)
		event->pmu->read(event);

	if (!emit(event, &cpu->record.stack, task_pt_regs(current)))
		hrtimer_try_to_cancel(timer);
	else if (!hrtimer_is_queued(timer) ||
		 !sw_branch_guess_holds(guess, cpu->last_length, period_of(event)))
		hrtimer_start(timer, period_of(event), HRTIMER_MODE_REL_PINNED_HARD);
}

static bool burst_start(struct sw_branch_cpu *cpu, struct perf_event *event, struct pt_regs *regs)
{
	/* A debugger sees the registers, and may use the same facility at any moment. */
	if (current->ptrace)
		return false;
	if (!sw_branch_allowed(&cpu->allowance, local_clock(), READ_ONCE(sysctl_max_percent)))
		return false;
	if (!arch_sw_branch_arm(regs))
		return false;

	cpu->event = event;
	cpu->record.cursor->mode = sw_branch_record_needs_types(&cpu->record) ?
				   PERF_SW_BRANCH_TYPED : PERF_SW_BRANCH_UNTYPED;
	return true;
}

bool __perf_sw_branch_end(void)
{
	if (!perf_sw_branch_active())
		return false;

	guard(irqsave)();
	if (perf_sw_branch_active())
		__perf_sw_branch_finish();
	return true;
}

struct call_walk {
	struct sw_branch_record *record;
	unsigned long inside;
	bool started;
};

static bool consume_return_address(void *cookie, unsigned long ip)
{
	struct perf_branch_entry call = {};
	struct call_walk *walk = cookie;

	if (!walk->started) {
		walk->started = true;
		walk->inside = ip;
		return true;
	}
	if (!arch_sw_branch_call_site(ip, &call) ||
	    !sw_branch_record_caller(walk->record, &call, walk->inside))
		return false;
	walk->inside = call.from;
	return true;
}

static void record_call_stack(struct sw_branch_record *record)
{
	struct call_walk walk = { .record = record };

	pagefault_disable();
	arch_sw_branch_walk_calls(consume_return_address, &walk, task_pt_regs(current));
	pagefault_enable();
}

/* Stands in for the overflow in a clock's timer callback. */
enum hrtimer_restart perf_sw_branch_timer(struct perf_event *event, struct pt_regs *regs)
{
	unsigned int depth = min_t(unsigned int, READ_ONCE(sysctl_depth),
				   event->attr.sample_max_stack);
	struct sw_branch_cpu *cpu = this_cpu_ptr(&sw_branch_cpu);
	struct sw_branch_record *record = &cpu->record;

	/*
	 * Throttling leaves the timer queued, so it can fire here after the event
	 * has moved to another CPU, whose pmu::del() would not find the burst.
	 */
	if (READ_ONCE(event->oncpu) != smp_processor_id())
		return HRTIMER_NORESTART;

	/* The event's own burst has outlasted its period, and will restart the timer. */
	if (cpu->event == event)
		return HRTIMER_NORESTART;

	if (cpu->event) {
		/*
		 * Try again soon, and out of step: events with equal periods
		 * would otherwise meet every time.
		 */
		hrtimer_forward_now(&event->hw.hrtimer,
				    max_t(ktime_t, MIN_PERIOD_NS, period_of(event) >> 2));
		return HRTIMER_RESTART;
	}

	sw_branch_record_start(record, this_cpu_ptr(&perf_sw_branch_cursor),
			       event->attr.branch_sample_type, depth, READ_ONCE(sysctl_max_traps));
	if (depth && branch_sample_call_stack(event)) {
		if (is_user_task(current))
			record_call_stack(record);
	} else if (depth && user_mode(regs) && burst_start(cpu, event, regs)) {
		hrtimer_add_expires_ns(&event->hw.hrtimer, cpu->last_length + period_of(event));
		return HRTIMER_RESTART;
	}

	if (!emit(event, &record->stack, regs))
		return HRTIMER_NORESTART;
	hrtimer_forward_now(&event->hw.hrtimer, period_of(event));
	return HRTIMER_RESTART;
}

void perf_sw_branch_event_del(struct perf_event *event)
{
	struct sw_branch_cpu *cpu = this_cpu_ptr(&sw_branch_cpu);

	if (cpu->event != event)
		return;

	burst_stop(cpu);
	/* pmu::stop() saves what is left of this, so the next pmu::add() retakes the sample. */
	hrtimer_start(&event->hw.hrtimer, MIN_PERIOD_NS, HRTIMER_MODE_REL_PINNED_HARD);
}

/* An inherited event keeps its parent alive, and with it the parent's hold on the key. */
static bool holds_key(struct perf_event *event)
{
	return has_branch_stack(event) && is_sampling_event(event) && !event->parent &&
	       !branch_sample_call_stack(event);
}

int perf_sw_branch_event_init(struct perf_event *event)
{
	/* Turning the sysctl off must not make fork() fail in a task that is being profiled. */
	if (!event->parent && !READ_ONCE(sysctl_depth))
		return -EOPNOTSUPP;
	if (!sw_branch_supports(&event->attr))
		return -EOPNOTSUPP;
	if (holds_key(event))
		static_branch_inc(&perf_sw_branch_key);
	return 0;
}

void perf_sw_branch_event_destroy(struct perf_event *event)
{
	if (holds_key(event))
		static_branch_dec(&perf_sw_branch_key);
}

static const unsigned int max_depth = SW_BRANCH_MAX_DEPTH;
static const unsigned int max_traps = U16_MAX;

#define SW_BRANCH_SYSCTL(name, min, max) {			\
	.procname	= "perf_sw_branch_" #name,		\
	.data		= &sysctl_##name,			\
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
};

static int __init sw_branch_init(void)
{
	bool available;

	static_branch_inc(&perf_sw_branch_key);
	available = arch_sw_branch_available();
	static_branch_dec(&perf_sw_branch_key);
	if (!available) {
		pr_notice("software branch stack off: branch traps failed their self-test\n");
		return 0;
	}

	sysctl_depth = 16;
	register_sysctl_init("kernel", sw_branch_sysctls);
	return 0;
}
late_initcall(sw_branch_init);
