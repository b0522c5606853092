// SPDX-License-Identifier: GPL-2.0
/*
 * Looks ahead through memory that libFuzzer makes up, which is both code and data. A leg
 * must stay within its own memory and its budget, and must not pass its stop on the way.
 */
#include <assert.h>

#include "fuzz.h"

#define BASE		0x10000ULL
/* The last instruction may be two blocks of code that copy 32 unaligned words. */
#define MOST_WORK	(LOOK_AHEAD_BUDGET + 2 + 4 * 32)

static struct arch_leg leg;
static const u8 *input;
static size_t input_size;
static unsigned int steps, reads;
static u64 path[LOOK_AHEAD_BUDGET];
/* The instructions that were passed since the leg's start last was, and where they end */
static unsigned int passes;
static u64 passed_to;

static bool read_input(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		       enum look_ahead_access access)
{
	assert(size == (access == LOOK_AHEAD_CODE ? LOOK_AHEAD_BLOCK : 8) && addr % size == 0);
	assert(++reads + steps <= la->work && la->work <= MOST_WORK);
	if (addr - BASE >= input_size)
		return false;
	memset(to, 0, size);
	memcpy(to, input + (addr - BASE), MIN(size, input_size - (addr - BASE)));
	return true;
}

static bool step_and_check(struct look_ahead *la)
{
	struct look_ahead_value before[NR_REGS];
	unsigned int stores = la->nr_stores, taken = la->taken;
	u64 ip = la->ip;

	assert(steps < LOOK_AHEAD_BUDGET);
	memcpy(before, la->reg, sizeof(before));
	if (INTERPRETER.step(la)) {
		assert(la->taken == taken + 1 ||
		       (la->taken == taken && la->ip - ip - 1 < LONGEST_STEP));
		assert(la->nr_stores <= LOOK_AHEAD_STORES);
		path[steps++] = la->ip;
		return true;
	}
	assert(la->ip == ip && la->nr_stores == stores && la->taken == taken);
	assert(!memcmp(before, la->reg, sizeof(before)));
	return false;
}

static bool pass_and_check(struct look_ahead *la)
{
	u64 ip = la->ip;
	bool passed = INTERPRETER.pass(la);

	assert(passed ? la->ip - ip - 1 < LONGEST_STEP : la->ip == ip);
	passes = (ip == la->start ? 0 : passes) + passed;
	passed_to = la->ip;
	return passed;
}

/* The registers come from the input's end, and are often addresses or small. */
static u64 register_of(int nr)
{
	const u8 *at = input + input_size - 2 - 2 * (nr % (input_size / 2));
	u64 bits = at[0] << 8 | at[1];

	if (bits & 1)
		return BASE + bits / 2 % input_size;
	return bits & 2 ? bits >> 8 : (u64)sign_extend64(bits >> 8, 7) << (bits >> 2 & 63);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct look_ahead_arch checking = INTERPRETER;
	struct look_ahead *la = &leg.la;
	u64 regs[NR_REGS];
	int branches;

	if (size < 4)
		return 0;
	input = data;
	input_size = size;
	steps = 0;
	reads = 0;
	for (int i = 0; i < NR_REGS; i++)
		regs[i] = register_of(i);
	checking.step = step_and_check;
	checking.pass = pass_and_check;
	la->arch = &checking;
	la->read = read_input;
	look_ahead_new_record(la, false);
	if (!fuzz_leg(&leg, BASE + 4, regs, data[1], data[0])) {
		assert(look_ahead_confirm(la, la->stop.ip, regs) < 0);
		return 0;
	}

	/* Skimming goes beyond what was interpreted. */
	assert(la->stop.insns <= steps ||
	       (!la->taken && la->stop.insns == passes && la->stop.ip == passed_to));
	for (unsigned int i = 0; i < MIN(la->stop.insns, steps); i++)
		assert((path[i] == la->stop.ip) == (i == la->stop.insns - 1));
	for (int i = 0; i < NR_REGS; i++)
		regs[i] = la->stop.reg[i].bits;
	branches = look_ahead_confirm(la, la->stop.ip, regs);
	assert(branches >= 0 && branches <= LOOK_AHEAD_BRANCHES);
	return 0;
}
