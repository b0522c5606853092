/* SPDX-License-Identifier: GPL-2.0 */
/* The oracle. It knows the workloads and the documented format, and none of the kernel's code. */
#ifndef STRESS_JUDGE_H
#define STRESS_JUDGE_H

#include <sys/auxv.h>
#include <unistd.h>

#include "kernel.h"
#include "member.h"
#include "sampler.h"

struct evidence {
	struct sample sample;
	struct perf_event_attr attr;
	pid_t tid;		/* the only task that the event can see, or 0 */
	struct moment opened;
};

/* A false sample fails. */
void judge(const struct evidence *evidence);
void convict(const struct evidence *evidence, const char *why) __attribute__((noreturn));

void judge_branches(const struct evidence *evidence);
void judge_call_stack(const struct evidence *evidence);

/* Is an address that the program may have made up the kernel's? */
bool judge_is_leak(__u64 address);

/* A stack of a sample in user space starts at @first, which must be the sample's address. */
void judge_start(const struct evidence *evidence, __u64 first);

/* @address is in a user stack that starts at @first, and must not be the kernel's. */
void judge_frame(const struct evidence *evidence, __u64 address, __u64 first, bool may_be_stale);

/* Compare with a route, if the frame @at is in odds_loop(). */
void judge_route_frames(const struct evidence *evidence, __u64 at, bool may_be_stale);

/* For a known stack that ends too soon, after @callers */
void excuse_short(const struct evidence *evidence, unsigned long callers);

/* Count a call chain whose known answer it matched, to the end of that answer if @whole. */
void count_known_chain(const struct evidence *evidence, unsigned long frames, bool whole);

static inline bool is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static inline __u64 frames_of(const struct sample *sample)
{
	__u64 frames = 0;

	for (__u64 i = 0; i < sample->nr_ips; i++)
		frames += sample->ips[i] < PERF_CONTEXT_MAX;
	return frames;
}

/* The program is linked statically at a fixed address, so these hold in all its processes. */
extern const char __executable_start[], etext[];

static inline bool in_program(__u64 address)
{
	return address >= (unsigned long)__executable_start && address < (unsigned long)etext;
}

#define VDSO_SIZE	65536

static inline bool in_our_code(__u64 address)
{
	return in_program(address) || address - getauxval(AT_SYSINFO_EHDR) < VDSO_SIZE;
}

#endif
