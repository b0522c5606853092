// SPDX-License-Identifier: GPL-2.0
#include "branch_stack/branches.h"
#include "choice.h"
#include "damage.h"
#include "job.h"
#include "member.h"

#define ODDS_MULTIPLIER		0x5851f42d4c957f2d

/* A round of known_loop() takes about as long as this many of odds_loop(). */
#define KNOWN_LOOP_COST		3

struct chain routes[NR_ROUTES];

/* Each route ends in a function of its own, so that its first return address names it. */
#define ROUTE_END(name)						\
static __attribute__((noipa)) void name(struct probe *opaque)	\
{								\
	struct job *job = (void *)opaque;			\
								\
	ENTER();						\
	job->result = job->loop(job->rounds, job->seed);	\
	LEAVE();						\
}

ROUTE_END(end_0)
ROUTE_END(end_1)
ROUTE_END(end_2)
ROUTE_END(end_3)

static __attribute__((noipa)) void take_route(struct job *job)
{
	static void (*const ends[NR_ROUTES])(struct probe *) = { end_0, end_1, end_2, end_3 };
	static const unsigned int depths[NR_ROUTES] = { 1, 5, 14, 130 };

	descend(depths[job->route], ends[job->route], (void *)job);
}

static noinline unsigned long note_route(unsigned long route, unsigned long unused)
{
	static struct probe probe;

	ENTER();
	probe_expect(&probe);
	routes[route] = probe.expected;
	LEAVE();
	return 0;
}

void routes_learn(void)
{
	for (unsigned int i = 0; i < NR_ROUTES; i++)
		take_route(&(struct job){ .route = i, .rounds = i, .loop = note_route });
}

/* What lies between the two is never run here. */
bool in_odds_loop(unsigned long address)
{
	return address >= (unsigned long)odds_loop && address < (unsigned long)rseq_increment;
}

struct job job_choose(void)
{
	struct job job = { .loop = odds_loop };

	job.route = one_in(16) ? NR_ROUTES - 1 : choose_below(NR_ROUTES - 1);
	job.rounds = 1000 + choose_below(200000);
	job.seed = choose_word();
	return job;
}

/* What odds_loop() should return, by squaring its step instead of repeating it */
static unsigned long right_result(unsigned long rounds, unsigned long value)
{
	for (unsigned long times = ODDS_MULTIPLIER, plus = 1; rounds; rounds >>= 1) {
		if (rounds & 1)
			value = value * times + plus;
		plus *= times + 1;
		times *= times;
	}
	return value;
}

void job_run(struct job job)
{
	unsigned long right = right_result(job.rounds, job.seed);

	job.rounds -= damage == DAMAGE_RESULT;
	take_route(&job);
	if (job.result != right)
		fail("a changed result: %#lx, not %#lx", job.result, right);
	known_loop(job.rounds / KNOWN_LOOP_COST + 1);
	count(RESULTS, 1);
}
