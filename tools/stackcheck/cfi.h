/* SPDX-License-Identifier: GPL-2.0 */
/* The unwind rules for an address, from libdw. */
#ifndef STACKCHECK_CFI_H
#define STACKCHECK_CFI_H

#include "image.h"

enum rule_kind {
	RULE_UNKNOWN,		/* an expression, or a register that samples lack */
	RULE_UNDEFINED,
	RULE_SAME,
	RULE_REGISTER,		/* in register @value */
	RULE_SAVED,		/* in memory at the CFA plus @value */
	RULE_VALUE,		/* is the CFA plus @value */
};

struct rule {
	enum rule_kind kind;
	int value;
};

struct frame_rules {
	unsigned int cfa_reg;
	s64 cfa_offset;
	struct rule regs[NR_REGS];
};

/* What follows an interrupted ip in a kernel's call chain */
enum layout {
	LAYOUT_CALLER,		/* the return address */
	LAYOUT_STALE_CALLER,	/* a stale link register, then the return address */
	LAYOUT_CALLER_STALE,	/* the return address, then a stale save word */
};

const struct frame_rules *cfi_rules(struct image *image, u64 addr);
bool cfi_has_frame(const struct arch *arch, const struct frame_rules *rules);
enum layout cfi_layout(const struct arch *arch, const struct frame_rules *rules);

#endif
