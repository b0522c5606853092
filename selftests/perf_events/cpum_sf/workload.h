/* SPDX-License-Identifier: GPL-2.0 */
/* Work whose sampled addresses tell which task did it */
#ifndef CPUM_SF_WORKLOAD_H
#define CPUM_SF_WORKLOAD_H

#include <sys/types.h>
#include <linux/types.h>

#define NR_WORKERS 2

/* In assembly, so that the addresses are known */
void worker_loops(unsigned long count);

/* A short while in the worker's own loop, and about as long in the kernel */
void work(int worker);

/* The worker whose loop holds the address, or -1 */
int worker_at(__u64 address);

/* Starts a process that works and yields in turn, until its parent ends. */
pid_t start_worker(int worker);

/* Confines this process and its children to one CPU. Returns it, or -1. */
int pin_to_first_cpu(void);

#endif
