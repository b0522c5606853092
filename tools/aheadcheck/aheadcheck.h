/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AHEADCHECK_H
#define AHEADCHECK_H

#include "cpu.h"
#include "figures.h"
#include "tracee.h"
#include "truth.h"

/* What has been compared, and found to agree */
struct tally {
	unsigned long insns;
	unsigned long branches;
	unsigned long legs;
	unsigned long regs_known;	/* whole general registers, summed over the instructions */
};

/* compare.c. A difference ends the tool. */
extern struct arch_leg leg;
extern struct tally tally;
bool read_tracee(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		 enum look_ahead_access access);
bool foresee(unsigned int most_insns, void (*adjust)(void));
enum event follow(void);
void __attribute__((noreturn, format(printf, 1, 2))) wrong(const char *format, ...);

/* programs.c */
void next_tick(char **argv);
bool survived(enum event event);

/* The commands */
void check_program(unsigned long insns, char **argv);
void check_random(unsigned long insns, unsigned long seed);
void count_stops(unsigned long samples, char **argv);

#endif
