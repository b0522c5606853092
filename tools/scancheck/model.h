/* SPDX-License-Identifier: GPL-2.0 */
/* A made-up task for the scanner to walk: a file's code, and a stack as its table describes it. */
#ifndef SCANCHECK_MODEL_H
#define SCANCHECK_MODEL_H

#include "score.h"
#include "truth.h"

/* The executable segment of the file being checked */
extern struct text {
	const char *name;
	const uint8_t *bytes;
	uint64_t start, size;
} text;

/* What %r14 holds in a function that has saved it */
#define R14_JUNK	1
#define R14_UNTOUCHED	2

struct trial {
	uint64_t pc;
	bool after_call;
	bool outermost;			/* there is no frame above */
	const struct places *places;	/* of the caller's registers, by number */
	struct twins twins;
	uint64_t r14;			/* one of the above, or an address in the code */

	/* The results */
	enum verdict verdict;
	bool looked_at_r14;
	const char *fault;
	unsigned long work;
};

void model_try(struct trial *trial);

#endif
