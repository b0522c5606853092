// SPDX-License-Identifier: GPL-2.0
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "report.h"
#include "sample.h"

struct score score;

static const char * const classes[] = { [IS_UNJUDGED] = "unjudged", [IS_WRONG] = "wrong" };

/* On s390 the kernel has an address space of its own, so only the mappings can tell. */
static bool is_kernel(const struct process *process, u64 ip)
{
	return ip >= arch_ppc64le.kernel_start ||
	       (process_mapping(process_find(KERNEL_PID), ip) && !process_mapping(process, ip));
}

/* perf 6.1 gives a user frame as an offset in its file, and perf 7.3 as an address. */
static u64 frame_address(const struct process *process, const struct chain_entry *frame)
{
	static bool offsets;
	const struct mapping *map = process_mapping(process, frame->ip);
	bool is_address = map && !strcmp(map->image->path, frame->dso);

	for (size_t i = 0; *frame->dso && (offsets || !is_address) && i < process->nr_maps; i++) {
		map = &process->maps[i];
		if (frame->ip - map->offset < map->end - map->start &&
		    !strcmp(map->image->path, frame->dso)) {
			offsets = true;
			return map->start + (frame->ip - map->offset);
		}
	}
	if (is_address && frame->dso[0] == '/' && frame->dso[1] != '/')
		offsets = false;
	return frame->ip;
}

static bool is_kernel_frame(const struct process *process, const struct chain_entry *frame)
{
	return !strncmp(frame->dso, "[kernel", 7) ||
	       is_kernel(process, frame_address(process, frame));
}

static size_t count_kernel_frames(const struct process *process, const struct sample *sample)
{
	size_t n;

	/* After the first, all up to a user address is the kernel's: ppc64 has stale slots. */
	for (n = 0; n < sample->nr_frames; n++) {
		const struct chain_entry *frame = &sample->frames[n];

		if (!is_kernel_frame(process, frame) &&
		    ((!n && sample->mode != MODE_KERNEL) ||
		     process_mapping(process, frame_address(process, frame))))
			break;
	}
	return n;
}

static void print_place(FILE *out, const struct process *process, const char *before, u64 ip)
{
	struct place place = process_place(process, ip);
	char *name = place_name(&place);

	fprintf(out, "%s%s", before, name);
	free(name);
}

static FILE *start_example(const struct sample *sample, const struct verdict *verdict)
{
	FILE *out = NULL;

	if (verdict->truth != IS_TRUE)
		out = report_finding(classes[verdict->truth], &verdict->place, verdict->why);
	if (out)
		fprintf(out, "line %llu, process %d", sample->line, sample->pid);
	return out;
}

static void score_chain(const struct process *process, const struct sample *sample,
			const struct verdict *verdict, const u64 *ips, size_t count)
{
	FILE *out = start_example(sample, verdict);

	score.chains[verdict->truth]++;
	if (!out)
		return;
	for (size_t i = 0; i < count; i++)
		print_place(out, process, i == verdict->at ? "\n! " : "\n  ", ips[i]);
	fclose(out);
}

/* All that can be known without the kernel's image is that each address is in its text. */
static struct verdict judge_kernel_chain(const struct process *process,
					 const struct sample *sample, const u64 *ips)
{
	struct verdict verdict = {};

	for (size_t i = 0; i < sample->nr_frames; i++) {
		struct place place = { .ip = ips[i] };

		if (sample->mode == MODE_USER) {
			verdict_note(&verdict, IS_WRONG, &place, i,
				     "a sample of user mode has a chain, with user chains excluded");
		} else if (!strncmp(sample->frames[i].dso, "[kernel", 7) ||
			   process_mapping(process_find(KERNEL_PID), ips[i])) {
			continue;
		} else if (process_mapping(process, ips[i])) {
			place = process_place(process, ips[i]);
			verdict_note(&verdict, IS_WRONG, &place, i,
				     "a user frame, with user chains excluded");
		} else {
			verdict_note(&verdict, IS_UNJUDGED, &place, i,
				     "not in the kernel text that the recording lists");
		}
	}
	return verdict;
}

