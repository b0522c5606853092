// SPDX-License-Identifier: GPL-2.0
/*
 * Foresees a whole leg while the tracee stands still, and then steps the tracee
 * along it. In lockstep, the real stores would cover up for the store buffer.
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "aheadcheck.h"

struct state {
	u8 code[TRUTH_BYTES];	/* of the instruction that led here */
	u64 ip;
	u64 passed_to;		/* the same by skimming, or 0 if that would end here */
	struct look_ahead_value reg[NR_REGS];
	struct look_ahead_value word[NR_WORDS];
};

struct arch_leg leg = { .la.read = read_tracee };
struct tally tally;

/* After each instruction that was interpreted, which may be some way past the stop */
static struct state foreseen[LOOK_AHEAD_BUDGET];
static unsigned int nr_foreseen, most_foreseen;
static void (*adjust_start)(void);

/* The instruction that is being compared */
static u64 last_ip;
static u8 last_code[TRUTH_BYTES];

void wrong(const char *format, ...)
{
	va_list args;

	printf("mismatch after %lu instructions, at %#llx (", tally.insns, last_ip);
	for (int i = 0; i < LONGEST_STEP; i++)
		printf("%02x%s", last_code[i], i < LONGEST_STEP - 1 ? " " : "): ");
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	exit(EXIT_WRONG);
}

bool read_tracee(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		 enum look_ahead_access access)
{
	return tracee_read(to, addr, size);
}

static void begin_and_adjust(struct look_ahead *la)
{
	INTERPRETER.begin(la);
	if (adjust_start)
		adjust_start();
}

static bool step_and_note(struct look_ahead *la)
{
	struct state *state = &foreseen[nr_foreseen];
	u64 ip = la->ip;

	if (nr_foreseen == most_foreseen)
		return false;
	state->passed_to = INTERPRETER.pass(la) ? la->ip : 0;
	la->ip = ip;
	if (!INTERPRETER.step(la))
		return false;
	if (!tracee_read(state->code, ip, sizeof(state->code)))
		wrong("the leg ran at %#llx, where there is no code", ip);
	nr_foreseen++;
	state->ip = la->ip;
	memcpy(state->reg, la->reg, sizeof(state->reg));
	for (int i = 0; i < NR_WORDS; i++)
		state->word[i] = *leg_word(&leg, i);
	return true;
}

/* Look ahead from where the tracee is. @adjust may change what is known at the start. */
bool foresee(unsigned int most_insns, void (*adjust)(void))
{
	static struct look_ahead_arch noting;
	u64 regs[NR_REGS];

	noting = INTERPRETER;
	noting.begin = begin_and_adjust;
	noting.step = step_and_note;
	leg.la.arch = &noting;
	nr_foreseen = 0;
	most_foreseen = most_insns;
	adjust_start = adjust;
	cpu_get_regs(regs);
	look_ahead_new_record(&leg.la, false);
	return look_ahead_run(&leg.la, cpu_ip(), regs, DEPTH);
}

static void compare_value(const char *what, u64 which, struct look_ahead_value value, u64 real)
{
	if ((value.bits ^ real) & value.known)
		wrong("%s %#llx is %#llx, not %#llx under the mask %#llx", what, which, real,
		      value.bits, value.known);
}

static void compare_state(const struct state *state)
{
	u64 regs[NR_REGS];

	compare_value("the ip after", last_ip, look_ahead_known(state->ip), cpu_ip());
	if (state->passed_to && state->passed_to != cpu_ip())
		wrong("skimming would go on at %#llx, not %#llx", state->passed_to, cpu_ip());
	cpu_get_regs(regs);
	for (int i = 0; i < NR_REGS; i++) {
		compare_value("register", i, state->reg[i], regs[i]);
		tally.regs_known += i < NR_GENERAL && state->reg[i].known == ~0ULL;
	}
}

/* They are slow to fetch, so only where they have changed, and at the end of the leg. */
static void compare_words(unsigned int nr)
{
	const struct state *state = &foreseen[nr];
	u64 words[NR_WORDS];

	if (nr && nr < nr_foreseen - 1 && !memcmp(state->word, state[-1].word, sizeof(state->word)))
		return;
	cpu_get_words(words);
	for (int i = 0; i < NR_WORDS; i++) {
		if (cpu_has_word(i))
			compare_value("vector word", i, state->word[i], words[i]);
	}
}

/* Returns true if the last instruction was a taken branch, which must be number @nr. */
static bool compare_branch(unsigned int nr)
{
	int type = truth_branch(last_code, last_ip, cpu_ip());
	const struct look_ahead_branch *branch = &leg.la.branch[nr];
	bool listed = nr < leg.la.taken && branch->from == last_ip && branch->to == cpu_ip();

	if (type == MAYBE_TAKEN)
		type = listed ? PERF_BR_COND : NOT_TAKEN;
	if (type != NOT_TAKEN && (!listed || branch->type != type))
		wrong("branch %u, of type %d to %#llx, is not in the record", nr, type, cpu_ip());
	return type != NOT_TAKEN;
}

static void compare_stop(unsigned int insns, unsigned int branches)
{
	bool is_there = cpu_ip() == leg.la.stop.ip, is_due = insns == leg.la.stop.insns;
	u64 regs[NR_REGS];
	int confirmed;

	if (is_there != is_due)
		wrong("the stop is not first reached after %u instructions", leg.la.stop.insns);
	if (!is_due)
		return;
	cpu_get_regs(regs);
	confirmed = look_ahead_confirm(&leg.la, cpu_ip(), regs);
	if (confirmed != branches)
		wrong("%d branches are confirmed, but %u ran", confirmed, branches);
	tally.branches += branches;
	tally.legs++;
}

static void compare_stores(void)
{
	for (unsigned int i = 1; i <= leg.la.nr_stores && !leg.la.last; i++) {
		struct look_ahead_store store = leg.la.store[i];
		u64 real;

		store.value.known &= store.written;
		if (store.value.known && !tracee_read(&real, store.addr, sizeof(real)))
			wrong("the leg stored to %#llx, where there is no memory", store.addr);
		if (store.value.known)
			compare_value("the word at", store.addr, store.value, real);
	}
}

static enum event follow_skim(void)
{
	for (unsigned int i = nr_foreseen; i < leg.la.stop.insns; i++) {
		enum event event;

		last_ip = cpu_ip();
		if (!tracee_read(last_code, last_ip, sizeof(last_code)))
			wrong("the leg skims memory that cannot be read");
		event = tracee_step(last_code);
		if (event != TRAPPED)
			return event;
		compare_stop(i + 1, compare_branch(0));
	}
	return TRAPPED;
}

/* Step along what was foreseen. Returns TRAPPED if nothing else happened. */
enum event follow(void)
{
	unsigned int branches = 0;

	for (unsigned int i = 0; i < nr_foreseen; i++) {
		enum event event;

		last_ip = cpu_ip();
		memcpy(last_code, foreseen[i].code, sizeof(last_code));
		event = tracee_step(last_code);
		if (event != TRAPPED)
			return event;
		compare_state(&foreseen[i]);
		compare_words(i);
		if (i < leg.la.stop.insns) {
			branches += compare_branch(branches);
			compare_stop(i + 1, branches);
		}
		tally.insns++;
	}
	compare_stores();
	return follow_skim();
}
