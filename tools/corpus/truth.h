/* SPDX-License-Identifier: GPL-2.0 */
/* The true stack of a tick, as far as the witness's copy of the stack shows it. */
#ifndef CORPUS_TRUTH_H
#define CORPUS_TRUTH_H

#include "site.h"

#define MAX_DEPTH 512

struct truth {
	struct site sites[MAX_DEPTH];
	size_t count;		/* at least 1, the sampled address */
	bool complete;
};

void truth_of(const struct tick *tick, struct truth *truth);

#endif
