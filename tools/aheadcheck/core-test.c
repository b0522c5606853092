// SPDX-License-Identifier: GPL-2.0
/*
 * The core alone, under a toy instruction set with exclusive sequences, and no way
 * to pass a stop on the first instruction.
 */
#include <assert.h>
#include <stdio.h>
#include <linux/perf_look_ahead.h>

#define DEPTH	16
#define DATA	0x1000

/* An instruction is two bytes: one of these, and an operand. There is one register. */
enum { HALT, NOP, SET, DEC, BNZ, LOAD, STORE, PUSH, FORGET, RESERVE, RELEASE };

static struct look_ahead la;
static u8 text[16 * LOOK_AHEAD_BLOCK];
static u64 base;	/* the address of text, from which a branch's operand counts */
static u64 data;
static bool data_is_shared;
static unsigned int steps;

static bool toy_read(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		     enum look_ahead_access access)
{
	bool code = access == LOOK_AHEAD_CODE;

	if (code ? addr - base >= sizeof(text) : addr != DATA || data_is_shared)
		return false;
	memcpy(to, code ? (void *)(text + (addr - base)) : &data, size);
	return true;
}

static bool toy_step(struct look_ahead *la)
{
	struct look_ahead_value *reg = la->reg;
	unsigned int size = 2;
	const u8 *code = look_ahead_fetch(la, &size);

	steps++;
	if (size < 2 || *code == HALT || (*code == BNZ && !look_ahead_is_known(*reg)))
		return false;
	switch (*code) {
	case BNZ:
		if (!reg->bits)
			break;
		look_ahead_take(la, base + code[1], PERF_BR_COND);
		return true;
	case SET:
		*reg = look_ahead_known(code[1]);
		break;
	case DEC:
		reg->bits--;
		break;
	case LOAD:
		*reg = look_ahead_load(la, look_ahead_known(DATA), 8);
		break;
	case STORE:
		look_ahead_store(la, *reg, 1, look_ahead_known(code[1]));
		break;
	case PUSH:
		look_ahead_store(la, look_ahead_known(DATA + 8 * reg->bits), 8, *reg);
		break;
	case FORGET:
		*reg = LOOK_AHEAD_UNKNOWN;
		break;
	case RESERVE:
	case RELEASE:
		look_ahead_keep_stop(la);
		la->atomic = *code == RESERVE;
		break;
	}
	la->ip += 2;
	return true;
}

static bool toy_pass(struct look_ahead *la)
{
	unsigned int size = 2;
	const u8 *code = look_ahead_fetch(la, &size);

	if (size < 2 || *code == HALT || *code == BNZ || *code == RESERVE)
		return false;
	la->ip += 2;
	return true;
}

static struct look_ahead_arch toy = { .nr_regs = 1, .step = toy_step, .pass = toy_pass };

#define PROGRAM(...)	({ const u8 bytes[sizeof(text)] = { __VA_ARGS__ }; load(bytes); })

static void load(const u8 *program)
{
	memcpy(text, program, sizeof(text));
	memset(la.shunned, 0, sizeof(la.shunned));
	look_ahead_new_record(&la, false);
	steps = 0;
}

/* Returns the stop, or -1. */
static s64 run(u64 ip, u64 reg)
{
	return look_ahead_run(&la, ip, &reg, DEPTH) ? (s64)la.stop.ip : -1;
}

static int confirm(u64 ip, u64 reg)
{
	return look_ahead_confirm(&la, ip, &reg);
}

static void a_short_loop_is_one_leg(void)
{
	PROGRAM(DEC, 0, BNZ, 0, NOP, 0);
	assert(run(0, 100) == 4 && confirm(4, 0) == 99);
	assert(la.branch[DEPTH - 1].from == 2 && la.branch[DEPTH - 1].to == 0);
}

static void a_long_loop_is_explored_once(void)
{
	PROGRAM(DEC, 0, NOP, 0, BNZ, 0);
	assert(run(4, 1000000) == 2 && confirm(2, 999999) == 1 && steps <= LOOK_AHEAD_BUDGET);
	steps = 0;
	assert(run(0, 1000000) == 4 && confirm(4, 999999) == 0 && steps == 3);

	toy.passes_start = true;
	assert(run(0, 999999) == 0 && confirm(0, 999998) == 1);
	toy.passes_start = false;
}

