// SPDX-License-Identifier: GPL-2.0
/*
 * Walks a stack that libFuzzer makes up, through code that it makes up. The walk must stay within
 * its own memory and its budget, and report only addresses of code. The short cut for usual frames
 * must change nothing.
 */
#include <assert.h>

#include "internal.h"

#define TEXT		0x10000UL
#define STACK		0x20000UL
#define MAX_DEPTH	127

/* A step may finish the instruction that uses the budget up, and each loop tries once more. */
#define MAX_OVERDRAFT	(EXECUTE_COST + 8 * MAX_DEPTH)

static const u8 *input;
static size_t input_size;

/* The words of the stack come from the input's end, and are mostly addresses. */
static u64 word_of(size_t index)
{
	u64 bits = load(input + input_size - 2 - 2 * (index % (input_size / 2)), 2, false);

	switch (bits & 3) {
	case 0:
		return TEXT + bits % input_size / 4 * 4;
	case 1:
		return STACK + (bits & 0x3fc) * 4;
	default:
		return sign_extend(bits, 16) >> 2;
	}
}

bool ustack_copy(struct ustack *walk, void *to, unsigned long addr, size_t size)
{
	if (addr - TEXT < input_size) {
		memset(to, 0, size);
		memcpy(to, input + (addr - TEXT), min(size, input_size - (addr - TEXT)));
		return true;
	}
	if (addr - STACK >= STACK)
		return false;
	assert(size % sizeof(u64) == 0);
	for (size_t i = 0; i < size / sizeof(u64); i++) {
		u64 word = word_of(USTACK_NR_REGS + (addr - STACK) / sizeof(u64) + i);

		memcpy(to + i * sizeof(word), &word, sizeof(word));
	}
	return true;
}

void user_text_find(struct user_text *text, unsigned long addr)
{
	*text = (struct user_text){ .kind = USER_TEXT_NONE };
	if (addr - TEXT < input_size)
		*text = (struct user_text){
			.start = TEXT, .size = input_size, .kind = USER_TEXT_MUTABLE + *input % 2,
		};
}

unsigned long ustack_real_return(unsigned long ret, unsigned long sp)
{
	return ret;
}

struct trace {
	unsigned int nr;
	unsigned long ips[MAX_DEPTH];
};

static bool add(void *cookie, unsigned long ip)
{
	struct trace *trace = cookie;

	assert(ip - TEXT < input_size + 4);
	trace->ips[trace->nr++] = ip;
	return trace->nr < MAX_DEPTH;
}

static void take_trace(struct trace *trace, bool short_cut)
{
	struct ustack walk = {};

	for (int i = 0; i < USTACK_NR_REGS; i++)
		walk.frame.reg[i] = word_of(i);
	walk.frame.reg[_R1] = STACK + 256;
	walk.frame.ip = TEXT + input_size / 8 * 4;
	ustack_start(&walk, WALK_BUDGET);
	while (ustack_step(&walk) && add(trace, walk.frame.ip)) {
		if (short_cut && !ustack_follow_usual(&walk, add, trace))
			break;
	}
	assert(walk.budget >= -MAX_OVERDRAFT);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct trace slow = {}, fast = {};

	if (size < 8)
		return 0;
	input = data;
	input_size = size;
	take_trace(&slow, false);
	take_trace(&fast, true);
	assert(slow.nr == fast.nr && !memcmp(slow.ips, fast.ips, sizeof(slow.ips)));
	return 0;
}
