/* SPDX-License-Identifier: GPL-2.0 */
/* Takes a recorded sample apart, has each part judged, and keeps the score. */
#ifndef STACKCHECK_SAMPLE_H
#define STACKCHECK_SAMPLE_H

#include <stdio.h>

#include "events.h"
#include "judge.h"

/*
 * Nothing is left out for free. A sample is exempt if the recording shows why it has no chain or
 * no branch, and those have a cap of their own. All else that is not judged counts as unjudged.
 */
struct score {
	u64 samples, judged_samples, exempt_samples;

	u64 chains[NR_TRUTHS];
	u64 proven_calls, pointer_calls;
	u64 empty_chains, kernel_chains, lone_addresses, final_zeros;
	u64 missing_chains;			/* not even an empty one, and not exempt */

	u64 branches[NR_TRUTHS];
	u64 kernel_branches, half_branches, stale_branches;
	u64 stacks;				/* but for the exempt */
	u64 empty_stacks, declined_stacks;	/* the event can explain the latter */
	u64 unjudged_stacks;			/* with entries, of which none was judged */

	bool chains_asked_for, branches_asked_for;	/* by the header */
};

extern struct score score;

/* sample.c */
void judge_sample(const struct sample *sample);
bool is_kernel_address(const struct process *process, u64 ip);
FILE *start_example(const struct sample *sample, const struct verdict *verdict);
void print_address(FILE *out, const struct process *process, const char *before, u64 ip);

/* sample-chain.c and sample-branches.c. Each scorer returns true if the sample is exempt. */
bool score_chain(struct process *process, const struct sample *sample, const struct event *event);
bool score_branches(struct process *process, const struct sample *sample,
		    const struct event *event);
u64 sample_user_ip(struct process *process, const struct sample *sample);

#endif