static void the_budget_ends_a_leg(void)
{
	PROGRAM(LOAD, 0, LOAD, 0, LOAD, 0, LOAD, 0, BNZ, 0);
	data = 1;
	la.patience = -1;
	assert(run(0, 0) == 8 && la.work - LOOK_AHEAD_BUDGET < 2 && steps < la.work * 2 / 3);
}

static void some_legs_have_no_stop(void)
{
	PROGRAM(BNZ, 0);
	assert(run(0, 1) == -1 && confirm(0, 1) < 0);
	assert(run(2, 1) == -1 && run(DATA, 1) == -1);
}

/* As on powerpc, whose decoder computes nothing */
static void an_unknown_branch_is_the_stop(void)
{
	PROGRAM(FORGET, 0, NOP, 0, BNZ, 0);
	assert(run(0, 1) == 4 && confirm(4, 12345) == 0 && confirm(6, 12345) < 0);
}

static void no_stop_is_in_an_exclusive_sequence(void)
{
	PROGRAM(NOP, 0, RESERVE, 0, FORGET, 0, BNZ, 2, RELEASE, 0);
	assert(run(0, 0) == 2 && run(2, 0) == -1);
	PROGRAM(NOP, 0, RESERVE, 0, LOAD, 0, BNZ, 2, RELEASE, 0);
	data = 0;
	assert(run(0, 0) == 10);
}

/* The leg goes past each of these stops, and changes the register. */
static void a_stop_keeps_its_registers(void)
{
	PROGRAM(SET, 1, RESERVE, 0, FORGET, 0, BNZ, 2);
	assert(run(0, 0) == 2 && confirm(2, 1) == 0 && confirm(2, 2) < 0);
	PROGRAM(DEC, 0, BNZ, 0);
	assert(run(0, 1000000) == 2 && confirm(2, 999999) == 0 && confirm(2, 999998) < 0);
	PROGRAM(NOP, 0, DEC, 0, BNZ, 0);
	assert(run(4, 1000000) == 2 && confirm(2, 1000000) == 1 && confirm(2, 999999) < 0);

	/* The loop lies across two regions of the filter. */
	base = LOOK_AHEAD_VISITED_BITS - LOOK_AHEAD_BLOCK;
	PROGRAM([62] = DEC, 0, BNZ, 62);
	assert(run(base + 64, 1000000) == base + 62);
	assert(confirm(base + 62, 1000000) == 1 && confirm(base + 62, 999999) < 0);
	base = 0;
}

static void a_lost_store_ends_the_leg(void)
{
	PROGRAM(FORGET, 0, STORE, 0, NOP, 0);
	assert(run(0, 0) == 4);
	PROGRAM(PUSH, 0, DEC, 0, BNZ, 0);
	assert(run(0, LOOK_AHEAD_STORES) == 6);
	assert(run(0, LOOK_AHEAD_STORES + 1) == 4 && la.stop.taken == 0);
}

static void changed_code_is_not_run(void)
{
	PROGRAM(STORE, HALT, NOP, 0, NOP, 0);
	assert(run(0, DATA) == 6 && run(0, 4) == 2);
}

static void a_race_that_shows_drops_the_leg(void)
{
	PROGRAM(LOAD, 0, BNZ, 6, NOP, 0);
	data = 1;
	assert(run(0, 0) == 6 && confirm(6, 1) == 1 && confirm(6, 0) < 0);
}

/* Here the register is 7 on either path, so only read() can prevent a false branch. */
static void refused_memory_decides_nothing(void)
{
	PROGRAM(LOAD, 0, BNZ, 6, NOP, 0, SET, 7);
	data = 1;
	assert(run(0, 0) == 8 && confirm(8, 7) == 1);
	data_is_shared = true;
	assert(run(0, 0) == 2 && confirm(2, 0) == 0);
	data_is_shared = false;
}

static void an_exact_record_does_not_run_on(void)
{
	PROGRAM(DEC, 0, BNZ, 0, NOP, 0);
	look_ahead_new_record(&la, true);
	assert(run(0, 100) == 2 && confirm(2, 99) == 0);
}

static void a_store_to_refused_memory_may_not_last(void)
{
	PROGRAM(PUSH, 0, LOAD, 0, BNZ, 0, NOP, 0);
	assert(run(0, 0) == 8);
	data_is_shared = true;
	assert(run(0, 0) == 4);
	data_is_shared = false;
}

