// SPDX-License-Identifier: GPL-2.0
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "compare.h"
#include "flow.h"
#include "report.h"

#define EXAMPLE_TAIL 6

/* How many entries that mean nothing stand before frame @i in a true chain? */
static size_t stale_before(const struct stack *stack, size_t i)
{
	const struct frame *f = stack->frames;

	return (i >= 1 && f[i - 1].interrupted && f[i - 1].layout == LAYOUT_STALE_CALLER) +
	       (i >= 2 && f[i - 2].interrupted && f[i - 2].layout == LAYOUT_CALLER_STALE);
}

static void print_place(FILE *out, const char *mark, const struct place *place, int width)
{
	char *name = place_name(place);

	fprintf(out, "%s%*s", mark, width, name);
	free(name);
}

/* The kernel's entries beside those that it should have given, to a little beyond entry @fault */
static void print_example(FILE *out, const struct snapshot *snapshot, const struct stack *stack,
			  const struct chain *chain, size_t fault)
{
	const struct arch *arch = snapshot->arch;
	struct place link = process_place(snapshot->process, snapshot->regs[arch->link]);
	size_t stale = 0, i = 0;

	fprintf(out, "ip %#llx, sp %#llx, %llu bytes of stack, ", snapshot->pc,
		snapshot->regs[arch->sp], snapshot->stack_size);
	print_place(out, "link register ", &link, 0);
	fprintf(out, "\n  %-50s %s\n", "kernel", "DWARF");
	for (size_t at = 0; at < chain->count || i < stack->count; at++) {
		const struct frame *frame = !stale && i < stack->count ? &stack->frames[i] : NULL;

		if (at == fault + EXAMPLE_TAIL) {
			fputs("  ...\n", out);
			break;
		}
		if (at < chain->count) {
			struct place place = process_place(snapshot->process, chain->ips[at]);
			bool differs = frame && frame->place.ip != place.ip;

			print_place(out, differs ? "! " : "  ", &place, -50);
		} else {
			fprintf(out, "  %-50s", "-");
		}
		if (frame) {
			print_place(out, " ", &frame->place, 0);
			stale = stale_before(stack, ++i);
		} else if (stale) {
			fputs(" (stale slot: anything)", out);
			stale--;
		} else {
			fputs(stack->unfinished ? " ?" : " -", out);
		}
		fputc('\n', out);
	}
}

static const char *circumstance(const struct frame *frame)
{
	if (frame->is_signal)
		return " at a signal frame";
	if (frame->place.file && !strcmp(frame->place.file->path, "[vdso]"))
		return " in the vDSO";
	if (frame->frameless)
		return " where there is no frame (a leaf, prologue or epilogue)";
	return frame->interrupted ? " at the interrupted function" : "";
}

static const char *fault(const struct stack *stack, size_t i, const struct chain *chain, size_t at)
{
	if (!i)
		return "the chain does not start at the sampled address";
	if (i == stack->count)
		return "the chain goes on past the outermost frame";
	for (size_t later = i + 1; later < stack->count; later++) {
		if (stack->frames[later].place.ip == chain->ips[at])
			return "the caller is skipped";
	}
	if (at + 1 < chain->count && chain->ips[at + 1] == stack->frames[i].place.ip)
		return "a frame is invented";
	return "the caller is false";
}

/* Before the kernel is blamed, the oracle's own frames up to @last must fit the code. */
static void doubt_oracle(const struct process *process, struct stack *stack, size_t last)
{
	for (size_t i = 1; i <= last && i < stack->count; i++) {
		const struct frame *callee = &stack->frames[i - 1], *frame = &stack->frames[i];

		if (frame->interrupted || frame->is_signal || !frame->place.image ||
		    flow_link(process, &frame->place, callee->place.image,
			      frame_addr(callee)) < LINK_ELSEWHERE)
			continue;
		stack->count = i;
		stack->goes_on = false;
		stack->unfinished = "the unwind rules give a caller that the code rules out";
	}
}

/* Leaves *@i at the first frame that the chain lacks, and *@at where it should be. */
static enum match walk(const struct stack *stack, const struct chain *chain, size_t *i, size_t *at)
{
	const struct frame *last = &stack->frames[stack->count - 1];

	for (*i = 0, *at = 0; *i < stack->count; ++*i, ++*at) {
		/* A stale slot may hold anything but what a reader takes for a context marker. */
		for (size_t stale = stale_before(stack, *i); stale; stale--, ++*at) {
			if (*at < chain->count && chain->ips[*at] >= (u64)PERF_CONTEXT_MAX)
				return MATCH_WRONG;
		}
		if (*at >= chain->count)
			return chain->at_limit ? MATCH_EXACT : MATCH_SHORT;
		if (chain->ips[*at] != stack->frames[*i].place.ip)
			return MATCH_WRONG;
	}
	if (stack->unfinished) {
		bool stops = *at + stale_before(stack, *i) >= chain->count && !chain->at_limit;

		return stops && stack->goes_on ? MATCH_SHORT : MATCH_EXACT;
	}
	if (chain->no_slots)
		return *at < chain->count ? MATCH_WRONG : MATCH_EXACT;
	/* Even the outermost function has a link register to report. */
	if (last->interrupted && last->place.image->arch->link_slot)
		*at += 1 + !last->frameless;
	else
		*at += stale_before(stack, *i);
	/* The outermost function returns to 0. Anywhere else, that is a false frame. */
	if (*at + 1 == chain->count && !chain->ips[*at])
		++*at;
	return *at < chain->count ? MATCH_WRONG : MATCH_EXACT;
}

/*
 * Judges the chain as far as the oracle got, and reports what is to blame. This may find that
 * the oracle got less far than it thought. A short or wrong chain is so for certain; an exact
 * one is whole only if stack->unfinished is NULL afterwards, and otherwise unjudged.
 */
enum match compare(const struct snapshot *snapshot, struct stack *stack, const struct chain *chain)
{
	const struct frame *blamed;
	enum match match;
	size_t i, at;
	FILE *example;
	char why[160];

	for (i = 0; chain->no_slots && i < stack->count; i++)
		stack->frames[i].layout = LAYOUT_CALLER;
	match = walk(stack, chain, &i, &at);
	if (match == MATCH_WRONG) {
		doubt_oracle(snapshot->process, stack, i);
		match = walk(stack, chain, &i, &at);
	}
	/* Frames beyond the kernel's limit are not asked for. */
	if (match == MATCH_EXACT && chain->at_limit && at >= chain->count)
		stack->unfinished = NULL;
	if (match == MATCH_EXACT && !stack->unfinished)
		return match;

	blamed = &stack->frames[i ? i - 1 : 0];
	if (match == MATCH_EXACT) {
		blamed = &stack->frames[stack->count - 1];
		example = report_finding("unjudged", &blamed->place, stack->unfinished);
	} else {
		snprintf(why, sizeof(why), "%s%s",
			 match == MATCH_SHORT ? "the chain stops" : fault(stack, i, chain, at),
			 circumstance(blamed));
		example = report_finding(match == MATCH_SHORT ? "short" : "wrong", &blamed->place,
					 why);
	}
	if (example) {
		print_example(example, snapshot, stack, chain, at);
		fclose(example);
	}
	return match;
}
