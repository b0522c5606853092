/* SPDX-License-Identifier: GPL-2.0 */
/* Compares a kernel's call chain with the oracle's stack. */
#ifndef STACKCHECK_COMPARE_H
#define STACKCHECK_COMPARE_H

#include "unwind.h"

enum match { MATCH_EXACT, MATCH_SHORT, MATCH_WRONG, NR_MATCHES };

struct chain {
	const u64 *ips;		/* user addresses, without PERF_CONTEXT_USER */
	size_t count;
	bool at_limit;		/* the kernel was allowed no more */
	bool no_slots;		/* it has repeated the marker, to say that no entry is stale */
};

enum match compare(const struct snapshot *snapshot, struct stack *stack, const struct chain *chain);

#endif
