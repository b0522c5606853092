/* SPDX-License-Identifier: GPL-2.0 */
/* A BPF program that reports what the stack helpers give it for each sample */
#ifndef SELFTESTS_PERF_EVENTS_BPF_STACKS_H
#define SELFTESTS_PERF_EVENTS_BPF_STACKS_H

#include <stdbool.h>
#include <linux/bpf.h>
#include <linux/types.h>

/* A report has to fit on the program's stack. */
#define BPF_KERNEL_DEPTH	4
#define BPF_USER_DEPTH		32

struct bpf_stacks {
	/* The sampled registers */
	__u64 ip;
	__u64 status;
	/* What bpf_get_stack() and bpf_get_stackid() returned */
	__s64 kernel_size;
	__s64 user_size;
	__s64 kernel_id;
	__s64 user_id;
	__u64 kernel[BPF_KERNEL_DEPTH];
	__u64 user[BPF_USER_DEPTH];
};

struct bpf_reporter {
	int queue, traces;
};

/* Why no program can be attached here, or NULL */
const char *bpf_obstacle(void);

/* For a test with a program of its own. Keys are 32 bits, and a failure is a negative errno. */
int bpf_map_open(enum bpf_map_type type, __u32 value_size, __u32 entries, __u32 flags);
bool bpf_map_read(int map, __u32 key, void *value);
int bpf_program_attach(int event_fd, const struct bpf_insn *program, unsigned int length);

/*
 * Report the samples of @event_fd whose data address is @address, or all if that
 * is NULL, until the process exits. Returns 0 or a negative errno.
 *
 * If the event has PERF_SAMPLE_CALLCHAIN, the helpers only copy its chain.
 */
int bpf_stacks_attach(struct bpf_reporter *reporter, int event_fd, const void *address);

/* Returns false if there is no report. */
bool bpf_stacks_next(const struct bpf_reporter *reporter, struct bpf_stacks *report);

/* Fetch the stack with an ID from a report. Unused entries are 0. */
bool bpf_stacks_lookup(const struct bpf_reporter *reporter, __u32 id, __u64 ips[BPF_USER_DEPTH]);

#endif
