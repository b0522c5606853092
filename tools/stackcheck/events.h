/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording's events asked for, by its header or by the command line. */
#ifndef STACKCHECK_EVENTS_H
#define STACKCHECK_EVENTS_H

#include <linux/perf_event.h>

#include "script.h"

/* In a clock's config1: put the sample where the branches end, and not at the tick. */
#define CONFIG1_HISTORY	1

struct event {
	char *name;		/* NULL without a header */
	u64 branch_filter;	/* PERF_SAMPLE_BRANCH_*; 0 if it is not known */
	bool has_chain, has_branches;	/* of its own, or it may have */
	bool is_clock;		/* so its branches are the software stack's */
	bool has_history;	/* and the newest of them leads to the sample's address */
	bool no_kernel_samples, no_kernel_branches;
	bool has_kernel_frames;	/* so a sample in the kernel has at least one */
	bool kernel_chain_only;
	bool unwound_by_perf;	/* --call-graph dwarf */
};

static inline bool event_is_call_stack(const struct event *event)
{
	return event->branch_filter & PERF_SAMPLE_BRANCH_CALL_STACK;
}

/* What the command line says, which goes before the header */
extern struct event given_event;

void events_add(const char *header_line);
const struct event *events_find(const char *name);
bool events_need_chains(void);
u64 events_parse_filter(const char *list);

#endif
