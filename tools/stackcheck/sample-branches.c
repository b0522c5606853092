// SPDX-License-Identifier: GPL-2.0
/*
 * Scores a sample's branch stack. The software stack holds nothing but whole branches of the
 * running program. POWER's branch history buffer (BHRB) can hold three other things, each of
 * which is counted apart only where the recording bears it out.
 */
#include <linux/perf_event.h>
#include <stdlib.h>

#include "files.h"
#include "fit.h"
#include "sample.h"

static bool may_be_bhrb(const struct event *event)
{
	return !event->is_clock && !event_is_call_stack(event) &&
	       (!files_arch() || files_arch()->has_bhrb);
}

static bool decode_at(const struct process *process, u64 ip, struct insn *insn)
{
	struct place place = process_place(process, ip);

	return place.image && image_decode(place.image, place.addr, insn);
}

static bool is_branch_at(const struct process *process, u64 ip)
{
	struct insn insn;

	return decode_at(process, ip, &insn) && insn_is_branch(&insn);
}

/* An indirect branch takes two slots, and in a full buffer the oldest may have lost its source. */
static bool is_half_entry(const struct process *process, const struct sample *sample, size_t i)
{
	const struct branch *branch = &sample->branches[i];

	return !branch->from && i + 1 == sample->nr_branches && i + 1 >= BHRB_SLOTS / 2 &&
	       i < BHRB_SLOTS && process_mapping(process, branch->to);
}

/* Within the kernel if the event admits that; into it by a system call; or back to some code */
static bool is_kernel_entry(const struct process *process, const struct branch *branch,
			    const struct event *event)
{
	struct insn insn;

	if (!is_kernel_address(process, branch->from))
		return is_kernel_address(process, branch->to) &&
		       decode_at(process, branch->from, &insn) && insn.kind == INSN_SYSCALL;
	if (is_kernel_address(process, branch->to))
		return !event->no_kernel_branches;
	return process_mapping(process, branch->to);
}

static bool is_from_old_program(const struct process *process, const struct sample *sample,
				size_t i)
{
	const struct process old = { .maps = process->exec->old_maps };
	u64 from = sample->branches[i].from;
	struct place place = process_place(&old, from);

	return is_half_entry(&old, sample, i) ||
	       (!is_branch_at(process, from) &&
		(place_is_unreadable(&place) || is_branch_at(&old, from)));
}

/*
 * The BHRB keeps the old program's last branches through an exec, until new ones push them out.
 * So they are a sample's oldest, and later samples can only have the same ones or fewer.
 */
static size_t count_since_exec(struct process *process, const struct sample *sample)
{
	struct exec *exec = process->exec;
	size_t count = sample->nr_branches, stale;

	if (!exec)
		return count;
	while (count && count <= BHRB_SLOTS && is_from_old_program(process, sample, count - 1))
		count--;
	for (stale = 0; count + stale < sample->nr_branches; stale++) {
		u64 from = sample->branches[count + stale].from;

		if (!exec->nr_sources)
			exec->sources[stale] = from;
		else if (stale >= exec->nr_sources || (from && from != exec->sources[stale]))
			return sample->nr_branches;
	}
	exec->nr_sources = stale;
	if (!stale)
		process_forget_exec(process);
	score.stale_branches += stale;
	return count;
}

static void count_verdict(const struct process *process, const struct sample *sample, size_t at,
			  const struct verdict *verdict)
{
	struct place from = process_place(process, sample->branches[at].from);
	FILE *out = start_example(sample, verdict);

	score.branches[verdict->truth]++;
	if (verdict->truth == IS_TRUE ||
	    (verdict->truth == IS_WRONG && !is_branch_at(process, from.ip)))
		fit_note_address(&from, verdict->truth == IS_TRUE);
	if (!out)
		return;
	for (size_t i = at > 2 ? at - 2 : 0; i < sample->nr_branches && i <= at + 2; i++) {
		const struct branch *branch = &sample->branches[i];

		fprintf(out, "\n%c %zu:", i == at ? '!' : ' ', i);
		print_address(out, process, " ", branch->from);
		print_address(out, process, " -> ", branch->to);
		fprintf(out, " %s", branch_type_names[branch->type]);
	}
	fclose(out);
}

