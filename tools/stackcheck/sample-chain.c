// SPDX-License-Identifier: GPL-2.0
/* Scores a sample's call chain: parts the kernel's frames from the user's, and weighs each. */
#include <string.h>

#include "cfi.h"
#include "files.h"
#include "fit.h"
#include "flow.h"
#include "sample.h"

/* ppc64's kernel part has the link register and a save word after each interrupted address. */
#define MAX_STALE_IN_A_ROW 2

/* perf 6.1 gives a user frame as an offset in its file, and perf 7.3 as an address. */
static u64 frame_address(struct process *process, const struct chain_entry *frame)
{
	static bool offsets;
	const struct mapping *map = process_mapping(process, frame->ip);
	bool is_address = map && !strcmp(map->image->path, frame->dso);

	if (*frame->dso && (offsets || !is_address)) {
		map = maps_at_offset(&process->maps, frame->dso, frame->ip);
		if (map) {
			offsets = true;
			return map->start + (frame->ip - map->offset);
		}
	}
	if (is_address && frame->dso[0] == '/' && frame->dso[1] != '/')
		offsets = false;
	return frame->ip;
}

/* A name in the text cannot make an address the kernel's, but decides if it may be either's. */
static bool is_kernel_frame(struct process *process, const struct chain_entry *frame)
{
	static const struct process nobody;

	if (!strncmp(frame->dso, "[kernel", 7))
		return is_kernel_address(&nobody, frame->ip);
	return is_kernel_address(process, frame_address(process, frame));
}

/* After the first, all up to a user address is the kernel's part. */
static size_t count_kernel_frames(struct process *process, const struct sample *sample)
{
	size_t n;

	for (n = 0; n < sample->nr_frames; n++) {
		const struct chain_entry *frame = &sample->frames[n];

		if (!is_kernel_frame(process, frame) && strncmp(frame->dso, "[kernel", 7) &&
		    ((!n && sample->mode != MODE_KERNEL) ||
		     process_mapping(process, frame_address(process, frame))))
			break;
	}
	return n;
}

/* The innermost user address, or 0 */
u64 sample_user_ip(struct process *process, const struct sample *sample)
{
	size_t first = count_kernel_frames(process, sample);

	if (first < sample->nr_frames)
		return frame_address(process, &sample->frames[first]);
	return sample->mode == MODE_KERNEL ? 0 : sample->ip;
}

static void unjudged(struct verdict *verdict, const struct process *process, u64 ip, size_t at,
		     const char *why)
{
	struct place place = process_place(process, ip);

	verdict_note(verdict, IS_UNJUDGED, &place, at, why);
}

/* Can the first @count frames be passed over as the kernel's? */
static void weigh_kernel_part(struct verdict *verdict, struct process *process,
			      const struct sample *sample, size_t count)
{
	size_t allowed = !files_arch() || files_arch()->link_slot ? MAX_STALE_IN_A_ROW : 0;
	size_t strays = 0;

	/* A recording that does not list the kernel's text can only be taken at its word. */
	if (sample->mode == MODE_KERNEL && maps_are_empty(&process_find(KERNEL_PID)->maps))
		return;
	for (size_t i = 0; i < count; i++) {
		u64 ip = sample->frames[i].ip;

		strays = is_kernel_frame(process, &sample->frames[i]) ? 0 : strays + 1;
		if (sample->mode == MODE_USER)
			unjudged(verdict, process, ip, 0, "a user-mode sample has kernel frames");
		else if (strays > allowed || (strays && (!i || (i + 1 == count && ip))))
			unjudged(verdict, process, ip, 0,
				 "an address is in neither the kernel's text nor the process");
	}
}

