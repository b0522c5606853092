// SPDX-License-Identifier: GPL-2.0
/* Compares stretches of a real program, which runs freely from each to its next tick. */
#include <err.h>
#include <stdio.h>

#include "aheadcheck.h"

#define STRETCH		5000
/* A program that ends this often without a tick is too short. */
#define MAX_RESTARTS	100

/* Returns false if the program has ended. */
bool survived(enum event event)
{
	if (event == FAULTED)
		errx(EXIT_TROUBLE, "the program got a signal (%s), which cannot be followed",
		     strsignal(tracee.signal));
	return event != GONE;
}

/* Run the program to its next tick, starting it again whenever it ends. */
void next_tick(char **argv)
{
	for (int restarts = 0; restarts < MAX_RESTARTS; ) {
		if (!tracee.pid) {
			tracee_exec(argv);
			restarts++;
		}
		if (survived(tracee_continue()) && !cpu_will_restart())
			return;
	}
	errx(EXIT_TROUBLE, "%s ends before it can be sampled", *argv);
}

static void step_over(void)
{
	u8 code[TRUTH_BYTES];

	if (!tracee_read(code, cpu_ip(), sizeof(code)))
		errx(EXIT_TROUBLE, "cannot read the code at %#llx", cpu_ip());
	survived(tracee_step(code));
}

void check_program(unsigned long insns, char **argv)
{
	unsigned long stretches = 0, stepped = 0;

	/* The first stretch is the dynamic linker's. */
	for (tracee_exec(argv); tally.insns < insns; next_tick(argv)) {
		unsigned long end = tally.insns + stepped + STRETCH;

		while (tracee.pid && tally.insns + stepped < end) {
			if (cpu_will_restart() || !foresee(LOOK_AHEAD_BUDGET, NULL)) {
				step_over();
				stepped++;
			} else if (!survived(follow())) {
				wrong("the program ended in a leg");
			}
		}
		stretches++;
		if (stepped > insns)
			wrong("most instructions are not understood");
	}
	printf("%lu instructions and %lu branches agree, in %lu legs of %lu stretches\n",
	       tally.insns, tally.branches, tally.legs, stretches);
	printf("%lu more were not understood; %.2f%% of the general registers were known\n",
	       stepped, 100.0 * tally.regs_known / NR_GENERAL / tally.insns);
}
