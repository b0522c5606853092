/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _POWERPC_PERF_CALLCHAIN_SCAN_H
#define _POWERPC_PERF_CALLCHAIN_SCAN_H

#include <linux/types.h>

bool returns_through_save_word(unsigned long ip, bool in_r0);

#endif /* _POWERPC_PERF_CALLCHAIN_SCAN_H */
