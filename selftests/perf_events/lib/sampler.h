/* SPDX-License-Identifier: GPL-2.0 */
/* Open a sampling event, and read its samples. */
#ifndef SELFTESTS_PERF_EVENTS_SAMPLER_H
#define SELFTESTS_PERF_EVENTS_SAMPLER_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/types.h>

/* The sample_type bits that sampler_next() can parse */
#define SAMPLER_TYPES	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | \
			 PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK | \
			 PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)

/* The arrays are valid until the next sample is read. */
struct sample {
	__u16 misc;
	__u64 ip;
	__u32 pid, tid;
	__u64 time;
	__u64 addr;
	__u64 nr_ips;
	const __u64 *ips;
	__u64 nr_branches;
	__u64 hw_idx;
	const struct perf_branch_entry *branches;
	const __u64 *regs;	/* those of sample_regs_user, in order, or NULL */
	__u64 stack_size;
	const __u64 *stack;
};

static inline bool in_user_mode(const struct sample *sample)
{
	return (sample->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
}

struct sampler {
	int fd;
	struct perf_event_attr attr;
	struct perf_event_mmap_page *page;
	__u64 *record;
};

/* These return a negative errno on failure. */
int event_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd);
int sampler_open(struct sampler *s, const struct perf_event_attr *attr, pid_t pid, int cpu,
		 int group_fd);

/* Returns false when there is no sample. A malformed one ends the test. */
bool sampler_next(struct sampler *s, struct sample *sample);

/* The same in two steps, to see other records too. The first returns NULL if there is none. */
struct perf_event_header *sampler_next_record(struct sampler *s);
void sampler_parse(const struct sampler *s, struct sample *sample);

/* Does nothing to a sampler that is all zero. */
void sampler_close(struct sampler *s);

/* A number in /proc/sys/kernel, or at an absolute path. A failure is a negative errno. */
long sysctl_get(const char *name);
int sysctl_set(const char *name, long value);

/* The same file, as fopen() gives it */
FILE *sysctl_open(const char *name, const char *mode);

#endif
