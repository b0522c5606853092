// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "branch_stack/branches.h"
#include "damage.h"
#include "judge.h"

enum damage damage;

const char *const damage_names[NR_DAMAGES] = {
	"none", "branch", "call", "frame", "leak", "depth", "result", "idle", "unread",
};

#define DROP(array, nr, at)								\
do {											\
	if ((nr) > (at) + 2)								\
		memmove((void *)&(array)[at], &(array)[(at) + 1],			\
			(--(nr) - (at)) * sizeof(*(array)));				\
} while (0)

void damage_sample(struct sample *sample, struct perf_event_attr *attr)
{
	bool calls = attr->branch_sample_type & BR(CALL_STACK);

	if (damage == (calls ? DAMAGE_CALL : DAMAGE_BRANCH))
		DROP(sample->branches, sample->nr_branches, 1);
	if (damage == DAMAGE_FRAME)
		DROP(sample->ips, sample->nr_ips, 3);
	if (damage == DAMAGE_LEAK && sample->nr_branches)
		((struct perf_branch_entry *)sample->branches)->from = kernel_text;
	if (damage == DAMAGE_DEPTH && sample->nr_ips > 4 && !sample->nr_branches)
		attr->sample_max_stack = 1;
}
