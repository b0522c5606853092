/* SPDX-License-Identifier: GPL-2.0 */
/* Probes on the test's own code. A failure is a negative errno. */
#ifndef SELFTESTS_BRANCH_STACK_UPROBE_H
#define SELFTESTS_BRANCH_STACK_UPROBE_H

#include <linux/types.h>

/* Count the hits of a uprobe at @where. Bit 0 of @config makes it a return probe. */
int uprobe_open(const void *where, __u64 config);

/* QEMU's powerpc runs code as it was before a probe, until @cpu changes process. */
int uprobes_settle(int cpu);

#endif
