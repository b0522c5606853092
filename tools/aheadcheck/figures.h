/* SPDX-License-Identifier: GPL-2.0 */
/* What the benchmarks count, and how they report it */
#ifndef AHEADCHECK_FIGURES_H
#define AHEADCHECK_FIGURES_H

#include <stdio.h>

#define DEPTH		16
/* Give up on a record after this many traps. */
#define MAX_TRAPS	4096

#define TARGET_STOPS	0.15
#define TARGET_COST	0.05
#define TARGET_PERCENT	2

struct records {
	unsigned long count, branches, traps, in_one_trap, dropped;
};

static inline void count_record(struct records *records, unsigned int branches, unsigned int traps)
{
	records->count++;
	records->branches += branches;
	records->traps += traps;
	records->in_one_trap += traps == 1;
}

/* A benchmark reports a target that it misses, and does not fail for it. */
static inline void report(const char *what, double figure, double target)
{
	printf("%s: %.3f, %s %.2f\n", what, figure,
	       figure <= target ? "within the target of" : "WHICH MISSES THE TARGET OF", target);
}

static inline void report_stops(const struct records *records)
{
	double count = records->count;

	printf("%lu records of %.2f branches; %.1f%% took one stop; %lu legs were dropped\n",
	       records->count, records->branches / count, 100 * records->in_one_trap / count,
	       records->dropped);
	report("stops for a branch", 1.0 * records->traps / records->branches, TARGET_STOPS);
}

#endif
