// SPDX-License-Identifier: GPL-2.0
/*
 * Count the instructions of a sample whose callers are made to be as expensive
 * to read as possible, in each way that the scanner can be kept busy. The count
 * is exact: under QEMU's -icount shift=3, an instruction is 8 ns of guest time.
 *
 * The scanner gives up on each of these callers, so nothing is cached, and a
 * back chain leads to the next, so that only the budget ends the walk.
 *
 * Signal frames that each take a fault must use up that budget, not add to it.
 * The sample can also fall inside such code.
 */
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "sampler.h"
#include "touch.h"

#define NS_PER_INSN	8
#define PAGE		4096
#define CODE_SIZE	0x100000
#define FRAMES		200
#define FRAME_WORDS	20
#define SIGNALS		90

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
	{ "near misses for a prologue", 1, { 0x2424 } },
	{},
};

struct signal_frame {
	unsigned long save_area[FRAME_WORDS];
	__u16 svc;
	siginfo_t info;
	ucontext_t context;
};

static struct {
	unsigned long below_signals[FRAME_WORDS];
	struct signal_frame signals[SIGNALS];
	unsigned long calls[FRAMES * FRAME_WORDS];
} stack;

static void *map(size_t size, int prot)
{
	void *at = mmap(NULL, size, prot, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (at == MAP_FAILED)
		err(2, "mmap");
	return at;
}

/* Each seems to have interrupted a sigreturn that is the last thing before a hole. */
static void forge_signals(unsigned long *callers)
{
	__u16 *hole = (__u16 *)map(2 * PAGE, PROT_READ | PROT_WRITE) + PAGE / 2;

	hole[-1] = 0x0a00 | __NR_rt_sigreturn;
	if (mprotect(hole, PAGE, PROT_NONE))
		err(2, "mprotect");
	stack.signals[0].save_area[14] = (unsigned long)(hole - 1);
	stack.signals[0].save_area[15] = (unsigned long)stack.signals;
	for (int i = 0; i < SIGNALS; i++) {
		struct signal_frame *frame = stack.signals + i;
		mcontext_t *regs = &frame->context.uc_mcontext;
		bool last = i + 1 == SIGNALS;

		regs->psw.addr = last ? (unsigned long)touch_caller : (unsigned long)hole;
		regs->gregs[15] = last ? (unsigned long)callers : (unsigned long)(frame + 1);
		frame->save_area[0] = regs->gregs[15];
	}
}

/*
 * A function that touches its argument and returns by a jump that cannot be
 * foreseen. That jump, and a call that it might make, each end another page.
 */
static void *write_inside(__u16 *code)
{
	const __u16 entry[] = {
		0xe300, 0x2000, 0x0004,			/* lg %r0,0(%r2) */
		0xec22, PAGE - 3, 0x6064,		/* cgrjne %r2,%r2,call */
		0xa7f4, 2 * PAGE - 6,			/* j jump */
	};
	const __u16 call[] = { 0x0de1, 0xa7f4, PAGE - 1 };
	const __u16 jump[] = { 0xa719, 0x0000, 0xb981, 0x001e, 0x07f1 };

	code += PAGE / 2 - 8;
	memcpy(code + PAGE, call, sizeof(call));
	memcpy(code + 2 * PAGE, jump, sizeof(jump));
	return memcpy(code, entry, sizeof(entry));
}

/* The least of a few, since a timer interrupt may fall into one. */
static long fault_cost(__typeof__(touch) touch_it, void *page, unsigned long *sp)
{
	long least = -1;

	for (int i = 0; i < 4; i++) {
		struct timespec start, end;
		long cost;

		/* The CPU earns back what the last walk has spent. */
		usleep(10000);
		madvise(page, PAGE, MADV_DONTNEED);
		clock_gettime(CLOCK_MONOTONIC, &start);
		touch_it(page, sp);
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
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
	};
	__u16 *code = (__u16 *)map(3 * CODE_SIZE, PROT_NONE) + CODE_SIZE / 2;
	__u16 *middle = code + CODE_SIZE / 4;
	void *page = map(PAGE, PROT_READ);
	unsigned long *callers = stack.calls + FRAME_WORDS;
	long limit, base, worst = 0, worst_signals = 0;

	if (argc != 2)
		errx(2, "usage: worst LIMIT");
	limit = atol(argv[1]);
	if (mprotect(code, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC))
		err(2, "mprotect");
	for (int i = 0; i + 1 < FRAMES; i++) {
		unsigned long *frame = stack.calls + i * FRAME_WORDS;

		frame[0] = (unsigned long)(frame + FRAME_WORDS);
		frame[14] = (unsigned long)middle;
		frame[15] = (unsigned long)frame;
	}
	forge_signals(callers);

	base = fault_cost(touch, page, callers);
	if (event_open(&attr, 0, -1, -1) < 0)
		err(2, "perf_event_open");
	printf("%8s %8s %8s %8s\n", "ahead", "signals", "prologue", "inside");
	for (const struct pattern *pattern = patterns; pattern->name; pattern++) {
		long ahead, signals, behind, inside;

		for (long at = 0; at < CODE_SIZE / 4; at++)
			code[at] = pattern->code[at % pattern->halfwords];
		memcpy(middle, code, CODE_SIZE / 2);
		middle[-1] = 0x0de1;
		ahead = fault_cost(touch, page, callers) - base;
		signals = fault_cost(touch, page, stack.below_signals) - base;

		/* The same as the body of a prologue, with no way forward. */
		memcpy(middle - 123, (__u16[]){ 0xebef, 0xf070, 0x0024 }, 6);
		for (long at = 0; at < 119; at++)
			middle[at - 120] = pattern->code[at % pattern->halfwords];
		middle[0] = 0;
		behind = fault_cost(touch, page, callers) - base;

		inside = fault_cost(write_inside(code + 8 * PAGE), page, NULL) - base;

		printf("%8ld %8ld %8ld %8ld  %s\n", ahead, signals, behind, inside, pattern->name);
		worst = MAX(MAX(worst, inside), MAX(ahead, behind));
		worst_signals = MAX(worst_signals, signals);
	}
	if (worst_signals > worst)
		errx(1, "signal frames add to the worst case");
	/* Far below the limit, the patterns would have missed their mark. */
	return worst >= limit || worst < limit / 4;
}
