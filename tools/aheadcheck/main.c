// SPDX-License-Identifier: GPL-2.0
/* Compares the kernel's look-ahead with the CPU that it runs on. See docs/look-ahead.md. */
#include <err.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>

#include "aheadcheck.h"

#define USAGE	"usage: aheadcheck compare INSTRUCTIONS PROGRAM [ARG...]\n"	\
		"       aheadcheck random INSTRUCTIONS SEED\n"			\
		"       aheadcheck stops RECORDS PROGRAM [ARG...]"

/* A step is several times cheaper if the tracee shares our CPU. */
static void stay_on_this_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(EXIT_TROUBLE, "sched_setaffinity");
}

static unsigned long parse_count(const char *text)
{
	char *end;
	long value;

	errno = 0;
	value = strtol(text, &end, 10);
	if (errno || *end || value <= 0)
		errx(EXIT_TROUBLE, "'%s' is not a positive number", text);
	return value;
}

int main(int argc, char **argv)
{
	cpu_describe(&leg);
	stay_on_this_cpu();
	if (argc >= 4 && !strcmp(argv[1], "compare"))
		check_program(parse_count(argv[2]), argv + 3);
	else if (argc == 4 && !strcmp(argv[1], "random"))
		check_random(parse_count(argv[2]), parse_count(argv[3]));
	else if (argc >= 4 && !strcmp(argv[1], "stops"))
		count_stops(parse_count(argv[2]), argv + 3);
	else
		errx(EXIT_TROUBLE, "\n" USAGE);
	tracee_kill();
	return 0;
}
