/* SPDX-License-Identifier: GPL-2.0 */
/* The user stack that a BPF program sees at this task's page fault on one address */
#ifndef BPF_STACK_H
#define BPF_STACK_H

#include <linux/types.h>

#define BPF_STACK_DEPTH 32

/* Returns the map that gets the stack, or -1. It is watched until the process exits. */
int bpf_stack_watch(const void *address);

/* Returns -1 if there has been no such fault. Unused entries are 0. */
int bpf_stack_read(int map, __u64 ips[BPF_STACK_DEPTH]);

#endif
