/* SPDX-License-Identifier: GPL-2.0 */
/* Work whose result, branches and call chain are all known */
#ifndef STRESS_JOB_H
#define STRESS_JOB_H

#include "callchain/chain.h"

/* A route is a chain of calls that ends in odds_loop(). The last is deeper than any sample. */
#define NR_ROUTES	4

struct job {
	unsigned int route;
	unsigned long rounds, seed;
	unsigned long (*loop)(unsigned long rounds, unsigned long seed);
	unsigned long result;
};

/* Each route's return addresses, innermost first, as the program noted them */
extern struct chain routes[NR_ROUTES];
void routes_learn(void);
bool in_odds_loop(unsigned long address);

struct job job_choose(void);

/* Run the route and then known_loop(). A wrong result fails. Safe in a signal handler. */
void job_run(struct job job);

#endif
