/* SPDX-License-Identifier: GPL-2.0 */
/* The state of a function's frame at each of its instructions */
#ifndef WALKCHECK_TRUTH_H
#define WALKCHECK_TRUTH_H

#include "image.h"

enum value_kind {
	VALUE_OTHER,
	VALUE_RETURN,		/* the function's return address */
	VALUE_CODE,		/* the address @n */
	VALUE_STACK,		/* the stack pointer at the entry, plus @n */
	VALUE_NUMBER,		/* @n */
};

struct value {
	enum value_kind kind;
	int n;
};

#define TRUTH_CTR	NR_REGS

struct state {
	bool reached;
	bool saved;		/* the return address is in the LR save word */
	struct value regs[NR_REGS + 1];
};

/* One for each instruction, to be freed */
struct state *truth_of(struct image *image, const struct function *function);

#endif
