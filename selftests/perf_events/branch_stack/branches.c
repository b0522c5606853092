// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "branches.h"

struct perf_event_attr branch_attr(__u64 filter)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = 1000000,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_BRANCH_STACK,
		.branch_sample_type = filter | BR(USER),
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
}

const char *branches_unavailable(void)
{
	if (sysctl_get(DEPTH) < 0)
		return "the kernel has no software branch stack, or has turned it off";
	if (geteuid())
		return "needs root, to change the sysctls";
	return NULL;
}

int settings_save(struct settings *settings)
{
	settings->depth = sysctl_get(DEPTH);
	settings->max_traps = sysctl_get(MAX_TRAPS);
	settings->max_percent = sysctl_get(MAX_PERCENT);
	return settings->depth < 0 ? settings->depth : 0;
}

int settings_set(const struct settings *settings)
{
	return sysctl_set(DEPTH, settings->depth) ?: sysctl_set(MAX_TRAPS, settings->max_traps) ?:
	       sysctl_set(MAX_PERCENT, settings->max_percent);
}

double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static bool in_known_loop(__u64 addr)
{
	return addr >= (unsigned long)known_start && addr < (unsigned long)known_end;
}

static const struct edge *edge_before(const struct edge *edge, unsigned int types)
{
	do {
		edge = (edge == known_edges ? known_edges_end : edge) - 1;
	} while (!(types & 1U << edge->type));
	return edge;
}

static bool is_edge(const struct perf_branch_entry *got, const struct edge *edge, __u64 filter)
{
	struct perf_branch_entry want;

	memset(&want, 0, sizeof(want));
	want.from = edge->from;
	want.to = edge->to;
	if (filter & BR(TYPE_SAVE))
		want.type = edge->type;
	if (filter & BR(PRIV_SAVE))
		want.priv = PERF_BR_PRIV_USER;
	return !memcmp(got, &want, sizeof(want));
}

static bool is_known_run(const struct sample *sample, unsigned int types, __u64 filter)
{
	const struct edge *edge = known_edges;

	while (edge < known_edges_end && edge->from != sample->branches[0].from)
		edge++;
	if (edge == known_edges_end || !(types & 1U << edge->type))
		return false;

	for (__u64 i = 0; i < sample->nr_branches; i++, edge = edge_before(edge, types)) {
		if (!is_edge(&sample->branches[i], edge, filter))
			return false;
	}
	return !(filter & BR(HW_INDEX)) || sample->hw_idx == -1ULL;
}

/* The burst may have begun in the caller. */
static void trim_to_this_call(struct sample *sample)
{
	__u64 nr = 0;

	while (nr < sample->nr_branches && in_known_loop(sample->branches[nr].from) &&
	       in_known_loop(sample->branches[nr].to))
		nr++;
	sample->nr_branches = nr;
}

void judge_known_sample(struct sample sample, __u64 filter, unsigned int types,
			struct tally *tally)
{
	if (!in_known_loop(sample.ip))
		return;
	tally->samples++;
	tally->empty += !sample.nr_branches;
	if (sample.nr_branches > tally->longest)
		tally->longest = sample.nr_branches;

	trim_to_this_call(&sample);
	tally->entries += sample.nr_branches;
	if (!sample.nr_branches || is_known_run(&sample, types, filter))
		return;
	if (tally->wrong++)
		return;
	for (__u64 i = 0; i < sample.nr_branches; i++)
		printf("# known_loop+%#llx -> +%#llx, type %d\n",
		       (long long)(sample.branches[i].from - (unsigned long)known_start),
		       (long long)(sample.branches[i].to - (unsigned long)known_start),
		       sample.branches[i].type);
}

void judge_known_samples(struct sampler *s, unsigned int types, struct tally *tally)
{
	struct sample sample;

	while (sampler_next(s, &sample))
		judge_known_sample(sample, s->attr.branch_sample_type, types, tally);
}

void run_known_loop(unsigned long rounds)
{
	known_loop(rounds);
	/* A system call, so that no burst spans two calls */
	getppid();
}

struct tally sample_known_loop(struct sampler *s, unsigned int types, unsigned long entries)
{
	double end = seconds() + 20;
	struct tally tally = {};

	while (tally.entries < entries && seconds() < end) {
		run_known_loop(20000);
		judge_known_samples(s, types, &tally);
	}
	return tally;
}
