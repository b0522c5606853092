/* SPDX-License-Identifier: GPL-2.0 */
/* An event whose every record goes to the judge */
#ifndef STRESS_WATCH_H
#define STRESS_WATCH_H

#include "judge.h"

/*
 * Events that sample one page fault or context switch all get the chain of the
 * first, on a stock kernel too. So they all ask for the same depth, and those that
 * can sample the kernel all ask for its frames.
 */
#define SHARED_DEPTH	16

struct watch {
	struct sampler sampler;
	struct evidence evidence;
	__u64 seen;		/* how far the ring's headers have been checked */
	/* What else the member knows about its samples */
	void (*also)(const struct evidence *evidence);
};

/*
 * Returns false if the event was refused for what another member has done. The
 * other functions then do nothing. Any other refusal fails.
 */
bool watch_open(struct watch *watch, const struct perf_event_attr *attr, pid_t pid, int cpu,
		const struct watch *leader);
void watch_ioctl(struct watch *watch, unsigned long request, unsigned long argument);
void watch_drain(struct watch *watch);
void watch_close(struct watch *watch);

#endif