/* All that can be known without the kernel's image is that each address is in its text. */
static struct verdict judge_kernel_chain(struct process *process, const struct sample *sample,
					 const u64 *ips)
{
	struct verdict verdict = {};

	for (size_t i = 0; i < sample->nr_frames; i++) {
		struct place place = { .ip = ips[i] };

		if (sample->mode == MODE_USER) {
			verdict_note(&verdict, IS_WRONG, &place, i,
				     "a sample of user mode has a chain, with user chains excluded");
		} else if (is_kernel_frame(process, &sample->frames[i])) {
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

/* Is the return address @ip in a function that nothing called? */
static bool is_outermost(const struct process *process, u64 ip)
{
	struct place place = process_place(process, ip - 1);
	struct image *image = place.image;
	const struct frame_rules *rules;
	const struct symbol *symbol;

	if (!image)
		return false;
	/* ppc64's _start jumps to __libc_start_main(), and its clone() ends its rules early. */
	rules = cfi_rules(image, place.addr);
	if (!rules)
		return image->arch->back_chain || image->is_loader;
	symbol = image_symbol(image, place.addr);
	return rules->regs[image->arch->link].kind == RULE_UNDEFINED ||
	       image_function(image, place.addr) == image_function(image, image->entry) ||
	       (symbol && !strncmp(symbol->name, "__libc_start_main", 17));
}

/* A true chain may hold stale addresses, so only another can tell against a file. */
static void note_fit(const struct process *process, const u64 *ips, size_t count, bool is_true)
{
	bool after_signal = false;

	for (size_t i = 1; i < count; i++) {
		struct place place = process_place(process, ips[i]);
		bool fits = flow_follows_call(&place);

		if (fits || (!is_true && !after_signal))
			fit_note_address(&place, fits);
		after_signal = place_is_unreadable(&place) || flow_is_sigreturn(&place);
	}
}

static struct verdict judge_user_chain(const struct process *process, const u64 *ips, size_t count,
				       bool link_slots)
{
	bool zero = count > 1 && !ips[count - 1];
	struct verdict verdict = judge_chain(process, ips, count - zero, link_slots);

	note_fit(process, ips, count, verdict.truth == IS_TRUE);
	score.final_zeros += zero;
	if (verdict.truth != IS_TRUE)
		return verdict;
	if (!verdict.proven && !verdict.through_pointer) {
		score.lone_addresses++;
		unjudged(&verdict, process, ips[0], 0, "the chain has no caller");
	} else if (zero && !is_outermost(process, ips[count - 2])) {
		unjudged(&verdict, process, ips[count - 2], count - 1,
			 "the chain ends in 0, after a function that has a caller");
	}
	return verdict;
}

static void count_verdict(const struct process *process, const struct sample *sample,
			  const struct verdict *verdict, const u64 *ips, size_t count)
{
	FILE *out = start_example(sample, verdict);

	score.chains[verdict->truth]++;
	score.proven_calls += verdict->proven;
	score.pointer_calls += verdict->through_pointer;
	if (!out)
		return;
	for (size_t i = 0; i < count; i++)
		print_address(out, process, i == verdict->at ? "\n! " : "\n  ", ips[i]);
	fclose(out);
}

/* The event left user frames out, or the task is one of the kernel's own and has none. */
static bool needs_no_frames(const struct process *process, const struct sample *sample,
			    const struct event *event)
{
	if (event->kernel_chain_only)
		return sample->mode == MODE_USER;
	if (event->no_kernel_samples || (event->has_kernel_frames && !sample->nr_frames))
		return false;
	return sample->mode != MODE_USER && maps_are_empty(&process->maps) && !process->exec;
}

/* Without a header, only the files can tell the architecture, and they may differ in it. */
static bool is_foreign_chain(const struct process *process, const u64 *ips, size_t count)
{
	if (recorded_arch)
		return recorded_arch->branches_only;
	for (size_t i = 0; i < count; i++) {
		struct place place = process_place(process, ips[i]);

		if (place.image && place.image->arch->branches_only)
			return true;
	}
	return false;
}

bool score_chain(struct process *process, const struct sample *sample, const struct event *event)
{
	static u64 ips[MAX_FRAMES];
	size_t first = event->kernel_chain_only ? 0 : count_kernel_frames(process, sample);
	size_t count = sample->nr_frames - first;
	struct verdict verdict = {};

	if (!sample->has_chain) {
		score.missing_chains++;
		return false;
	}
	for (size_t i = 0; i < count; i++) {
		ips[i] = frame_address(process, &sample->frames[first + i]);
		/* perf's own unwinder takes one off each return address. */
		if (event->unwound_by_perf)
			ips[i] += ips[i] & 1;
	}
	if (count && is_foreign_chain(process, ips, count))
		unjudged(&verdict, process, ips[0], 0,
			 "call chains are not judged on x86-64 or arm64");
	else if (count && event->kernel_chain_only)
		verdict = judge_kernel_chain(process, sample, ips);
	else if (count)
		verdict = judge_user_chain(process, ips, count, !event->unwound_by_perf);
	weigh_kernel_part(&verdict, process, sample, first);
	if (!count) {
		score.kernel_chains += !!first;
		score.empty_chains += !first;
		if (verdict.truth == IS_TRUE && needs_no_frames(process, sample, event))
			return true;
		unjudged(&verdict, process, 0, 0,
			 first ? "the chain has no user frames" : "the chain is empty");
	}
	count_verdict(process, sample, &verdict, ips, count);
	return false;
}
