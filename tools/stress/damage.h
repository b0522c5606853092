/* SPDX-License-Identifier: GPL-2.0 */
/* Deliberate faults, which show that the mix can fail */
#ifndef STRESS_DAMAGE_H
#define STRESS_DAMAGE_H

#include "sampler.h"

enum damage {
	DAMAGE_NONE,
	DAMAGE_BRANCH,		/* a branch is left out */
	DAMAGE_CALL,		/* so is a call, in call-stack mode */
	DAMAGE_FRAME,		/* or a frame */
	DAMAGE_LEAK,		/* a branch comes from the kernel */
	DAMAGE_DEPTH,		/* a chain is longer than was asked for */
	DAMAGE_RESULT,		/* a workload loses one round of its loop */
	DAMAGE_IDLE,		/* members do nothing */
	DAMAGE_UNREAD,		/* no sample reaches the judge */
	NR_DAMAGES
};

extern enum damage damage;
extern const char *const damage_names[NR_DAMAGES];

void damage_sample(struct sample *sample, struct perf_event_attr *attr);

#endif
