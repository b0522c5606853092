// SPDX-License-Identifier: GPL-2.0
/* Probes and return probes on a profiled task, which must count every call */
#include <unistd.h>

#include "branch_stack/workload.h"
#include "child.h"
#include "choice.h"
#include "events.h"
#include "lib/arch.h"

#define UPROBE_TYPE	"/sys/bus/event_source/devices/uprobe/type"

/* None is on a relative branch, where QEMU's s390 gives SIGILL. */
static const struct site {
	const void *function;
	unsigned int offset;
	bool on_return;
} sites[] = {
	{ child_job, LOCAL_ENTRY_OFFSET, false },
	{ child_job, LOCAL_ENTRY_OFFSET, true },
	{ known_loop, 0, false },
};

static void open_probe(struct watch *watch, const struct site *site, pid_t pid)
{
	struct perf_event_attr attr = {
		.type = sysctl_get(UPROBE_TYPE),
		.config = site->on_return,
		.uprobe_path = (unsigned long)"/proc/self/exe",
		.probe_offset = (const char *)site->function + site->offset - __executable_start,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN,
		.sample_max_stack = 16,
	};

	watch_open(watch, &attr, pid, -1, NULL);
}

/* The child execs after the probes are set: QEMU's powerpc misses one in code that has run. */
static void probe_child(void)
{
	struct child child = child_start(child_exec, choose_word());
	const struct site *site = &CHOOSE(sites);
	struct events events;
	struct watch probe;
	__u64 hits;

	spell_set(RETURN_PROBE, site->on_return);
	open_probe(&probe, site, child.pid);
	events_open(&events, child.pid, -1, false);
	child_release(&child);
	usleep(choose_below(10000));
	events_disturb(&events);
	child_finish(&child);

	MUST(read(probe.sampler.fd, &hits, sizeof(hits)) == sizeof(hits));
	if (hits != CHILD_JOBS)
		fail("a changed result: probe %td counted %lu calls, of %d", site - sites,
		     (long)hits, CHILD_JOBS);
	count(OPERATIONS, hits);
	events_close(&events);
	watch_close(&probe);
	spell_set(RETURN_PROBE, false);
}

const struct member uprobes_member = {
	.name = "uprobes",
	.round = probe_child,
	.needs = NEEDS_KNOWN_CHAINS | NEEDS(RESULTS),
};
