// SPDX-License-Identifier: GPL-2.0
/*
 * When each process last mapped code
 *
 * Tools look a sample's addresses up in the mappings of the sample's time. So no
 * sample may get branches from the other side of a new executable mapping. The
 * record is exact, or one process could spoil the runs of another.
 */

#include <linux/spinlock.h>
#include <linux/xarray.h>

#include "internal.h"

/* With more, all are forgotten, which costs every thread its spare runs once. */
#define MAX_PROCESSES	1024

/* Counts the executable mappings of all processes */
unsigned long sw_branch_code_version;

/* By tgid, the version that a process's last one made */
static DEFINE_XARRAY(last_mapping);
static unsigned long last_forgotten;
static unsigned int processes;
static DEFINE_SPINLOCK(code_lock);

bool __sw_branch_code_changed(unsigned long since)
{
	void *entry = xa_load(&last_mapping, current->tgid);

	smp_rmb(); /* pairs with the barrier before xa_destroy() */
	return (entry ? xa_to_value(entry) : READ_ONCE(last_forgotten)) > since;
}

void __perf_sw_branch_new_code(void)
{
	unsigned long version;
	void *old;

	perf_sw_branch_end();

	guard(spinlock)(&code_lock);
	version = sw_branch_code_version + 1;
	old = xa_store(&last_mapping, current->tgid, xa_mk_value(version),
		       GFP_NOWAIT | __GFP_NOWARN);
	if (xa_is_err(old) || (!old && ++processes > MAX_PROCESSES)) {
		WRITE_ONCE(last_forgotten, version);
		smp_wmb(); /* whoever misses an entry sees that it was forgotten */
		xa_destroy(&last_mapping);
		processes = 0;
	}
	/* Pairs with sw_branch_code_now(). */
	smp_store_release(&sw_branch_code_version, version);
}
