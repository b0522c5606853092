// SPDX-License-Identifier: GPL-2.0
/*
 * cold COPIES CMD...: print what a call chain costs when the kernel has met none of its code. The
 * directories 0, 1 and so on each hold a new copy of CMD and its libraries. Each copy is sampled
 * once, at another point of its run.
 *
 * A second clock fires just after the first, so the times of their samples enclose the walk.
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sampler.h"

#ifdef NS_PER_INSN
#define UNIT		"instructions"
#define NS_PER_UNIT	NS_PER_INSN
#else
#define UNIT		"ns"
#define NS_PER_UNIT	1
#endif

struct timed_sample {
	struct perf_event_header header;
	__u64 time, nr, ips[];
};

/* It stops before its exec. */
static pid_t start(char **cmd, int copy)
{
	char directory[16];
	pid_t pid = fork();

	if (pid) {
		if (waitpid(pid, NULL, WUNTRACED) < 0)
			err(2, "cannot run %s", cmd[0]);
		return pid;
	}
	snprintf(directory, sizeof(directory), "%d", copy);
	raise(SIGSTOP);
	if (!chdir(directory) && !setenv("LD_LIBRARY_PATH", ".", 1) &&
	    dup2(open("/dev/null", O_WRONLY), 1) == 1)
		execv(cmd[0], cmd);
	err(2, "%s/%s", directory, cmd[0]);
}

static double run_time(char **cmd)
{
	pid_t pid = start(cmd, 0);
	struct rusage usage;
	int status;

	kill(pid, SIGCONT);
	if (wait4(pid, &status, 0, &usage) < 0 || status)
		errx(2, "%s failed", cmd[0]);
	return usage.ru_utime.tv_sec * 1e9 + usage.ru_utime.tv_usec * 1e3;
}

/* Returns where the event's first sample will be. */
static const struct timed_sample *open_clock(pid_t pid, __u64 period, __u64 extra, int *fd)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_TIME | extra,
		.exclude_callchain_kernel = 1,
		.wakeup_events = 1,
		.disabled = 1,
		.enable_on_exec = 1,
	};
	char *ring;

	*fd = event_open(&attr, pid, -1, -1);
	ring = mmap(NULL, 2 * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
	if (ring == MAP_FAILED)
		err(2, "cannot sample");
	return (void *)(ring + getpagesize());
}

/* The time from a sample, @at into the run, to the next. Adds the chain's length to *@entries. */
static double sample_once(char **cmd, int copy, double at, __u64 extra, double *entries)
{
	struct pollfd last = { .events = POLLIN };
	const struct timed_sample *first, *second;
	pid_t pid = start(cmd, copy);
	int fd;

	first = open_clock(pid, at, extra, &fd);
	second = open_clock(pid, at, 0, &last.fd);
	kill(pid, SIGCONT);
	poll(&last, 1, -1);
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	if (first->header.type != PERF_RECORD_SAMPLE || second->header.type != PERF_RECORD_SAMPLE ||
	    second->time < first->time)
		errx(2, "the two clocks did not fire in turn");
	if (extra)
		*entries += first->nr - 1;
	return second->time - first->time;
}

int main(int argc, char **argv)
{
	double total, bare, cold = 0, worst = 0, entries = 0;
	int copies = argc > 2 ? atoi(argv[1]) : 0;
	char **cmd = argv + 2;

	if (copies < 1)
		errx(2, "usage: cold COPIES CMD...");
	total = run_time(cmd);
	bare = sample_once(cmd, 0, total / 10, 0, NULL);
	for (int i = 0; i < copies; i++) {
		double at = total * (i + 1) / (copies + 1);
		double cost = sample_once(cmd, i, at, PERF_SAMPLE_CALLCHAIN, &entries) - bare;

		cold += cost;
		worst = cost > worst ? cost : worst;
	}
	printf("%6.0f %s  more with a chain of %.1f entries, on average; %.0f at most\n",
	       cold / copies / NS_PER_UNIT, UNIT, entries / copies, worst / NS_PER_UNIT);
	return 0;
}
