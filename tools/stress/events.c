// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "branch_stack/branches.h"
#include "choice.h"
#include "events.h"

#define OPTIONAL_FIELDS	(BR(TYPE_SAVE) | BR(PRIV_SAVE) | BR(HW_INDEX))

unsigned long stretch = 1;

__u64 choose_burst_filter(void)
{
	static const __u64 kinds[] = {
		BR(ANY), BR(ANY), BR(ANY), BR(ANY_CALL), BR(ANY_RETURN), BR(CALL), BR(IND_CALL),
		BR(IND_JUMP), BR(COND),
	};
	__u64 filter = CHOOSE(kinds);

	if (one_in(4))
		filter |= CHOOSE(kinds);
	return filter | BR(USER) | (choose_word() & OPTIONAL_FIELDS);
}

void choose_placement(struct perf_event_attr *attr)
{
	attr->config1 = one_in(3) ? HISTORY : 0;
	/* A sample with a stack dump cannot wait for its branches. */
	if (one_in(6)) {
		attr->sample_type |= PERF_SAMPLE_STACK_USER;
		attr->sample_stack_user = 64;
	}
}

static __u64 choose_filter(void)
{
	if (!HAS_EXACT_CHAINS || !one_in(3))
		return choose_burst_filter();
	return BR(CALL_STACK) | BR(NO_CYCLES) | BR(NO_FLAGS) | BR(USER) |
	       (choose_word() & OPTIONAL_FIELDS);
}

static __u64 choose_period(const struct perf_event_attr *attr)
{
	if (attr->freq)
		return LOWEST_RATE / 2 + choose_below(LOWEST_RATE / 2);
	if (!is_clock(attr))
		return 1 + choose_below(3);
	/* Now and then down to the clocks' floor of 10 microseconds, and below */
	return stretch * (one_in(8) ? 1 + choose_below(100000) : 100000 + choose_below(600000));
}

static struct perf_event_attr choose_attr(pid_t pid)
{
	static const __u16 depths[] = { 1, 2, 8, 8, 16, 16, 32, 127 };
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
		.exclude_hv = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};

	attr.exclude_kernel = !one_in(3) || geteuid();
	attr.exclude_callchain_kernel = !one_in(4) || geteuid();
	/* Only the kernel's frames can show that a chain was torn by a signal. */
	if (!attr.exclude_kernel && (pid < 0 || takes_signals(getpid())))
		attr.exclude_callchain_kernel = 0;
	attr.sample_max_stack = CHOOSE(depths);
	attr.config = one_in(2) && pid >= 0 ? PERF_COUNT_SW_TASK_CLOCK : PERF_COUNT_SW_CPU_CLOCK;
	if (one_in(8)) {
		attr.config = one_in(2) || attr.exclude_kernel ? PERF_COUNT_SW_PAGE_FAULTS :
								 PERF_COUNT_SW_CONTEXT_SWITCHES;
		attr.sample_max_stack = SHARED_DEPTH;
		attr.exclude_callchain_kernel = attr.exclude_kernel;
	} else {
		attr.freq = one_in(8);
		attr.branch_sample_type = one_in(3) ? 0 : choose_filter();
	}
	if (attr.branch_sample_type) {
		attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
		choose_placement(&attr);
	}
	if (one_in(2) || !attr.branch_sample_type)
		attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr.sample_period = choose_period(&attr);
	return attr;
}

void events_open(struct events *events, pid_t pid, int cpu, bool inherit)
{
	bool group = one_in(3);

	events->nr = 1 + choose_below(MAX_EVENTS);
	for (unsigned int i = 0; i < events->nr; i++) {
		events->attrs[i] = choose_attr(pid);
		events->attrs[i].inherit = inherit;
		watch_open(&events->watches[i], &events->attrs[i], pid, cpu,
			   group && i ? events->watches : NULL);
	}
}

void events_disturb(struct events *events)
{
	unsigned int which = choose_below(events->nr);
	const struct perf_event_attr *attr = &events->attrs[which];
	unsigned long scope = one_in(2) ? PERF_IOC_FLAG_GROUP : 0;
	struct watch *watch = &events->watches[which];
	__u64 period = choose_period(attr);

	for (unsigned int i = 0; i < events->nr; i++)
		watch_drain(&events->watches[i]);

	switch (choose_below(16)) {
	case 0:
		watch_ioctl(watch, PERF_EVENT_IOC_DISABLE, scope);
		break;
	case 1:
		/* The event will disable itself, from its own overflow. */
		if (!attr->inherit)
			watch_ioctl(watch, PERF_EVENT_IOC_REFRESH, 1 + choose_below(64));
		break;
	case 2:
		watch_ioctl(watch, PERF_EVENT_IOC_RESET, scope);
		break;
	case 3 ... 5:
		watch_ioctl(watch, PERF_EVENT_IOC_DISABLE, scope);
		watch_ioctl(watch, PERF_EVENT_IOC_ENABLE, scope);
		break;
	case 6 ... 10:
		watch_ioctl(watch, PERF_EVENT_IOC_PERIOD, (unsigned long)&period);
		break;
	default:
		watch_ioctl(watch, PERF_EVENT_IOC_ENABLE, scope);
	}
}

void events_close(struct events *events)
{
	/* Sometimes the leader first, which breaks up its group */
	unsigned int first = choose_below(events->nr);

	for (unsigned int i = 0; i < events->nr; i++)
		watch_close(&events->watches[(first + i) % events->nr]);
}

/* QEMU may go on running the old code on a CPU that is busy while another patches it. */
void events_hold_keys(void)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));
	int fd;

	attr.disabled = 1;
	fd = event_open(&attr, 0, -1, -1);
	if (fd < 0)
		errx(2, "cannot open a branch event: %s", strerror(-fd));
}
