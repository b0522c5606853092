// SPDX-License-Identifier: GPL-2.0
/* Runs a program with sampler.c inside it, and compares looking ahead with stepping. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <x86intrin.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "bench.h"

/* A program that ends this often without a record is too short. */
#define MAX_RESTARTS	100

static struct totals *share_totals(void)
{
	struct totals *totals;

	if (dup2(memfd_create("totals", MFD_CLOEXEC), TOTALS_FD) < 0 ||
	    ftruncate(TOTALS_FD, sizeof(*totals)))
		err(EXIT_TROUBLE, "cannot create the totals");
	totals = mmap(NULL, sizeof(*totals), PROT_READ | PROT_WRITE, MAP_SHARED, TOTALS_FD, 0);
	if (totals == MAP_FAILED)
		err(EXIT_TROUBLE, "mmap");
	return totals;
}

static void run(char **argv)
{
	posix_spawn_file_actions_t actions;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	errno = posix_spawnp(&pid, *argv, &actions, NULL, argv, environ);
	if (errno || waitpid(pid, &status, 0) < 0)
		err(EXIT_TROUBLE, "%s", *argv);
	if (status)
		errx(EXIT_TROUBLE, "%s failed, with wait status %#x", *argv, status);
	posix_spawn_file_actions_destroy(&actions);
}

static double tsc_hertz(void)
{
	double start = read_clock(CLOCK_MONOTONIC);
	u64 first = __rdtsc();

	usleep(100000);
	return (__rdtsc() - first) / (read_clock(CLOCK_MONOTONIC) - start);
}

static double microseconds_for_a_branch(const struct method *method, double hertz)
{
	return 1e6 * method->cycles / hertz / method->records.branches;
}

static void compare(const struct totals *totals, double hertz)
{
	double cost = microseconds_for_a_branch(&totals->ahead, hertz);
	double stepping_cost = microseconds_for_a_branch(&totals->stepping, hertz);

	printf("steps for a branch: %.1f\n",
	       1.0 * totals->stepping.records.traps / totals->stepping.records.branches);
	printf("microseconds for a branch: %.2f, and %.0f by stepping\n", cost, stepping_cost);
	report("share of stepping's cost", cost / stepping_cost, TARGET_COST);
}

/* What a kernel would take, which sends no signals */
static void estimate_overhead(const struct totals *totals, double hertz)
{
	const struct records *records = &totals->ahead.records;
	double tick = seconds_for_a_tick();
	double looking = totals->looking / hertz / records->count;
	double stops = seconds_for_a_stop() * records->traps / records->count;

	printf("microseconds for a sample: %.1f for its tick, %.1f to look ahead, %.1f to stop\n",
	       1e6 * tick, 1e6 * looking, 1e6 * stops);
	report("estimated percent of the time at 1 kHz", 100 * 1000 * (tick + looking + stops),
	       TARGET_PERCENT);
}

int main(int argc, char **argv)
{
	struct totals *totals = share_totals();
	double hertz = tsc_hertz();

	if (argc < 4 || atol(argv[2]) <= 0)
		errx(EXIT_TROUBLE, "usage: aheadbench SAMPLER RECORDS PROGRAM [ARG...]");
	totals->wanted = atol(argv[2]);
	setenv("LD_PRELOAD", argv[1], 1);

	for (int runs = 0; totals->stepping.records.count < totals->wanted; runs++) {
		if (runs == MAX_RESTARTS && !totals->stepping.records.count)
			errx(EXIT_TROUBLE, "%s ends before it can be sampled", argv[3]);
		run(argv + 3);
	}
	report_stops(&totals->ahead.records);
	compare(totals, hertz);
	estimate_overhead(totals, hertz);
	return 0;
}
