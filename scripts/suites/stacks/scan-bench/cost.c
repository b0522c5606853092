// SPDX-License-Identifier: GPL-2.0
/*
 * cost CMD...: print what a call chain adds to a clock sample of CMD, which
 * must do the same work each time.
 *
 * Built with NS_PER_INSN, for a clock that counts instructions, it prints
 * instructions from one round. Otherwise it prints nanoseconds: the median of
 * many rounds, and the range of the middle half of them.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "sampler.h"

#ifdef NS_PER_INSN
#define UNIT		"instructions"
#define NS_PER_UNIT	NS_PER_INSN
#define PERIOD		500000.0
#define MAX_ROUNDS	1
#else
#define UNIT		"ns"
#define NS_PER_UNIT	1
/* Shorter, so that the samples stand out from the noise */
#define PERIOD		200000.0
#define MAX_ROUNDS	201
#endif

#define MIN_ROUNDS	3
#define SECONDS		3
#define RING_SIZE	(65 * 4096)

/* The time that CMD takes. With @extra below 0 it is not sampled. */
static double run(char **cmd, long extra)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = extra < 0 ? 0 : PERIOD,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | (extra < 0 ? 0 : extra),
		.sample_regs_user = (1UL << 34) - 1,
		.sample_stack_user = 8192,
		.exclude_callchain_kernel = 1,
		.disabled = 1,
		.enable_on_exec = 1,
	};
	int gate[2], fd, status;
	void *ring;
	__u64 time;
	pid_t pid;

	if (pipe(gate))
		err(2, "pipe");
	pid = fork();
	if (!pid) {
		personality(ADDR_NO_RANDOMIZE);
		close(gate[1]);
		if (!read(gate[0], &status, 1) && dup2(open("/dev/null", O_WRONLY), 1) == 1)
			execvp(cmd[0], cmd);
		err(2, "%s", cmd[0]);
	}
	/* A read-only ring is overwritten, so nothing has to empty it. */
	fd = event_open(&attr, pid, -1, -1);
	ring = mmap(NULL, RING_SIZE, PROT_READ, MAP_SHARED, fd, 0);
	if (ring == MAP_FAILED)
		err(2, "cannot sample");
	close(gate[0]);
	close(gate[1]);
	if (waitpid(pid, &status, 0) < 0 || status || read(fd, &time, sizeof(time)) < 0)
		errx(2, "%s failed", cmd[0]);
	munmap(ring, RING_SIZE);
	close(fd);
	return time;
}

static double per_sample(char **cmd, long extra, double alone)
{
	double time = run(cmd, extra);

	return (time - alone) / NS_PER_UNIT / (time / PERIOD);
}

static int ascending(const void *a, const void *b)
{
	return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

static void print_cost(const char *what, double *costs, int rounds)
{
	qsort(costs, rounds, sizeof(*costs), ascending);
	printf("%6.0f %s  %s", costs[rounds / 2], UNIT, what);
	if (rounds > 1)
		printf(" (%.0f to %.0f in the middle half of %d rounds)", costs[rounds / 4],
		       costs[rounds - 1 - rounds / 4], rounds);
	printf("\n");
}

/* The number of samples is taken from the time, which is wrong if the kernel drops some. */
static void require_full_rate(void)
{
	long limit = sysctl_get("perf_event_max_sample_rate");

	if (limit < 2e9 / PERIOD)
		errx(2, "kernel.perf_event_max_sample_rate is %ld, and this needs %.0f", limit,
		     2e9 / PERIOD);
}

int main(int argc, char **argv)
{
	const long for_dwarf = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	double plain[MAX_ROUNDS], chain[MAX_ROUNDS], dwarf[MAX_ROUNDS];
	time_t end = time(NULL) + SECONDS;
	char **cmd = argv + 1;
	int n;

	if (argc < 2)
		errx(2, "usage: cost CMD...");
	run(cmd, -1);	/* fills the page cache */
	for (n = 0; n < MAX_ROUNDS && (n < MIN_ROUNDS || time(NULL) < end); n++) {
		double alone = run(cmd, -1);

		plain[n] = per_sample(cmd, 0, alone);
		chain[n] = per_sample(cmd, PERF_SAMPLE_CALLCHAIN, alone) - plain[n];
		dwarf[n] = per_sample(cmd, for_dwarf, alone) - plain[n];
		require_full_rate();
	}
	print_cost("a sample with no chain", plain, n);
	print_cost("more with a chain", chain, n);
	print_cost("more with 8 KB for DWARF", dwarf, n);
	return 0;
}
