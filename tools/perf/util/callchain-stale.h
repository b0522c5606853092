/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CALLCHAIN_STALE_H
#define __PERF_CALLCHAIN_STALE_H

#include <stdbool.h>

struct ip_callchain;
struct thread;

/* Is chain->ips[idx] there only to keep its place? Needs HAVE_SKIP_CALLCHAIN_IDX. */
bool arch_callchain_entry_is_stale(struct thread *thread, struct ip_callchain *chain, int idx);

#endif /* __PERF_CALLCHAIN_STALE_H */
