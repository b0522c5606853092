// SPDX-License-Identifier: GPL-2.0
/* Compares the kernel's x86-64 look-ahead with the real CPU. See docs/look-ahead.md. */
#include <cpuid.h>
#include <err.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>

#include "aheadcheck.h"

#define USAGE	"usage: aheadcheck compare INSTRUCTIONS PROGRAM [ARG...]\n"	\
		"       aheadcheck random INSTRUCTIONS SEED\n"			\
		"       aheadcheck bench RECORDS PROGRAM [ARG...]"

static bool features[2];

bool cpu_feature_enabled(int feature)
{
	return features[feature];
}

static void find_features(void)
{
	unsigned int ax, bx, cx, dx;

	features[X86_FEATURE_BMI1] = __get_cpuid_count(7, 0, &ax, &bx, &cx, &dx) && (bx & bit_BMI);
	features[X86_FEATURE_ABM] = __get_cpuid(0x80000001, &ax, &bx, &cx, &dx) && (cx & bit_LZCNT);
}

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
	find_features();
	stay_on_this_cpu();
	if (argc >= 4 && !strcmp(argv[1], "compare"))
		check_program(parse_count(argv[2]), argv + 3);
	else if (argc == 4 && !strcmp(argv[1], "random"))
		check_random(parse_count(argv[2]), parse_count(argv[3]));
	else if (argc >= 4 && !strcmp(argv[1], "bench"))
		bench(parse_count(argv[2]), argv + 3);
	else
		errx(EXIT_TROUBLE, "\n" USAGE);
	tracee_kill();
	return 0;
}
