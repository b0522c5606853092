// SPDX-License-Identifier: GPL-2.0
/*
 * What this machine's kernel takes for a clock's tick and for a stop, when no signal
 * is sent. Both are measured with ordinary perf events on this process.
 */
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>

#include "bench.h"

#define STOPS		20000
#define ROUNDS		200000000
#define PERIOD_NS	50000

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
	double start = cpu_seconds();

	multiply(ROUNDS);
	return cpu_seconds() - start;
}

double seconds_for_a_tick(void)
{
	double plain = seconds_to_multiply(), sampled;
	int fd = open_event(&(struct perf_event_attr){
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
	int fd = open_event(&(struct perf_event_attr){
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = HW_BREAKPOINT_X,
		.bp_addr = (unsigned long)multiply,
		.bp_len = sizeof(long),
		.disabled = 1,
	});
	double start = cpu_seconds(), seconds;
	u64 hits;

	for (int i = 0; i < STOPS; i++) {
		ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
		multiply(0);
		ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	}
	seconds = cpu_seconds() - start;
	if (read(fd, &hits, sizeof(hits)) != sizeof(hits) || hits != STOPS)
		errx(EXIT_TROUBLE, "a hardware breakpoint did not strike every time");
	close(fd);
	return seconds / STOPS;
}
