/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _S390_UNWIND_USER_EXACT_H
#define _S390_UNWIND_USER_EXACT_H

#include <linux/stacktrace.h>

enum {
	UNWIND_SCAN_NEVER,
	UNWIND_SCAN_INTERRUPTED,
	UNWIND_SCAN_ALWAYS,
};

extern int sysctl_unwind_user_scan;

static inline bool unwind_user_exact_enabled(void)
{
	return IS_ENABLED(CONFIG_S390_UNWIND_USER_SCAN) &&
	       READ_ONCE(sysctl_unwind_user_scan) != UNWIND_SCAN_NEVER;
}

void unwind_user_exact(stack_trace_consume_fn consume, void *cookie, const struct pt_regs *regs);

#endif /* _S390_UNWIND_USER_EXACT_H */
