/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks that a profiler printed. */
#ifndef CORPUS_PRINTED_H
#define CORPUS_PRINTED_H

#include "recording.h"

struct printed_frame {
	u64 number;
	char *file;		/* "" if the profiler names none */
};

struct printed_sample {
	u64 time, cpu;
	int tid;
	bool lost;		/* the profiler says that it lost the stack */
	bool claimed;
	struct printed_frame *frames;
	size_t count;
};

struct profiler {
	const char *name;
	struct printed_sample *samples;		/* by time */
	size_t count;
};

void printed_read(struct profiler *profiler, FILE *file);
const struct printed_sample *printed_claim(struct profiler *profiler, const struct tick *tick);
size_t printed_user_part(const struct printed_sample *sample, const struct tick *tick, u64 *ips);

#endif
