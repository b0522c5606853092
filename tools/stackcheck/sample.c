// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "files.h"
#include "report.h"
#include "sample.h"

/* perf stretches a kernel mapping to the end of memory if it does not know the size. */
#define MAX_KERNEL_MAPPING BIT(31)

struct score score;

/* On s390 the kernel has an address space of its own, so only the mappings can tell. */
bool is_kernel_address(const struct process *process, u64 ip)
{
	const struct arch *arch = files_arch() ?: &arch_ppc64le;
	const struct mapping *map;

	if (ip >= arch->kernel_start && ip < arch->kernel_end)
		return !(ip % arch->min_len);
	map = process_mapping(process_find(KERNEL_PID), ip);
	return map && ip - map->start < MAX_KERNEL_MAPPING && !(ip & 1) &&
	       !process_mapping(process, ip);
}

void print_address(FILE *out, const struct process *process, const char *before, u64 ip)
{
	struct place place = process_place(process, ip);
	char *name = place_name(&place);

	fprintf(out, "%s%s", before, name);
	free(name);
}

/* Reports what is not true. If an example of it is wanted, the caller ends and closes that. */
FILE *start_example(const struct sample *sample, const struct verdict *verdict)
{
	FILE *out = NULL;

	if (verdict->truth != IS_TRUE)
		out = report_finding(verdict->truth == IS_WRONG ? "wrong" : "unjudged",
				     &verdict->place, verdict->why);
	if (out)
		fprintf(out, "line %llu, process %d", sample->line, sample->pid);
	return out;
}

static u64 judged_so_far(void)
{
	return score.chains[IS_TRUE] + score.chains[IS_WRONG] +
	       score.branches[IS_TRUE] + score.branches[IS_WRONG];
}

void judge_sample(const struct sample *sample)
{
	struct process *process = process_find(sample->pid);
	const struct event *event = events_find(sample->event);
	bool exempt = !event->has_chain && !event->has_branches;
	u64 before = judged_so_far();

	if (event->has_chain || (sample->nr_frames && !event_is_call_stack(event)))
		exempt |= score_chain(process, sample, event);
	if (event->has_branches || sample->nr_branches)
		exempt |= score_branches(process, sample, event);
	score.chains_asked_for |= event->name && event->has_chain;
	score.branches_asked_for |= event->name && event->has_branches;
	score.samples++;
	if (judged_so_far() > before)
		score.judged_samples++;
	else
		score.exempt_samples += exempt;
}
