// SPDX-License-Identifier: GPL-2.0
/*
 * Count the instructions of a sample whose callers are made to be as expensive
 * to read as possible, in each way that the scanner can be kept busy. The count
 * is exact: under QEMU's -icount shift=3, an instruction is 8 ns of guest time.
 *
 * The scanner gives up on each of these callers, so nothing is cached, and a
 * back chain leads to the next, so that only the budget ends the walk.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "touch.h"

#define NS_PER_INSN	8
#define PAGE		4096
#define CODE_SIZE	0x100000
#define FRAMES		200
#define FRAME_WORDS	20

struct pattern {
	const char *name;
	size_t halfwords;
	__u16 code[4];
};

static const struct pattern patterns[] = {
	{ "short instructions", 1, { 0x1812 } },
	{ "calls", 1, { 0x0de1 } },
	{ "conditional returns", 1, { 0x078e } },
	{ "conditional branches", 2, { 0xa784, 0x0002 } },
	{ "far branches", 2, { 0xa7f4, 0x0082 } },
	{ "far conditional branches", 2, { 0xa784, 0x0082 } },
	{ "branches to holes", 3, { 0xc084, 0x0008, 0x0000 } },
	{ "address arithmetic", 2, { 0x41b0, 0xf008 } },
	{ "loads", 3, { 0xe3b0, 0xf008, 0x0004 } },
	{ "load multiple", 3, { 0xebb0, 0xf008, 0x0004 } },
	{ "store multiple", 3, { 0xebb0, 0xf008, 0x0024 } },
	{ "far executes", 4, { 0xc610, 0x0000, 0x0403, 0x1912 } },
	{ "near misses for a prologue", 1, { 0xebeb } },
	{},
};

static unsigned long stack[FRAMES * FRAME_WORDS];

static void *map(size_t size, int prot)
{
	void *at = mmap(NULL, size, prot, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (at == MAP_FAILED)
		err(2, "mmap");
	return at;
}

/* The least of a few, since a timer interrupt may fall into one. */
static long fault_cost(void *page)
{
	long least = -1;

	for (int i = 0; i < 4; i++) {
		struct timespec start, end;
		long cost;

		madvise(page, PAGE, MADV_DONTNEED);
		clock_gettime(CLOCK_MONOTONIC, &start);
		touch(page, stack + FRAME_WORDS);
		clock_gettime(CLOCK_MONOTONIC, &end);
		cost = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
		if (least < 0 || cost < least)
			least = cost;
	}
	return least / NS_PER_INSN;
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
	};
	__u16 *code = (__u16 *)map(3 * CODE_SIZE, PROT_NONE) + CODE_SIZE / 2;
	__u16 *middle = code + CODE_SIZE / 4;
	void *page = map(PAGE, PROT_READ);
	long limit, base, worst = 0;

	if (argc != 2)
		errx(2, "usage: worst LIMIT");
	limit = atol(argv[1]);
	if (mprotect(code, CODE_SIZE, PROT_READ | PROT_WRITE))
		err(2, "mprotect");
	for (int i = 0; i + 1 < FRAMES; i++) {
		unsigned long *frame = stack + i * FRAME_WORDS;

		frame[0] = (unsigned long)(frame + FRAME_WORDS);
		frame[14] = (unsigned long)middle;
		frame[15] = (unsigned long)frame;
	}

	base = fault_cost(page);
	if (syscall(__NR_perf_event_open, &attr, 0, -1, -1, 0) < 0)
		err(2, "perf_event_open");
	printf("%8s %8s\n", "ahead", "prologue");
	for (const struct pattern *pattern = patterns; pattern->name; pattern++) {
		long ahead, behind;

		for (long at = 0; at < CODE_SIZE / 4; at++)
			code[at] = pattern->code[at % pattern->halfwords];
		memcpy(middle, code, CODE_SIZE / 2);
		middle[-1] = 0x0de1;
		ahead = fault_cost(page) - base;

		/* The same as the body of a prologue, with no way forward. */
		memcpy(middle - 123, (__u16[]){ 0xebef, 0xf070, 0x0024 }, 6);
		for (long at = 0; at < 119; at++)
			middle[at - 120] = pattern->code[at % pattern->halfwords];
		middle[0] = 0;
		behind = fault_cost(page) - base;

		printf("%8ld %8ld  %s\n", ahead, behind, pattern->name);
		worst = MAX(worst, MAX(ahead, behind));
	}
	/* Far below the limit, the patterns would have missed their mark. */
	return worst >= limit || worst < limit / 4;
}