/* A sample in the kernel may get no burst, and a kernel thread has no user calls. */
static bool needs_no_branches(struct process *process, const struct sample *sample,
			      const struct event *event)
{
	u64 ip = sample->nr_frames ? sample->frames[0].ip : sample->ip;
	bool in_kernel = sample->mode != MODE_USER && is_kernel_address(process, ip);

	if (event->no_kernel_samples)
		return false;
	if (sample->mode == MODE_KERNEL && maps_are_empty(&process_find(KERNEL_PID)->maps))
		in_kernel = !process_mapping(process, ip);
	return in_kernel && (!event_is_call_stack(event) || maps_are_empty(&process->maps));
}

/*
 * A narrow filter may match nothing. The software stack declines a sample when bursts have used
 * up their share of the time, or when it cannot find the first caller.
 */
static bool may_decline(const struct event *event)
{
	return !may_be_bhrb(event) ||
	       (event->branch_filter && !(event->branch_filter & PERF_SAMPLE_BRANCH_ANY));
}

/*
 * In call-stack mode, the first entry may hold only the sampled user address, and a context marker
 * that perf passes over. It does so for a sample in the kernel, and for one with no known caller.
 */
static bool starts_with_marker(const struct sample *sample, const struct event *event)
{
	const struct branch *first = sample->branches;

	if (!sample->nr_branches || !event_is_call_stack(event))
		return false;
	if (first->to == (u64)PERF_CONTEXT_USER)
		return sample->mode != MODE_USER;
	return first->from == (u64)PERF_CONTEXT_USER && sample->nr_branches == 1;
}

/* An address in the function that call @at led to. In the kernel, only the entries can tell. */
static u64 callee_of(struct process *process, const struct sample *sample, size_t at)
{
	u64 ip;

	if (at)
		return sample->branches[at - 1].from;
	ip = sample->mode == MODE_KERNEL ? 0 : sample_user_ip(process, sample);
	return ip && !is_kernel_address(process, ip) ? ip : sample->branches[0].to;
}

/* By default a clock's branches are only near its tick, and a filter may drop the newest. */
static bool must_lead_to_sample(const struct event *event)
{
	return event->has_history && event->branch_filter & PERF_SAMPLE_BRANCH_ANY;
}

/* LBR and BRBE also hold interrupts, kernel branches and call stacks, by rules of their own. */
static bool is_foreign_hardware(const struct event *event)
{
	return files_arch() && files_arch()->branches_only &&
	       (event_is_call_stack(event) || (event->name && !event->is_clock));
}

bool score_branches(struct process *process, const struct sample *sample,
		    const struct event *event)
{
	size_t first = starts_with_marker(sample, event), count = sample->nr_branches;
	bool bhrb, judged = false;

	if (!count && needs_no_branches(process, sample, event))
		return true;
	score.stacks++;
	/* Without a header, only a file can tell the architecture. */
	if (!files_arch())
		process_place(process, sample->ip ?: count ? sample->branches[0].to : 0);
	if (count == first) {
		if (may_decline(event))
			score.declined_stacks++;
		else
			score.empty_stacks++;
		return false;
	}
	bhrb = may_be_bhrb(event);
	if (bhrb)
		count = count_since_exec(process, sample);
	for (size_t i = first; i < count; i++) {
		const struct branch *branch = &sample->branches[i];
		struct verdict verdict = {};

		if (bhrb && is_kernel_entry(process, branch, event)) {
			score.kernel_branches++;
			continue;
		}
		if (bhrb && is_half_entry(process, sample, i)) {
			score.half_branches++;
			continue;
		}
		/* The kernel may have dropped its own entries from a buffer that was full. */
		if (bhrb && !branch->from && i && i + 1 == count &&
		    process_mapping(process, branch->to))
			verdict_note(&verdict, IS_UNJUDGED, &(struct place){}, 0,
				     "the oldest entry has no source, though the stack is not full");
		else if (is_foreign_hardware(event))
			verdict_note(&verdict, IS_UNJUDGED, &(struct place){}, 0,
				     "hardware's branch records are not judged on x86-64 or arm64");
		else if (event_is_call_stack(event))
			verdict = judge_call(process, branch, callee_of(process, sample, i),
					     i == first);
		else
			verdict = judge_branch(process, branch, i + 1 < count ? branch + 1 : NULL,
					       event, bhrb);
		if (!i && must_lead_to_sample(event) && sample_user_ip(process, sample))
			judge_history(&verdict, process, branch, sample_user_ip(process, sample));
		count_verdict(process, sample, i, &verdict);
		judged |= verdict.truth != IS_UNJUDGED;
	}
	score.unjudged_stacks += !judged;
	return false;
}
