/* SPDX-License-Identifier: GPL-2.0 */
/* Deliberate faults, which show that the mix can fail */
#ifndef STRESS_DAMAGE_H
#define STRESS_DAMAGE_H

#include "judge.h"

/* Those that the members do themselves. The others are done to each sample. */
enum damage {
	DAMAGE_NONE,
	DAMAGE_RESULT,		/* a workload loses one round of its loop */
	DAMAGE_RACE,		/* "races" logs a choice that it did not make */
	DAMAGE_BREAKPOINT,	/* its breakpoints count one hit too many */
	DAMAGE_IDLE,		/* members do nothing */
	DAMAGE_UNREAD,		/* no sample reaches the judge */
	DAMAGE_REFUSED,		/* a branch stack is refused many times before it is granted */
	DAMAGE_LOST,		/* the ring is mostly paused, so the kernel loses samples */
	DAMAGE_CRASHED,		/* the children of "garbage" are killed */
};

extern enum damage damage;

/* Exits if there is no such kind. */
void damage_choose(const char *name);

/* Call once the board is set up. */
void damage_start(void);

/* Returns how many times to judge it: a damaged one often, so that a short run can break a cap. */
int damage_sample(struct evidence *evidence);

#endif
