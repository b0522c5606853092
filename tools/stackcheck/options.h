/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommands, and the options that they share. */
#ifndef STACKCHECK_OPTIONS_H
#define STACKCHECK_OPTIONS_H

#include <getopt.h>

#include "util.h"

enum {
	OPT_JSON = 256, OPT_KTAP, OPT_TOP, OPT_EXAMPLES, OPT_MAX_WRONG, OPT_MAX_UNJUDGED,
	OPT_MIN_SAMPLES, OPT_OWN,
};

struct limits {
	double max_wrong, max_unjudged;
	u64 min_samples;
};

void __noreturn show_help(void);
void __noreturn bad_usage(void);
u64 option_number(const char *name, u64 min, u64 max);
double option_percent(const char *name);
int option_next(int argc, char **argv, const char *letters, const struct option *own,
		struct limits *limits);

enum status command_check(int argc, char **argv);
enum status command_run(int argc, char **argv);
enum status command_entry(int argc, char **argv);

#endif
