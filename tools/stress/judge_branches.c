// SPDX-License-Identifier: GPL-2.0
/* What must hold for any branch stack */
#include "branch_stack/branches.h"
#include "judge.h"
#include "machine.h"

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

/* Entry @at does not lead to @reached. Only the newest branch can have been missed. */
static void judge_gap(const struct evidence *evidence, __u64 at, __u64 reached)
{
	__u64 start = evidence->sample.branches[at].to;

	if (at || !misses_branch_to_absent_page())
		convict(evidence, "a gap between branches");
	if (!in_our_code(start)) {
		/* The code is in another process, or gone, so only the addresses can tell. */
		if (same_page(start, reached))
			convict(evidence, "a gap between branches, within one page");
		excuse(FOREIGN_GAP, 1);
	} else if (may_leave_page_for(start, reached)) {
		excuse(MISSED_BRANCH, 1);
	} else {
		convict(evidence, "a gap between branches, which the code does not explain");
	}
}

static void judge_burst(const struct evidence *evidence)
{
	__u64 filter = evidence->attr.branch_sample_type;
	const struct sample *sample = &evidence->sample;
	__u64 reached = sample->ip;
	struct tally tally = {};

	if (sample->nr_branches && !in_user_mode(sample))
		convict(evidence, "branches in a sample of the kernel");
	judge_known_sample(*sample, filter, types_of(filter), &tally);
	if (tally.wrong)
		convict(evidence, "not the known branches");
	count(BRANCHES, tally.entries);
	count(BURSTS, !!sample->nr_branches);

	for (__u64 i = 0; i < sample->nr_branches; i++) {
		const struct perf_branch_entry *branch = &sample->branches[i];

		if (tally.samples && !(in_our_code(branch->from) && in_our_code(branch->to)))
			convict(evidence, "a branch outside the program");
		if (filter & BR(TYPE_SAVE) && !(types_of(filter) & 1U << branch->type))
			convict(evidence, "a branch of a type that was not asked for");
		if (filter & BR(ANY) && reached - branch->to > LONGEST_RUN)
			judge_gap(evidence, i, reached);
		reached = branch->from;
	}
}

void judge_branches(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;

	if (sample->nr_branches > evidence->attr.sample_max_stack)
		convict(evidence, "more branches than were asked for");
	for (__u64 i = 0; i < sample->nr_branches; i++) {
		if (in_kernel(sample->branches[i].from) || judge_is_leak(sample->branches[i].to))
			convict(evidence, "a kernel address among the branches");
	}
	if (evidence->attr.branch_sample_type & BR(CALL_STACK))
		judge_route_calls(evidence);
	else
		judge_burst(evidence);
	count(ENTRIES, sample->nr_branches);
}
