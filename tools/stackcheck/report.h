/* SPDX-License-Identifier: GPL-2.0 */
/* Collects counts, findings and criteria, and prints them for people, as JSON or as KTAP. */
#ifndef STACKCHECK_REPORT_H
#define STACKCHECK_REPORT_H

#include <stdio.h>

#include "process.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_KTAP };

struct report_options {
	enum format format;
	u64 top;		/* findings listed of each class */
	u64 examples;		/* how many of those come with a sample */
};

extern struct report_options report_options;

static inline double percent(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

void report_count(const char *group, const char *name, u64 value);
void report_share(const char *group, const char *name, u64 value, u64 whole);
FILE *report_finding(const char *class, const struct place *place, const char *why);
void report_withdraw(const char *class);
void __printf(3, 4) report_criterion(bool met, enum status otherwise, const char *fmt, ...);
enum status report_print(void);

#endif
