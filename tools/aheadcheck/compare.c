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
	u64 ip;
	struct look_ahead_value reg[X86_LA_NR_REGS];
	struct x86_la_vector vector[16];
};

struct x86_look_ahead leg = { .la.read = read_tracee };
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
	for (int i = 0; i < 15; i++)
		printf("%02x%s", last_code[i], i < 14 ? " " : "): ");
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	exit(EXIT_WRONG);
}

void get_regs(u64 regs[X86_LA_NR_REGS])
{
	const struct user_regs_struct *r = &tracee.regs;
	const u64 in_order[X86_LA_NR_REGS] = {
		r->rax, r->rcx, r->rdx, r->rbx, r->rsp, r->rbp, r->rsi, r->rdi,
		r->r8, r->r9, r->r10, r->r11, r->r12, r->r13, r->r14, r->r15,
		r->eflags, r->fs_base, r->gs_base,
	};

	memcpy(regs, in_order, sizeof(in_order));
}

bool read_tracee(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		 enum look_ahead_access access)
{
	return tracee_read(to, addr, size);
}

static void begin_and_adjust(struct look_ahead *la)
{
	x86_look_ahead_arch.begin(la);
	if (adjust_start)
		adjust_start();
}

static bool step_and_note(struct look_ahead *la)
{
	struct state *state = &foreseen[nr_foreseen];

	if (nr_foreseen == most_foreseen || !x86_look_ahead_arch.step(la))
		return false;
	nr_foreseen++;
	state->ip = la->ip;
	memcpy(state->reg, la->reg, sizeof(state->reg));
	memcpy(state->vector, leg.vector, sizeof(state->vector));
	return true;
}

/* Look ahead from where the tracee is. @adjust may change what is known at the start. */
bool foresee(unsigned int most_insns, void (*adjust)(void))
{
	static struct look_ahead_arch noting;
	u64 regs[X86_LA_NR_REGS];

	noting = x86_look_ahead_arch;
	noting.begin = begin_and_adjust;
	noting.step = step_and_note;
	leg.la.arch = &noting;
	nr_foreseen = 0;
	most_foreseen = most_insns;
	adjust_start = adjust;
	get_regs(regs);
	look_ahead_new_record(&leg.la, false);
	return look_ahead_run(&leg.la, tracee.regs.rip, regs, DEPTH);
}

static void compare_value(const char *what, u64 which, struct look_ahead_value value, u64 real)
{
	if ((value.bits ^ real) & value.known)
		wrong("%s %#llx is %#llx, not %#llx under the mask %#llx", what, which, real,
		      value.bits, value.known);
}

static void compare_state(const struct state *state)
{
	static const struct x86_la_vector nothing_known[16];
	u64 regs[X86_LA_NR_REGS], vectors[16][4];
	unsigned int words;

	compare_value("the ip after", last_ip, look_ahead_known(state->ip), tracee.regs.rip);
	get_regs(regs);
	for (int i = 0; i < X86_LA_NR_REGS; i++) {
		compare_value("register", i, state->reg[i], regs[i]);
		tally.regs_known += i < 16 && state->reg[i].known == ~0ULL;
	}
	if (!memcmp(state->vector, nothing_known, sizeof(nothing_known)))
		return;
	words = tracee_get_vectors(vectors);
	for (int i = 0; i < 16; i++) {
		for (int word = 0; word < words; word++)
			compare_value("vector word", i << 4 | word, state->vector[i].word[word],
				      vectors[i][word]);
	}
}

/* Returns true if the last instruction was a taken branch, which must be number @nr. */
static bool compare_branch(unsigned int nr)
{
	int type = truth_branch(last_code, last_ip, tracee.regs.rip);
	const struct look_ahead_branch *branch = &leg.la.branch[nr];
	bool listed = nr < leg.la.taken && branch->from == last_ip && branch->to == tracee.regs.rip;

	if (type == MAYBE_TAKEN)
		type = listed ? PERF_BR_COND : NOT_TAKEN;
	if (type != NOT_TAKEN && (!listed || branch->type != type))
		wrong("branch %u, of type %d to %#llx, is not in the record", nr, type,
		      tracee.regs.rip);
	return type != NOT_TAKEN;
}

static void compare_stop(unsigned int insns, unsigned int branches)
{
	bool is_there = tracee.regs.rip == leg.la.stop.ip, is_due = insns == leg.la.stop.insns;
	u64 regs[X86_LA_NR_REGS];
	int confirmed;

	if (is_there != is_due)
		wrong("the stop is not first reached after %u instructions", leg.la.stop.insns);
	if (!is_due)
		return;
	get_regs(regs);
	confirmed = look_ahead_confirm(&leg.la, tracee.regs.rip, regs);
	if (confirmed != branches)
		wrong("%d branches are confirmed, but %u ran", confirmed, branches);
	tally.branches += branches;
	tally.legs++;
}

static void compare_stores(void)
{
	for (unsigned int i = 0; i < leg.la.nr_stores && !leg.la.last; i++) {
		struct look_ahead_store store = leg.la.store[i];
		u64 real;

		store.value.known &= store.written;
		if (store.value.known && !tracee_read(&real, store.addr, sizeof(real)))
			wrong("the leg stored to %#llx, where there is no memory", store.addr);
		if (store.value.known)
			compare_value("the word at", store.addr, store.value, real);
	}
}

/* Step along what was foreseen. Returns TRAPPED if nothing else happened. */
enum event follow(void)
{
	unsigned int branches = 0;

	for (unsigned int i = 0; i < nr_foreseen; i++) {
		enum event event;

		last_ip = tracee.regs.rip;
		if (!tracee_read(last_code, last_ip, sizeof(last_code)))
			wrong("the leg ran where there is no code");
		event = tracee_step();
		if (event != TRAPPED)
			return event;
		compare_state(&foreseen[i]);
		if (i < leg.la.stop.insns) {
			branches += branches < DEPTH && compare_branch(branches);
			compare_stop(i + 1, branches);
		}
		tally.insns++;
	}
	compare_stores();
	return TRAPPED;
}
