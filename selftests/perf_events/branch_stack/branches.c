// SPDX-License-Identifier: GPL-2.0
#include <link.h>
#include <sched.h>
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
		.sample_period = PERIOD(1000000),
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

const struct settings default_settings = { 16, 512, 25 };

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

int pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return sched_setaffinity(0, sizeof(set), &set);
}

static bool in_known_loop(__u64 addr)
{
	return addr >= (unsigned long)known_start && addr < (unsigned long)known_end;
}

/* The first edge from @edge on that is one of @types, or known_edges_end */
static const struct edge *next_of(const struct edge *edge, unsigned int types)
{
	while (edge < known_edges_end && !(types & 1U << edge->type))
		edge++;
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

/* The known edge that starts at @from, or NULL */
static const struct edge *edge_from(__u64 from)
{
	for (const struct edge *edge = known_edges; edge < known_edges_end; edge++) {
		if (edge->from == from)
			return edge;
	}
	return NULL;
}

/* Can @later be the next entry after @earlier? NULL stands for any branch but the loop's. */
static bool may_follow(const struct edge *earlier, const struct edge *later, unsigned int types)
{
	const struct edge *first = next_of(known_edges, types), *back = known_way_back, *next;

	if (!earlier)
		return !later || later == first;
	if (earlier == back)
		return later == first;
	next = next_of(earlier + 1, types);
	if (next < back)
		return later == next;
	/* A round is over. There is another, or the loop returns. */
	return !later || later == (next == back ? back : first);
}

/* Other code enters the loop at its start, and only known_return leads back there. */
static bool is_other_code(const struct perf_branch_entry *entry)
{
	return (!in_known_loop(entry->from) || entry->from == (unsigned long)known_return) &&
	       (!in_known_loop(entry->to) || entry->to == (unsigned long)known_start);
}

/* Returns how many entries are the loop's, or -1 if the run cannot have happened. */
static int count_known(const struct sample *sample, unsigned int types, __u64 filter)
{
	const struct edge *edge, *later = NULL;
	int known = 0;

	for (__u64 i = 0; i < sample->nr_branches; i++, later = edge) {
		const struct perf_branch_entry *entry = &sample->branches[i];

		edge = edge_from(entry->from);
		if (edge ? !is_edge(entry, edge, filter) || !(types & 1U << edge->type) :
			   !is_other_code(entry))
			return -1;
		if (i && !may_follow(edge, later, types))
			return -1;
		known += !!edge;
	}
	return !(filter & BR(HW_INDEX)) || sample->hw_idx == -1ULL ? known : -1;
}

static void count_wrong(const struct sample *sample, struct tally *tally)
{
	if (tally->wrong++)
		return;
	printf("# a sample at %#llx, with known_loop at %p\n", (long long)sample->ip, known_start);
	for (__u64 i = 0; i < sample->nr_branches; i++)
		printf("# known_loop+%#llx -> +%#llx, type %d\n",
		       (long long)(sample->branches[i].from - (unsigned long)known_start),
		       (long long)(sample->branches[i].to - (unsigned long)known_start),
		       sample->branches[i].type);
	fflush(stdout);
}

void judge_known_sample(struct sample sample, __u64 filter, unsigned int types,
			struct tally *tally)
{
	int known = count_known(&sample, types, filter);

	if (in_known_loop(sample.ip)) {
		tally->samples++;
		tally->empty += !sample.nr_branches;
		if (sample.nr_branches > tally->longest)
			tally->longest = sample.nr_branches;
	} else {
		tally->elsewhere++;
	}
	if (known < 0)
		count_wrong(&sample, tally);
	else
		tally->entries += known;
}

/* Noted once, since the judge is sampled too, and must cost much less than a period. */
static struct {
	__u64 start, size;
} code[16];
static unsigned int nr_code;

static int note_code(struct dl_phdr_info *object, size_t size, void *unused)
{
	(void)size;
	(void)unused;
	for (int i = 0; i < object->dlpi_phnum && nr_code < sizeof(code) / sizeof(*code); i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) {
			code[nr_code].start = object->dlpi_addr + segment->p_vaddr;
			code[nr_code++].size = segment->p_memsz;
		}
	}
	return 0;
}

static __attribute__((constructor)) void note_loaded_code(void)
{
	dl_iterate_phdr(note_code, NULL);
}

static bool in_loaded_code(__u64 addr)
{
	for (unsigned int i = 0; i < nr_code; i++) {
		if (addr - code[i].start < code[i].size)
			return true;
	}
	return false;
}

static bool is_in_loaded_code(const struct sample *sample)
{
	for (__u64 i = 0; i < sample->nr_branches; i++) {
		if (!in_loaded_code(sample->branches[i].from) ||
		    !in_loaded_code(sample->branches[i].to))
			return false;
	}
	return !in_user_mode(sample) || in_loaded_code(sample->ip);
}

void judge_known_samples(struct sampler *s, unsigned int types, struct tally *tally)
{
	__u64 filter = s->attr.branch_sample_type;
	struct sample sample;
	pid_t self = getpid();

	while (sampler_next(s, &sample)) {
		/* An event on a whole CPU also sees the kernel, and other programs. */
		if (!s->attr.exclude_kernel && (pid_t)sample.pid != self)
			continue;
		if (is_in_loaded_code(&sample) &&
		    (in_user_mode(&sample) || !s->attr.exclude_kernel))
			judge_known_sample(sample, filter, types, tally);
		else
			count_wrong(&sample, tally);
	}
}

struct tally sample_known_loop(struct sampler *s, unsigned int types, unsigned long entries)
{
	double end = seconds() + 20;
	struct tally tally = {};

	while (tally.entries < entries && seconds() < end) {
		known_loop(20000);
		judge_known_samples(s, types, &tally);
	}
	return tally;
}
