// SPDX-License-Identifier: GPL-2.0
/*
 * Choose the call graph method that -g stands for
 */
#include "callchain-mode.h"

#include <api/fs/fs.h>

#include "dwarf-regs.h"

/* The value of kernel.unwind_user_scan with which no back chain is needed */
#define UNWIND_USER_SCAN_ALL	2

const char *callchain__default_mode(void)
{
	int scan;

	if (EM_HOST != EM_S390)
		return "fp";

	/*
	 * Distributions build without a back chain, so the kernel's own user
	 * stacks will do only if it can unwind without one.
	 */
	if (!sysctl__read_int("kernel/unwind_user_scan", &scan) && scan == UNWIND_USER_SCAN_ALL)
		return "fp";
	return "dwarf";
}
