/* SPDX-License-Identifier: GPL-2.0 */
/* What the code says about who can have called whom. */
#ifndef STACKCHECK_FLOW_H
#define STACKCHECK_FLOW_H

#include "process.h"

/* From best to worst */
enum link {
	LINK_PROVEN,		/* a direct call leads there */
	LINK_POINTER,		/* a call or tail call through a pointer may lead anywhere */
	LINK_UNKNOWN,		/* a function's extent or a library is not known */
	LINK_ELSEWHERE,		/* a direct call that cannot lead there */
	LINK_NO_CALL,
};

bool flow_call_before(struct image *image, u64 addr, struct insn *call);
bool flow_is_sigreturn(const struct place *place);
bool flow_follows_call(const struct place *place);
bool flow_follows_unknown(const struct place *place);
enum link flow_link(const struct process *process, const struct place *ret, struct image *image,
		    u64 callee);

#endif
