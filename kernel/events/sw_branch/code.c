// SPDX-License-Identifier: GPL-2.0
/*
 * When each process last mapped code
 *
 * Tools look a sample's addresses up in the mappings of the sample's time. So no
 * sample may get branches from the other side of a new executable mapping. The
 * record is exact, or one process could spoil the runs of another.
 */

#include <linux/mutex.h>
#include <linux/pid_namespace.h>
#include <linux/xarray.h>

#include "internal.h"

#define LEAST_LIMIT	1024UL

/* Counts the executable mappings of all processes */
unsigned long sw_branch_code_version;

/* By tgid, the version that a process's last one made */
static DEFINE_XARRAY(last_mapping);
/* The last version that could not be stored, and so counts for every process */
static unsigned long last_lost;
/* The number of entries, and that at which the dead are next looked for */
static unsigned long processes, limit = LEAST_LIMIT;
static DEFINE_MUTEX(code_lock);

bool __sw_branch_code_changed(unsigned long since)
{
	return xa_to_value(xa_load(&last_mapping, current->tgid)) > since ||
	       READ_ONCE(last_lost) > since;
}

static void forget_the_dead(void)
{
	unsigned long tgid;
	void *entry;

	xa_for_each(&last_mapping, tgid, entry) {
		guard(rcu)();
		if (!find_pid_ns(tgid, &init_pid_ns)) {
			xa_erase(&last_mapping, tgid);
			processes--;
		}
	}
	limit = max(2 * processes, LEAST_LIMIT);
}

void __perf_sw_branch_new_code(void)
{
	unsigned long version;
	void *old;

	perf_sw_branch_end();

	guard(mutex)(&code_lock);
	version = sw_branch_code_version + 1;
	/* An executable stack grows under its anon_vma's lock, which reclaim would wait for. */
	old = xa_store(&last_mapping, current->tgid, xa_mk_value(version),
		       GFP_NOWAIT | __GFP_NOWARN);
	if (xa_is_err(old))
		WRITE_ONCE(last_lost, version);
	else if (!old && ++processes > limit)
		forget_the_dead();
	/* Pairs with sw_branch_code_now(). */
	smp_store_release(&sw_branch_code_version, version);
}
