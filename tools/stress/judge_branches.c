// SPDX-License-Identifier: GPL-2.0
/* What must hold for any branch stack */
#include "branch_stack/branches.h"
#include "judge.h"

/* No program here runs further than this without taking a branch. */
#define LONGEST_RUN	65536

static unsigned int types_of(__u64 filter)
{
	return (filter & BR(ANY) ? ALL_TYPES : 0) |
	       (filter & BR(ANY_CALL) ? TYPE(CALL) | TYPE(IND_CALL) | TYPE(COND_CALL) : 0) |
	       (filter & BR(ANY_RETURN) ? TYPE(RET) | TYPE(COND_RET) : 0) |
	       (filter & BR(CALL) ? TYPE(CALL) : 0) | (filter & BR(IND_CALL) ? TYPE(IND_CALL) : 0) |
	       (filter & BR(IND_JUMP) ? TYPE(IND) : 0) | (filter & BR(COND) ? TYPE(COND) : 0);
}

static void judge_run(const struct evidence *evidence)
{
	__u64 filter = evidence->attr.branch_sample_type;
	bool history = evidence->attr.config1 & HISTORY;
	const struct sample *sample = &evidence->sample;
	__u64 reached = sample->ip;
	struct tally tally = {};

	if (history && sample->nr_branches && !in_user_mode(sample))
		convict(evidence, "a history in a sample of the kernel");

	for (__u64 i = 0; i < sample->nr_branches; i++) {
		const struct perf_branch_entry *branch = &sample->branches[i];

		if (in_kernel(branch->from) || judge_is_leak(branch->to))
			convict(evidence, "a kernel address among the branches");
		if (filter & BR(TYPE_SAVE) && !(types_of(filter) & 1U << branch->type))
			convict(evidence, "a branch of a type that was not asked for");
		/* Only a history has to lead to its sample. */
		if (filter & BR(ANY) && (i || history) && reached - branch->to > LONGEST_RUN)
			convict(evidence, "a gap between branches");
		reached = branch->from;
	}

	judge_known_sample(*sample, filter, types_of(filter), &tally);
	if (tally.wrong)
		convict(evidence, "not the known branches");
	count(BRANCHES, tally.entries);
	count(BURSTS, !!sample->nr_branches);
}

void judge_branches(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;

	if (sample->nr_branches > evidence->attr.sample_max_stack)
		convict(evidence, "more branches than were asked for");
	if (HAS_EXACT_CHAINS && evidence->attr.branch_sample_type & BR(CALL_STACK))
		judge_call_stack(evidence);
	else
		judge_run(evidence);
	count(ENTRIES, sample->nr_branches);
}
