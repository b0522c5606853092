/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording's events asked for, by its header or by the command line. */
#ifndef STACKCHECK_EVENTS_H
#define STACKCHECK_EVENTS_H

#include "script.h"

struct event {
	char *name;
	u64 branch_filter;	/* PERF_SAMPLE_BRANCH_*; 0 if it is not known */
	bool has_chain;
	bool kernel_chain_only;
	bool unwound_by_perf;	/* --call-graph dwarf */
};

/* What the command line says, which goes before the header */
extern struct event given_event;

void events_add(const char *header_line);
const struct event *events_find(const char *name);
bool events_need_chains(void);
u64 events_parse_filter(const char *list);

#endif
