// SPDX-License-Identifier: GPL-2.0
/* Takes records at a program's ticks as a back end would, and counts their breakpoints. */
#include <err.h>

#include "aheadcheck.h"

/* A stop that has not come after this many ticks never will. */
#define MAX_TICKS	3

static struct records records;

/* This and the next return the branches that they add, or less than 0 to end the record. */
static int by_step(void)
{
	u64 from = cpu_ip();
	u8 code[TRUTH_BYTES];

	if (!tracee_read(code, from, sizeof(code)))
		errx(EXIT_TROUBLE, "cannot read the code at %#llx", from);
	tracee_clear_breakpoint();
	if (!survived(tracee_step(code)))
		return -1;
	return truth_branch(code, from, cpu_ip()) >= 0;
}

static int by_leg(unsigned int wanted)
{
	enum event event = TICKED;
	u64 regs[NR_REGS];
	int branches = -1;

	cpu_get_regs(regs);
	if (!look_ahead_run(&leg.la, cpu_ip(), regs, wanted))
		return by_step();

	for (int ticks = 0; event == TICKED && ticks < MAX_TICKS; ticks++)
		event = ticks ? tracee_continue() : tracee_run_to(leg.la.stop.ip);
	if (survived(event) && event == TRAPPED) {
		cpu_get_regs(regs);
		branches = look_ahead_confirm(&leg.la, cpu_ip(), regs);
	}
	records.dropped += branches < 0;
	return MIN(branches, (int)wanted);
}

/* A record in which the program ends does not count. */
static void record(void)
{
	unsigned long before = tracee.traps;
	unsigned int branches = 0;
	int more = 0;

	look_ahead_new_record(&leg.la, false);
	while (more >= 0 && branches < DEPTH && tracee.traps - before < MAX_TRAPS) {
		more = by_leg(DEPTH - branches);
		branches += MAX(more, 0);
	}
	tracee_clear_breakpoint();
	if (tracee.pid)
		count_record(&records, branches, tracee.traps - before);
}

void count_stops(unsigned long samples, char **argv)
{
	leg.la.arch = &INTERPRETER;
	while (records.count < samples) {
		next_tick(argv);
		record();
	}
	report_stops(&records);
}
