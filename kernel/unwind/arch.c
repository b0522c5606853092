// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>
#include <linux/ptrace.h>
#include <linux/unwind_user.h>

int unwind_user(struct unwind_stacktrace *trace, unsigned int max_entries)
{
	trace->nr = 0;
	return 0;
}
