/* SPDX-License-Identifier: GPL-2.0 */
/* What the judges of call chains and of call-stack mode share */
#ifndef STRESS_ROUTE_H
#define STRESS_ROUTE_H

#include "job.h"
#include "judge.h"

struct match {
	unsigned long entries;
	bool whole;
};

typedef bool entry_is_t(const struct sample *sample, __u64 at, const struct chain *route,
			unsigned int level);

/* Compare the entries from @first to before @end with each route. */
bool follows_a_route(const struct evidence *evidence, __u64 first, __u64 end, entry_is_t *is,
		     struct match *match);

#endif
