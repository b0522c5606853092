/* SPDX-License-Identifier: GPL-2.0 */
/* The witness's records, replayed in the order of their times. */
#ifndef CORPUS_RECORDING_H
#define CORPUS_RECORDING_H

#include <stdio.h>

#include "unwind.h"

/* What perf gives for a thread that has got so far in exiting that it has no ID */
#define NO_TID (-1)

struct tick {
	u64 time, cpu, cgroup;
	u64 until;		/* the time of this CPU's next tick */
	int pid, tid;
	bool exiting;
	struct snapshot snapshot;
};

/* Returns the number of records that the witness lost. */
u64 recording_replay(FILE *file, const struct arch *arch, void (*on_tick)(const struct tick *));
u64 recording_address(const struct process *process, const char *path, u64 printed);

#endif
