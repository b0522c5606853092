/* SPDX-License-Identifier: GPL-2.0 */
/* A running event, and the samples that it has written */
#ifndef CPUM_SF_RECORDING_H
#define CPUM_SF_RECORDING_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <linux/perf_event.h>

struct recording {
	struct perf_event_attr attr;
	struct perf_event_mmap_page *page;
	int fd;
	int lost_records;
};

struct sf_sample {
	int mode;
	bool size_is_right;
	__u64 ip;
	__u32 pid, tid;
	__u64 depth;
	__u64 chain[2];
};

/* The event must sample the address and the task, and may sample the chain. */
int recording_start(struct recording *recording, const struct perf_event_attr *attr,
		    pid_t pid, int cpu, size_t pages);
bool recording_next(struct recording *recording, struct sf_sample *sample);

#endif
