/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _POWERPC_PERF_CALLCHAIN_TOP_H
#define _POWERPC_PERF_CALLCHAIN_TOP_H

#include <linux/types.h>

/* Where an interrupted kernel function has its return address */
enum top_return {
	TOP_UNKNOWN,		/* the code shows no frame, so LR is the best guess */
	TOP_NO_FRAME,		/* in LR, and r1 is its caller's */
	TOP_POPPED,		/* in the frame at r1, which is its caller's */
	TOP_UNSAVED,		/* in LR, and r1 is its own */
	TOP_SAVED,		/* in the frame after the one at r1 */
	TOP_SAVING,		/* in LR, for _savegpr0_N; its frameless caller has its own in r0 */
	TOP_LOST,		/* there is no telling, so the chain must end */
};

enum top_return callchain_find_top_return(unsigned long ip, unsigned long *lr, unsigned long r0,
					  unsigned long frame_size);
bool callchain_is_return_address(unsigned long addr);
bool callchain_leaves_stale_word(unsigned long ret);

#endif /* _POWERPC_PERF_CALLCHAIN_TOP_H */
