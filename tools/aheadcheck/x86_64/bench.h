/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AHEADCHECK_BENCH_H
#define AHEADCHECK_BENCH_H

#include <err.h>
#include <time.h>
#include <unistd.h>
#include <sys/syscall.h>

#include "figures.h"
#include "tracee.h"

/* The sampler finds the totals in this file, which lasts through all runs of the program. */
#define TOTALS_FD	99

struct method {
	struct records records;
	u64 cycles;		/* of the TSC */
};

struct totals {
	unsigned long wanted;
	struct method ahead, stepping;
	u64 looking;		/* the interpreter's part of ahead.cycles */
};

static inline double read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static inline double cpu_seconds(void)
{
	return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* An event for this thread's time in user space */
static inline int open_event(struct perf_event_attr *attr)
{
	int fd;

	attr->size = sizeof(*attr);
	attr->exclude_kernel = 1;
	fd = syscall(SYS_perf_event_open, attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		err(EXIT_TROUBLE, "perf_event_open");
	return fd;
}

/* The linker's names for the ends of the sampler */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

/* load.S. As get_user(): if the first instruction faults, the handler goes on at load_failed(). */
bool load_word(u64 *to, u64 addr);
bool load_failed(void);

/* costs.c */
double seconds_for_a_tick(void);
double seconds_for_a_stop(void);

#endif
