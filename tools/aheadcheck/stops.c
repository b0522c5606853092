// SPDX-License-Identifier: GPL-2.0
/*
 * Takes records at a program's ticks as a back end would, with a real hardware
 * breakpoint for each stop. To compare the cost, every other tick steps instead.
 */
#include <err.h>
#include <stdio.h>

#include "aheadcheck.h"

/* A stop that has not come after this many ticks never will. */
#define MAX_TICKS	3
/* Give up on a record after this many traps. */
#define MAX_TRAPS	4096

#define TARGET_STOPS	0.15
#define TARGET_COST	0.05
#define TARGET_PERCENT	2

struct method {
	unsigned long records, branches, advances, traps;
	double seconds;
};

static struct method ahead, stepping;
static unsigned long in_one_trap, dropped, interpreted, pages;
static double looking;

static bool step_and_count(struct look_ahead *la)
{
	interpreted++;
	return INTERPRETER.step(la);
}

/* Stepping is not to be charged for a copy of the page at each step, so keep the last one. */
static const u8 *code_at(u64 ip)
{
	static u8 code[SMALL_PAGE + TRUTH_BYTES];
	static u64 start;
	static pid_t pid;

	if (pid != tracee.pid || ip - start >= SMALL_PAGE) {
		pid = tracee.pid;
		start = ip - ip % SMALL_PAGE;
		if (!tracee_read(code, start, sizeof(code)))
			errx(EXIT_TROUBLE, "cannot read the code at %#llx", ip);
	}
	return code + (ip - start);
}

/* This and the next return the branches that they add, or less than 0 to end the record. */
static int by_step(unsigned int wanted)
{
	u64 from = cpu_ip();

	tracee_clear_breakpoint();
	if (!survived(tracee_step(code_at(from))))
		return -1;
	return truth_branch(code_at(from), from, cpu_ip()) >= 0;
}

static int by_leg(unsigned int wanted)
{
	enum event event = TICKED;
	u64 regs[NR_REGS];
	int branches = -1;
	bool found;

	cpu_get_regs(regs);
	pages -= tracee.pages_read;
	looking -= wall_seconds() - tracee.copying;
	found = look_ahead_run(&leg.la, cpu_ip(), regs, wanted);
	looking += wall_seconds() - tracee.copying;
	pages += tracee.pages_read;
	if (!found)
		return by_step(wanted);

	for (int ticks = 0; event == TICKED && ticks < MAX_TICKS; ticks++)
		event = ticks ? tracee_continue() : tracee_run_to(leg.la.stop.ip);
	if (survived(event) && event == TRAPPED) {
		cpu_get_regs(regs);
		branches = look_ahead_confirm(&leg.la, cpu_ip(), regs);
	}
	dropped += branches < 0;
	return MIN(branches, (int)wanted);
}

/* Returns the number of traps. A record in which the program ends does not count. */
static unsigned int record(struct method *method, int (*advance)(unsigned int wanted))
{
	double start = cpu_seconds(0) + cpu_seconds(tracee.pid);
	unsigned long before = tracee.traps;
	unsigned int branches = 0, traps = 0;
	int more = 0;

	while (more >= 0 && branches < DEPTH && traps < MAX_TRAPS) {
		more = advance(DEPTH - branches);
		method->advances++;
		branches += MAX(more, 0);
		traps = tracee.traps - before;
	}
	tracee_clear_breakpoint();
	if (!tracee.pid)
		return 0;
	method->seconds += cpu_seconds(0) + cpu_seconds(tracee.pid) - start;
	method->records++;
	method->branches += branches;
	method->traps += traps;
	return traps;
}

/* A benchmark reports a target that it misses, and does not fail for it. */
static void report(const char *what, double figure, double target)
{
	printf("%s: %.3f, %s %.2f\n", what, figure,
	       figure <= target ? "within the target of" : "WHICH MISSES THE TARGET OF", target);
}

static void record_ahead(char **argv)
{
	static struct look_ahead_arch counting;

	counting = INTERPRETER;
	counting.step = step_and_count;
	leg.la.arch = &counting;
	next_tick(argv);
	look_ahead_new_record(&leg.la, false);
	in_one_trap += record(&ahead, by_leg) == 1;
}

static void report_stops(void)
{
	double branches = ahead.branches;

	printf("%lu records of %.2f branches; %.1f%% took one stop; %lu legs were dropped\n",
	       ahead.records, branches / ahead.records, 100.0 * in_one_trap / ahead.records,
	       dropped);
	printf("looking ahead for a branch: %.1f instructions, %.2f pages read\n",
	       interpreted / branches, pages / branches);
	report("stops for a branch", ahead.traps / branches, TARGET_STOPS);
}

/* Without the times, which mean nothing under emulation */
void count_stops(unsigned long samples, char **argv)
{
	while (ahead.records < samples)
		record_ahead(argv);
	report_stops();
}

/* What a kernel would take, which neither wakes a tracer nor copies pages */
static void estimate_overhead(void)
{
	double tick = seconds_for_a_tick(), interpreting = looking / ahead.records;
	double stops = seconds_for_a_stop() * ahead.traps / ahead.records;

	printf("microseconds for a sample: %.1f for its tick, %.1f to look ahead, %.1f to stop\n",
	       1e6 * tick, 1e6 * interpreting, 1e6 * stops);
	report("estimated percent of the time at 1 kHz",
	       100 * 1000 * (tick + interpreting + stops), TARGET_PERCENT);
}

void bench(unsigned long samples, char **argv)
{
	double cost, stepping_cost;

	while (ahead.records < samples) {
		record_ahead(argv);
		next_tick(argv);
		record(&stepping, by_step);
	}

	cost = 1e6 * ahead.seconds / ahead.branches;
	stepping_cost = 1e6 * stepping.seconds / stepping.branches;
	report_stops();
	printf("stepping for a branch: %.1f instructions, %.1f traps with those of repeats\n",
	       1.0 * stepping.advances / stepping.branches,
	       1.0 * stepping.traps / stepping.branches);
	printf("microseconds for a branch: %.1f, and %.0f by stepping\n", cost, stepping_cost);
	report("share of stepping's cost", cost / stepping_cost, TARGET_COST);
	estimate_overhead();
}
