// SPDX-License-Identifier: GPL-2.0
/* What must hold for any sample of any program */
#include <stdio.h>

#include "child.h"
#include "judge.h"
#include "lib/arch.h"
#include "machine.h"

void convict(const struct evidence *evidence, const char *why)
{
	const struct perf_event_attr *attr = &evidence->attr;
	const struct sample *sample = &evidence->sample;

	printf("# event %u:%#lx:%#lx, filter %#lx, depth %u; task %d/%d, misc %#x, ip %#lx\n",
	       attr->type, (long)attr->config, (long)attr->config1, (long)attr->branch_sample_type,
	       attr->sample_max_stack, sample->pid, sample->tid, sample->misc, (long)sample->ip);
	printf("# chain:");
	for (__u64 i = 0; i < sample->nr_ips; i++)
		printf(" %lx", (long)sample->ips[i]);
	printf("\n# branches:");
	for (__u64 i = 0; i < sample->nr_branches; i++)
		printf(" %lx>%lx", (long)sample->branches[i].from, (long)sample->branches[i].to);
	printf("\n");
	fail("a false record: %s", why);
}

bool judge_is_leak(__u64 address)
{
	if (!in_kernel(address))
		return false;
	if (kernel_text >> 32)
		return true;
	/* 6.1's s390 kernel lies among numbers that any program has. */
	excuse(LOW_KERNEL, 1);
	return false;
}

/*
 * The trampoline of a return probe starts a page above the stack or, if there is
 * no room, among the mappings above the heap. Since 6.11 a chain holds the true
 * return address instead, and only child_job() is probed.
 */
static bool is_in_trampoline(const struct evidence *evidence, __u64 first_frame)
{
	__u64 ip = evidence->sample.ip;

	return spell_since(RETURN_PROBE, &evidence->opened) && first_frame == child_job_return() &&
	       !(ip % getpagesize()) && ip > (unsigned long)sbrk(0);
}

void judge_start(const struct evidence *evidence, __u64 first)
{
	if (first == evidence->sample.ip)
		return;
	if (!is_in_trampoline(evidence, first))
		convict(evidence, "the stack does not start at the sample's address");
	excuse(TRAMPOLINE, 1);
}

void judge_frame(const struct evidence *evidence, __u64 address, __u64 first, bool may_be_stale)
{
	if (!judge_is_leak(address))
		return;
	/* Only our own code, which reads samples, leaves such words on a stack. */
	if (!may_be_stale || !in_our_code(first))
		convict(evidence, "a kernel address among the user's frames");
	excuse(STALE, 1);
}

static void judge_user_frames(const struct evidence *evidence, __u64 first)
{
	/* The s390 back chain may lead through stale data. */
	bool back_chain = spell_since(SCAN_OFF, &evidence->opened);
	const struct sample *sample = &evidence->sample;
	const __u64 *ips = sample->ips;

	if (in_user_mode(sample) && first < sample->nr_ips)
		judge_start(evidence, ips[first]);

	for (__u64 i = first; i < sample->nr_ips; i++) {
		bool may_be_stale = back_chain && i > first;

		judge_frame(evidence, ips[i], ips[first], may_be_stale);

		/* Code that a signal interrupted follows the trampoline. */
		if (i == first || !in_program(ips[i - 1]))
			judge_route_frames(evidence, i, may_be_stale);
	}
}

void excuse_short(const struct evidence *evidence, unsigned long callers)
{
	const struct sample *sample = &evidence->sample;
	/* Without the scanner, s390 reads only what would not fault. */
	bool would_fault = (!callers && !in_user_mode(sample)) ||
			   stack_was_dropped_by(sample->time);

	if (stack_was_stolen_at(sample->time))
		excuse(NO_STACK, 1);
	else if (would_fault && spell_since(SCAN_OFF, &evidence->opened))
		excuse(UNREAD_STACK, 1);
	else
		excuse(SHORT, 1);
}

void count_known_chain(const struct evidence *evidence, unsigned long frames, bool whole)
{
	count(CHAINS, 1);
	count(FRAMES, frames);
	count(WHOLE, whole);
	if (!whole && frames_of(&evidence->sample) < evidence->attr.sample_max_stack)
		excuse_short(evidence, frames);
}

static void judge_chain(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;
	__u64 frames = frames_of(sample), user = 0;

	if (frames > evidence->attr.sample_max_stack)
		convict(evidence, "more frames than were asked for");

	while (user < sample->nr_ips && sample->ips[user] != PERF_CONTEXT_USER)
		user++;
	if (user && (in_user_mode(sample) || evidence->attr.exclude_callchain_kernel ||
		     sample->ips[0] != PERF_CONTEXT_KERNEL))
		convict(evidence, "frames that are not the user's");
	judge_user_frames(evidence, user + USER_MARKERS);
	count(ENTRIES, frames);
}

static void judge_task(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;
	pid_t tid = sample->tid;

	if (!evidence->tid || !(evidence->attr.sample_type & PERF_SAMPLE_TID) ||
	    tid == evidence->tid)
		return;
	/*
	 * A task that has been reaped has no number any more. The hardware sampler
	 * tags an entry from within a context switch with the other task.
	 */
	if (in_user_mode(sample) || (tid != -1 && evidence->attr.type != PERF_TYPE_HARDWARE))
		convict(evidence, "a sample of another task");
	excuse(OTHER_TASK, 1);
}

void judge(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;

	if (in_user_mode(sample) ? judge_is_leak(sample->ip) : evidence->attr.exclude_kernel)
		convict(evidence, "a sample of the kernel");
	judge_task(evidence);
	judge_chain(evidence);
	judge_branches(evidence);
	count(SAMPLES, 1);
	count(TICKS, is_clock(&evidence->attr));
}
