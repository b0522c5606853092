/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is not right, and does not fail a run at once. Whoever grants an excuse
 * first checks the evidence for it. Each is then counted, reported and capped.
 */
#ifndef STRESS_EXCUSE_H
#define STRESS_EXCUSE_H

#include <stdbool.h>

enum excuse {
	TORN,
	STALE,
	NO_CALLER,
	UNSCANNED,
	SHORT,
	UNREAD_STACK,
	NO_STACK,
	TRAMPOLINE,
	OTHER_TASK,
	LOW_KERNEL,
	REFUSED,
	LOST,
	CRASHED,
	NR_EXCUSES
};

struct score;

void excuse(enum excuse kind, unsigned long amount);

bool over_a_cap(const struct score *score);
void excuses_report(const char *member, const struct score *score);

#endif
