/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _S390_USCAN_WALK_H
#define _S390_USCAN_WALK_H

#include <linux/stacktrace.h>

struct perf_callchain_entry_ctx;
struct uscan_mappings;

/* In the scanner's units. See Documentation/arch/s390/unwind-user-scan.rst. */
#define USCAN_WALK_BUDGET	16384
/* A walk that may sleep also has time to read a whole stack that it has never seen. */
#define USCAN_FAULTING_BUDGET	(16 * USCAN_WALK_BUDGET)

enum {
	UNWIND_SCAN_NEVER,
	UNWIND_SCAN_INTERRUPTED,
	UNWIND_SCAN_ALWAYS,
};

extern int sysctl_unwind_user_scan;

static inline bool uscan_enabled(void)
{
	return IS_ENABLED(CONFIG_S390_UNWIND_USER_SCAN) &&
	       READ_ONCE(sysctl_unwind_user_scan) != UNWIND_SCAN_NEVER;
}

int uscan_walk(stack_trace_consume_fn consume, void *cookie, const struct pt_regs *regs,
	       struct uscan_mappings *mappings, int budget, bool may_fault);
bool uscan_perf_callchain(struct perf_callchain_entry_ctx *ctx, const struct pt_regs *regs);
void uscan_walk_shared(stack_trace_consume_fn consume, void *cookie, const struct pt_regs *regs);

#endif /* _S390_USCAN_WALK_H */