static void a_task_is_found_only_where_it_passes_once(void)
{
	unsigned int taken;

	PROGRAM(NOP, 0, DEC, 0, BNZ, 2, NOP, 0, NOP, 0);
	assert(run(0, 3) == 10);
	assert(look_ahead_locate(&la, 0, &taken) && taken == 0);
	assert(!look_ahead_locate(&la, 4, &taken) && taken == 0);
	assert(look_ahead_locate(&la, 8, &taken) && taken == 2);
	assert(!look_ahead_locate(&la, 12, &taken) && taken == 0);
}

static void straight_code_is_measured_to_its_taken_branch(void)
{
	u64 reg = 1;

	PROGRAM(NOP, 0, NOP, 0, BNZ, 0, NOP, 0, NOP, 0);
	assert(look_ahead_is_straight(&la, 0, &reg, 3) && !look_ahead_is_straight(&la, 0, &reg, 4));
	reg = 0;
	assert(look_ahead_is_straight(&la, 0, &reg, 8));
}

static void a_round_that_leaves_no_trace_is_noted(void)
{
	PROGRAM(NOP, 0, BNZ, 0);
	assert(run(0, 1) == 2 && la.idles);
	PROGRAM(DEC, 0, BNZ, 0);
	assert(run(0, 3) == 4 && !la.idles);
}

static void a_long_loop_is_shunned_for_a_while(void)
{
	unsigned int explored = 0;

	PROGRAM(NOP, 0, DEC, 0, BNZ, 2);
	for (int record = 0; record < 64; record++) {
		look_ahead_new_record(&la, false);
		steps = 0;
		assert(run(2, 1000000) == 4);
		explored += steps > 2;
	}
	assert(explored == 2);
}

/* Or each round of a copy would interpret as many more as the store buffer holds. */
static void a_loop_that_fills_the_store_buffer_is_shunned(void)
{
	PROGRAM(NOP, 0, PUSH, 0, DEC, 0, BNZ, 2);
	assert(run(2, 1000) == 6 && steps > LOOK_AHEAD_STORES);
	steps = 0;
	assert(run(2, 999) == 6 && steps == 3);
}

/* A branch at 0 leads to @count instructions, and then to another branch. Returns its address. */
static u64 load_block(unsigned int count)
{
	PROGRAM(BNZ, 2);
	memset(text + 2, DEC, 2 * count);
	text[2 + 2 * count] = BNZ;
	return 2 + 2 * count;
}

static void a_long_block_is_skimmed(void)
{
	u64 end = load_block(500);

	assert(run(2, 1000) == end && confirm(end, 12345) == 0);
	assert(la.stop.insns == 500 && steps < 50);
}

static void branches_are_confirmed_before_skimming(void)
{
	u64 end = load_block(500), stop = run(0, 1000), passed = stop / 2 - 1;

	assert(stop < end && confirm(stop, 1000 - passed) == 1 && confirm(stop, 12345) < 0);
	/* So is one that is not taken. */
	stop = run(0, 0);
	assert(stop < end && confirm(stop, 1 - stop / 2) == 0 && confirm(stop, 12345) < 0);
}

static void a_short_block_is_interpreted(void)
{
	u64 end = load_block(100);

	assert(run(2, 100) == end + 2 && confirm(end + 2, 0) == 0 && confirm(end + 2, 1) < 0);
}

#define RUN(test)	(test(), puts(#test))

int main(void)
{
	la.arch = &toy;
	la.read = toy_read;
	RUN(a_short_loop_is_one_leg);
	RUN(a_long_loop_is_explored_once);
	RUN(the_budget_ends_a_leg);
	RUN(some_legs_have_no_stop);
	RUN(an_unknown_branch_is_the_stop);
	RUN(no_stop_is_in_an_exclusive_sequence);
	RUN(a_stop_keeps_its_registers);
	RUN(a_lost_store_ends_the_leg);
	RUN(changed_code_is_not_run);
	RUN(a_race_that_shows_drops_the_leg);
	RUN(refused_memory_decides_nothing);
	RUN(a_round_that_leaves_no_trace_is_noted);
	RUN(a_long_loop_is_shunned_for_a_while);
	RUN(a_loop_that_fills_the_store_buffer_is_shunned);
	RUN(an_exact_record_does_not_run_on);
	RUN(a_store_to_refused_memory_may_not_last);
	RUN(a_task_is_found_only_where_it_passes_once);
	RUN(straight_code_is_measured_to_its_taken_branch);
	RUN(a_long_block_is_skimmed);
	RUN(branches_are_confirmed_before_skimming);
	RUN(a_short_block_is_interpreted);
	return 0;
}
