/* SPDX-License-Identifier: GPL-2.0 */
/* A BPF program that reports what the stack helpers give it for each sample */
#ifndef CPUM_SF_BPF_STACKS_H
#define CPUM_SF_BPF_STACKS_H

#include <stdbool.h>
#include <linux/types.h>

#define BPF_STACK_DEPTH 4

struct bpf_stacks {
	__u64 psw_mask;
	__u64 psw_addr;
	/* What bpf_get_stack() and bpf_get_stackid() returned */
	__s64 kernel_size;
	__s64 user_size;
	__s64 kernel_id;
	__s64 user_id;
	__u64 kernel[BPF_STACK_DEPTH];
	__u64 user[BPF_STACK_DEPTH];
};

/* Returns the queue to read reports from, or -1 with errno set. */
int bpf_stacks_attach(int event_fd);
bool bpf_stacks_next(int queue, struct bpf_stacks *report);

#endif
