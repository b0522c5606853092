/* SPDX-License-Identifier: GPL-2.0 */
/* Where the running kernel is, by /proc/kallsyms */
#ifndef STRESS_KERNEL_H
#define STRESS_KERNEL_H

#include <linux/types.h>
#include <stdbool.h>

extern unsigned long kernel_text;

void kernel_find(void);
bool in_kernel(__u64 address);

/* The functions that move a task's registers into a signal handler or out of one */
bool in_signal_path(__u64 address);
__u64 some_signal_path(void);

#endif
