/* SPDX-License-Identifier: GPL-2.0 */
/* Takes a recorded sample apart, has each part judged, and keeps the score. */
#ifndef STACKCHECK_SAMPLE_H
#define STACKCHECK_SAMPLE_H

#include "judge.h"

struct score {
	u64 samples, judged_samples;
	u64 chains[NR_TRUTHS], branches[NR_TRUTHS];
	u64 proven_calls, pointer_calls;
	u64 empty_chains, kernel_chains, lone_addresses, final_zeros;
	u64 kernel_branches, half_branches, stale_branches;
};

extern struct score score;

void judge_sample(const struct sample *sample);

#endif