static void judge_frames(const struct process *process, const struct sample *sample,
			 const struct event *event)
{
	static u64 ips[MAX_FRAMES];
	size_t first = event->kernel_chain_only ? 0 : count_kernel_frames(process, sample);
	size_t count = sample->nr_frames - first;
	struct verdict verdict;

	for (size_t i = 0; i < count; i++) {
		ips[i] = frame_address(process, &sample->frames[first + i]);
		/* perf's own unwinder takes one off each return address. */
		if (event->unwound_by_perf)
			ips[i] += ips[i] & 1;
	}
	if (count > 1 && !ips[count - 1]) {
		score.final_zeros++;
		count--;
	}
	if (!count) {
		score.kernel_chains += !!first;
		score.empty_chains += !first;
		return;
	}
	if (event->kernel_chain_only) {
		verdict = judge_kernel_chain(process, sample, ips);
	} else {
		verdict = judge_chain(process, ips, count, !event->unwound_by_perf);
		if (verdict.truth == IS_TRUE && !verdict.proven && !verdict.through_pointer) {
			score.lone_addresses++;
			return;
		}
	}
	score.proven_calls += verdict.proven;
	score.pointer_calls += verdict.through_pointer;
	score_chain(process, sample, &verdict, ips, count);
}

static void score_branch(const struct process *process, const struct sample *sample, size_t at,
			 const struct verdict *verdict)
{
	FILE *out = start_example(sample, verdict);

	score.branches[verdict->truth]++;
	if (!out)
		return;
	for (size_t i = at > 2 ? at - 2 : 0; i < sample->nr_branches && i <= at + 2; i++) {
		const struct branch *branch = &sample->branches[i];

		fprintf(out, "\n%c %zu:", i == at ? '!' : ' ', i);
		print_place(out, process, " ", branch->from);
		print_place(out, process, " -> ", branch->to);
		fprintf(out, " %s", branch_type_names[branch->type]);
	}
	fclose(out);
}

static u64 user_ip(const struct process *process, const struct sample *sample)
{
	size_t first = count_kernel_frames(process, sample);

	if (first < sample->nr_frames)
		return frame_address(process, &sample->frames[first]);
	return sample->mode == MODE_KERNEL ? 0 : sample->ip;
}

/* Hardware keeps the old program's branches through an exec, until new ones push them out. */
static size_t count_since_exec(struct process *process, const struct sample *sample)
{
	size_t count = sample->nr_branches;

	if (!process->just_execed || !count)
		return count;
	while (count && !process_mapping(process, sample->branches[count - 1].from))
		count--;
	process->just_execed = count < sample->nr_branches;
	score.stale_branches += sample->nr_branches - count;
	return count;
}

static void judge_branches(struct process *process, const struct sample *sample, u64 filter)
{
	size_t count = count_since_exec(process, sample);

	for (size_t i = 0; i < count; i++) {
		const struct branch *branch = &sample->branches[i];
		bool oldest = i + 1 == count;
		struct verdict verdict;

		if (is_kernel(process, branch->from) || is_kernel(process, branch->to)) {
			score.kernel_branches++;
			continue;
		}
		/* The BHRB takes two slots for an indirect branch, and may have lost the older. */
		if (oldest && i && !branch->from) {
			score.half_branches++;
			continue;
		}
		if (filter & PERF_SAMPLE_BRANCH_CALL_STACK)
			verdict = judge_call(process, branch,
					     i ? branch[-1].from : user_ip(process, sample));
		else
			verdict = judge_branch(process, branch, oldest ? NULL : branch + 1, filter);
		score_branch(process, sample, i, &verdict);
	}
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
	u64 before = judged_so_far();

	/* In call-stack mode the chain is perf's own copy of the branches. */
	if (sample->has_chain && !(event->branch_filter & PERF_SAMPLE_BRANCH_CALL_STACK))
		judge_frames(process, sample, event);
	judge_branches(process, sample, event->branch_filter);
	score.samples++;
	score.judged_samples += judged_so_far() > before;
}
