/* SPDX-License-Identifier: GPL-2.0 */
/* A few events on one target, chosen and disturbed at random */
#ifndef STRESS_EVENTS_H
#define STRESS_EVENTS_H

#include "lib/arch.h"
#include "watch.h"

#define MAX_EVENTS	4

/* kernel.perf_event_max_sample_rate never falls below this. */
#define LOWEST_RATE	1000

#define NEEDS_KNOWN_CHAINS	(NEEDS(SAMPLES) | NEEDS(FRAMES) | NEEDS(WHOLE))
#define NEEDS_CALLS		(HAS_EXACT_CHAINS ? NEEDS(CALLS) : 0)

struct events {
	unsigned int nr;
	struct perf_event_attr attrs[MAX_EVENTS];
	struct watch watches[MAX_EVENTS];
};

/* Multiplies the clocks' periods, for a kernel so slow that it would do nothing but sample */
extern unsigned long stretch;

/* Any branch filter but call-stack mode */
__u64 choose_burst_filter(void);

/* For an event with a branch stack */
void choose_placement(struct perf_event_attr *attr);

/* Keep the static keys of perf's scheduler hooks and of branch stacks on until the run ends. */
void events_hold_keys(void);

void events_open(struct events *events, pid_t pid, int cpu, bool inherit);

/* Judge what has arrived, then do something to one of the events. */
void events_disturb(struct events *events);
void events_close(struct events *events);

#endif
