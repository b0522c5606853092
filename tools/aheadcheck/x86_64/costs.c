// SPDX-License-Identifier: GPL-2.0
/*
 * What this machine's kernel takes for a clock's tick and for a stop, when no tracer
 * is woken. Both are measured with ordinary perf events on this process.
 */
#include <err.h>
#include <time.h>
#include <unistd.h>
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "aheadcheck.h"

#define STOPS		20000
#define ROUNDS		200000000
#define PERIOD_NS	50000

static double read_clock(clockid_t clock)
{
	struct timespec now;

	if (clock_gettime(clock, &now))
		err(EXIT_TROUBLE, "clock_gettime");
	return now.tv_sec + now.tv_nsec / 1e9;
}

double cpu_seconds(pid_t pid)
{
	clockid_t clock = CLOCK_THREAD_CPUTIME_ID;

	if (pid && clock_getcpuclockid(pid, &clock))
		errx(EXIT_TROUBLE, "cannot read a process's CPU time");
	return read_clock(clock);
}

/* This one needs no system call, so it can time short stretches. */
double wall_seconds(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

static int open_event(struct perf_event_attr attr)
{
	int fd;

	attr.size = sizeof(attr);
	attr.exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	if (fd < 0)
		err(EXIT_TROUBLE, "perf_event_open");
	return fd;
}

/* Each round waits for the last, so that all take equally long. */
static __attribute__((noipa)) u64 multiply(unsigned long rounds)
{
	u64 product = 3;

	while (rounds--)
		product *= product;
	return product;
}

static double seconds_to_multiply(void)
{
	double start = cpu_seconds(0);

	multiply(ROUNDS);
	return cpu_seconds(0) - start;
}

double seconds_for_a_tick(void)
{
	double plain = seconds_to_multiply(), sampled;
	int fd = open_event((struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = PERIOD_NS,
	});

	sampled = seconds_to_multiply();
	close(fd);
	return (sampled - plain) / sampled * PERIOD_NS / 1e9;
}

/* The breakpoint is set, hit and cleared. A back end needs no system calls for that. */
double seconds_for_a_stop(void)
{
	int fd = open_event((struct perf_event_attr){
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = HW_BREAKPOINT_X,
		.bp_addr = (unsigned long)multiply,
		.bp_len = sizeof(long),
		.disabled = 1,
	});
	double start = cpu_seconds(0), seconds;
	u64 hits;

	for (int i = 0; i < STOPS; i++) {
		ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
		multiply(0);
		ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	}
	seconds = cpu_seconds(0) - start;
	if (read(fd, &hits, sizeof(hits)) != sizeof(hits) || hits != STOPS)
		errx(EXIT_TROUBLE, "a hardware breakpoint did not strike every time");
	close(fd);
	return seconds / STOPS;
}
