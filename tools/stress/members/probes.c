// SPDX-License-Identifier: GPL-2.0
/* Call chains at a page fault or a system call, where they are known to the instruction */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "branch_stack/branches.h"
#include "callchain/chain.h"
#include "choice.h"
#include "watch.h"

#define TRACEPOINT_ID	"/sys/kernel/tracing/events/syscalls/sys_enter_getuid/id"
#define FAULTS		200
#define SYSTEM_CALLS	1000
#define TRACEPOINTS	4

/* A busy host delivers few timer interrupts. System calls aim at this many samples a second. */
#define SYSCALLS_RATE	2000

static struct probe probe;
static unsigned int hits;
static double next_due;

static void judge_hit(const struct evidence *evidence)
{
	int matched;

	if (evidence->attr.sample_type & PERF_SAMPLE_ADDR &&
	    evidence->sample.addr != (unsigned long)probe.page)
		return;
	probe_take(&probe, &evidence->sample);
	matched = probe_matches(&probe);
	if (matched < 0)
		convict(evidence, "not the frames of the probe");
	count_known_chain(evidence, matched, matched == (int)probe.expected.nr);
	hits++;
}

static void hit_below_calls(void (*hit)(struct probe *), struct watch *watches, int nr_watches)
{
	descend(1 + choose_below(8), hit, &probe);
	for (int i = 0; i < nr_watches; i++) {
		hits = 0;
		watches[i].also = judge_hit;
		watch_drain(&watches[i]);
		if (!hits)
			fail("no sample of the probe");
	}
	count(OPERATIONS, 1);
}

static void map_page(void)
{
	probe.page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);
	MUST(probe.page != MAP_FAILED);
}

static void take_faults(void)
{
	struct perf_event_attr attr;
	struct watch watch;

	chain_attr(&attr);
	attr.sample_max_stack = SHARED_DEPTH;
	attr.exclude_callchain_kernel = 1;
	watch_open(&watch, &attr, 0, -1, NULL);
	for (int i = 0; i < FAULTS; i++) {
		MUST(!madvise(probe.page, getpagesize(), MADV_DONTNEED));
		hit_below_calls(probe_hit, &watch, 1);
	}
	watch_close(&watch);
}

static noinline void call_kernel(struct probe *probe)
{
	unsigned int outer = open_calls.nr;

	ENTER();
	INLINE_SYSCALL(interrupted_at(), __NR_getuid, 0, 0, 0);
	probe_expect(probe);
	open_calls.nr = outer;
}

static void prepare_system_calls(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.config = sysctl_get(TRACEPOINT_ID),
		.disabled = 1,
	};

	/* It stays open, because closing a tracepoint's last event waits long for RCU. */
	MUST(event_open(&attr, 0, -1, -1) >= 0);
	next_due = seconds();
}

/* Each event on a tracepoint has the stack unwound for itself. */
static void make_system_calls(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.config = sysctl_get(TRACEPOINT_ID),
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN,
		.exclude_callchain_kernel = 1,
	};
	struct watch watches[TRACEPOINTS];

	for (int i = 0; i < TRACEPOINTS; i++) {
		attr.sample_max_stack = 12 + choose_below(4);
		watch_open(&watches[i], &attr, 0, -1, NULL);
	}
	for (int i = 0; i < SYSTEM_CALLS; i++)
		hit_below_calls(call_kernel, watches, TRACEPOINTS);
	for (int i = 0; i < TRACEPOINTS; i++)
		watch_close(&watches[i]);

	next_due += (double)SYSTEM_CALLS * TRACEPOINTS / SYSCALLS_RATE;
	while (seconds() < next_due)
		usleep(100000);
}

const struct member faults_member = {
	.name = "faults",
	.setup = map_page,
	.round = take_faults,
	.needs = NEEDS(FRAMES) | NEEDS(WHOLE),
};

const struct member syscalls_member = {
	.name = "syscalls",
	.setup = prepare_system_calls,
	.round = make_system_calls,
	.needs = NEEDS(FRAMES) | NEEDS(WHOLE),
};
