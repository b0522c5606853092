/* SPDX-License-Identifier: GPL-2.0 */
/* The oracle. It knows the workloads and the documented format, and none of the kernel's code. */
#ifndef STRESS_JUDGE_H
#define STRESS_JUDGE_H

#include "member.h"
#include "sampler.h"

struct evidence {
	struct sample sample;
	struct perf_event_attr attr;
	pid_t tid;		/* the only task that the event can see, or 0 */
	struct moment opened;
};

extern unsigned long kernel_text;

void judge_setup(void);
bool in_kernel(__u64 address);

/* A false sample fails. */
void judge(const struct evidence *evidence);
void convict(const struct evidence *evidence, const char *why) __attribute__((noreturn));

/* These compare with a route, if the address at which they start is in odds_loop(). */
void judge_route_frames(const struct evidence *evidence, __u64 at);
void judge_route_calls(const struct evidence *evidence);

static inline bool is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static inline bool in_user_mode(const struct sample *sample)
{
	return (sample->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
}

/* The program is linked statically at a fixed address, so these hold in all its processes. */
extern const char __executable_start[], etext[];

static inline bool in_program(__u64 address)
{
	return address >= (unsigned long)__executable_start && address < (unsigned long)etext;
}

#endif
