// SPDX-License-Identifier: GPL-2.0
/* The scanner on functions of every shape, none with a back chain, sampled at a page fault */
#include <sys/mman.h>

#include "choice.h"
#include "unwind_scan/chain.h"
#include "watch.h"

#define FAULTS	200

static const struct shape {
	const void *function, *at, *through;
} shapes[] = {
	{ leaf, leaf_at },
	{ before_prologue, before_prologue_at },
	{ in_prologue, in_prologue_at },
	{ in_body, in_body_at },
	{ in_epilogue, in_epilogue_at },
	{ indirect_tail_call, indirect_tail_call_at },
	{ saves_in_fprs, saves_in_fprs_at },
	{ expoline, expoline_at },
	{ jump_table, jump_table_at },
	{ no_chain, leaf_at, no_chain_return },
	{ packed_stack, leaf_at, packed_stack_return },
	{ variable_frame, uses_r11_at, variable_frame_return },
	{ never_returns, leaf_at, never_returns_return },
}, *shape;

static struct moment called;
static char *page;

static void judge_shape(const struct evidence *evidence)
{
	const void *frames[] = { shape->at, shape->through, call_shape_return, call_shape_caller };
	const struct sample *sample = &evidence->sample;
	bool partly = spell_since(SCAN_PARTLY_OFF, &called);
	__u64 at = 1;
	size_t i;

	if (sample->addr != (unsigned long)page)
		return;
	/* With no back chain, the callers are then unknown. */
	excuse(UNSCANNED, partly);
	for (i = 0; i < (partly ? 1 : ARRAY_SIZE(frames)); i++) {
		if (!frames[i])
			continue;
		if (at >= sample->nr_ips)
			break;
		if (sample->ips[at++] != (unsigned long)frames[i])
			convict(evidence, "not the frames of the shape");
	}
	if (!partly)
		count_known_chain(evidence, at - 1, i == ARRAY_SIZE(frames));
}

static void map_page(void)
{
	page = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	MUST(page != MAP_FAILED);
}

static void call_shapes(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN,
		.exclude_kernel = 1,
		.exclude_callchain_kernel = 1,
		.sample_max_stack = SHARED_DEPTH,
	};
	struct watch watch;

	watch_open(&watch, &attr, 0, -1, NULL);
	watch.also = judge_shape;
	for (int i = 0; i < FAULTS; i++) {
		shape = &CHOOSE(shapes);
		called = moment_now();
		MUST(!madvise(page, PAGE, MADV_DONTNEED));
		call_shape(page, shape->function);
		watch_drain(&watch);
		count(OPERATIONS, 1);
	}
	watch_close(&watch);
}

const struct member shapes_member = {
	.name = "shapes",
	.setup = map_page,
	.round = call_shapes,
	.needs = NEEDS(FRAMES) | NEEDS(WHOLE),
};
