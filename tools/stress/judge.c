// SPDX-License-Identifier: GPL-2.0
/* What must hold for any sample of any program */
#include <err.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "branch_stack/branches.h"
#include "callchain/arch.h"
#include "judge.h"
#include "machine.h"

/* No program here runs further than this without taking a branch. */
#define LONGEST_RUN	65536

/* QEMU's POWER turns the trace of a branch to an absent page into the page fault alone. */
#ifdef __powerpc64__
#define NEWEST_IS_SURE	false
#else
#define NEWEST_IS_SURE	true
#endif

#define VDSO_SIZE	65536

/* Counted from a part's marker, the entry that powerpc may fill with whatever the stack held */
#define STALE_SLOT	3

unsigned long kernel_text;

void judge_setup(void)
{
	FILE *file = fopen("/proc/kallsyms", "r");
	char type = 0;

	while (file && type != 'T' && fscanf(file, "%lx %c %*[^\n]", &kernel_text, &type) == 2)
		;
	if (type != 'T' || !kernel_text)
		errx(2, "/proc/kallsyms does not show where the kernel is");
	fclose(file);
}

bool in_kernel(__u64 address)
{
	return address - kernel_text < KERNEL_SIZE;
}

/* For an address that the program may have made up. 6.1's s390 kernel is among small numbers. */
static bool is_leak(__u64 address)
{
	return kernel_text >> 32 && in_kernel(address);
}

void convict(const struct evidence *evidence, const char *why)
{
	const struct perf_event_attr *attr = &evidence->attr;
	const struct sample *sample = &evidence->sample;

	printf("# event %u:%#lx, filter %#lx, depth %u; task %d/%d, misc %#x, ip %#lx\n",
	       attr->type, (long)attr->config, (long)attr->branch_sample_type,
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

/* It starts a page above the stack. Since 6.11 a chain holds the true return address instead. */
static bool is_uretprobe_trampoline(__u64 ip)
{
	return !(ip % getpagesize()) && ip > getauxval(AT_EXECFN);
}

static void judge_user_frames(const struct evidence *evidence, __u64 first)
{
	/* The s390 back chain may lead through stale data, and that may be another sample. */
	bool stale = spell_since(SCAN_OFF, &evidence->opened);
	const struct sample *sample = &evidence->sample;
	const __u64 *ips = sample->ips;
	__u64 marker = first - 1;

	if (in_user_mode(sample) && first < sample->nr_ips && ips[first] != sample->ip &&
	    !is_uretprobe_trampoline(sample->ip))
		convict(evidence, "the chain does not start at the sample's address");

	for (__u64 i = first; i < sample->nr_ips; i++) {
		if (ips[i] == PERF_CONTEXT_USER)
			marker = i;
		if (is_leak(ips[i]) && !stale &&
		    !(HAS_LINK_REGISTER_SLOT && i == marker + STALE_SLOT))
			convict(evidence, "a kernel address among the user's frames");

		/* Code that a signal interrupted follows a marker, or else the trampoline. */
		if (i == marker + 1 ||
		    (!HAS_LINK_REGISTER_SLOT && !stale && !in_program(ips[i - 1])))
			judge_route_frames(evidence, i);
	}
}

static void judge_chain(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;
	__u64 frames = 0, user = 0;

	for (__u64 i = 0; i < sample->nr_ips; i++)
		frames += sample->ips[i] < PERF_CONTEXT_MAX;
	if (frames > evidence->attr.sample_max_stack)
		convict(evidence, "more frames than were asked for");

	while (user < sample->nr_ips && sample->ips[user] != PERF_CONTEXT_USER)
		user++;
	if (user && (in_user_mode(sample) || evidence->attr.exclude_callchain_kernel ||
		     sample->ips[0] != PERF_CONTEXT_KERNEL))
		convict(evidence, "frames that are not the user's");
	judge_user_frames(evidence, user + 1);
	count(ENTRIES, frames);
}

static unsigned int types_of(__u64 filter)
{
	return (filter & BR(ANY) ? ALL_TYPES : 0) |
	       (filter & BR(ANY_CALL) ? TYPE(CALL) | TYPE(IND_CALL) | TYPE(COND_CALL) : 0) |
	       (filter & BR(ANY_RETURN) ? TYPE(RET) | TYPE(COND_RET) : 0) |
	       (filter & BR(CALL) ? TYPE(CALL) : 0) | (filter & BR(IND_CALL) ? TYPE(IND_CALL) : 0) |
	       (filter & BR(IND_JUMP) ? TYPE(IND) : 0) | (filter & BR(COND) ? TYPE(COND) : 0);
}

static bool in_our_code(__u64 address)
{
	return in_program(address) || address - getauxval(AT_SYSINFO_EHDR) < VDSO_SIZE;
}

static void judge_burst(const struct evidence *evidence)
{
	__u64 filter = evidence->attr.branch_sample_type;
	const struct sample *sample = &evidence->sample;
	__u64 reached = sample->ip;
	struct tally tally = {};

	if (sample->nr_branches && !in_user_mode(sample))
		convict(evidence, "branches in a sample of the kernel");
	judge_known_sample(*sample, filter, types_of(filter), &tally);
	if (tally.wrong)
		convict(evidence, "not the known branches");
	count(BRANCHES, tally.entries);

	for (__u64 i = 0; i < sample->nr_branches; i++) {
		const struct perf_branch_entry *branch = &sample->branches[i];

		if (tally.samples && !(in_our_code(branch->from) && in_our_code(branch->to)))
			convict(evidence, "a branch outside the program");
		if (filter & BR(TYPE_SAVE) && !(types_of(filter) & 1U << branch->type))
			convict(evidence, "a branch of a type that was not asked for");
		if (filter & BR(ANY) && (i || NEWEST_IS_SURE) && reached - branch->to > LONGEST_RUN)
			convict(evidence, "a gap between branches");
		reached = branch->from;
	}
}

static void judge_branches(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;

	if (sample->nr_branches > evidence->attr.sample_max_stack)
		convict(evidence, "more branches than were asked for");
	for (__u64 i = 0; i < sample->nr_branches; i++) {
		if (in_kernel(sample->branches[i].from) || is_leak(sample->branches[i].to))
			convict(evidence, "a kernel address among the branches");
	}
	if (evidence->attr.branch_sample_type & BR(CALL_STACK))
		judge_route_calls(evidence);
	else
		judge_burst(evidence);
	count(ENTRIES, sample->nr_branches);
}

void judge(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;

	if (in_user_mode(sample) ? is_leak(sample->ip) : evidence->attr.exclude_kernel)
		convict(evidence, "a sample of the kernel");
	/* A task that has been reaped has no number any more. */
	if (evidence->tid && (pid_t)sample->tid > 0 && (pid_t)sample->tid != evidence->tid)
		convict(evidence, "a sample of another task");
	judge_chain(evidence);
	judge_branches(evidence);
	count(SAMPLES, 1);
	count(TICKS, is_clock(&evidence->attr));
}
