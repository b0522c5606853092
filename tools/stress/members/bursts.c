// SPDX-License-Identifier: GPL-2.0
/*
 * Branch stacks at their full depth. Among so many busy tasks a context switch
 * ends most bursts early, so this one runs at real-time priority, with pauses.
 */
#include <sched.h>
#include <unistd.h>

#include "branch_stack/branches.h"
#include "choice.h"
#include "events.h"

#define TURNS		8
#define LOOP_ROUNDS	100000

/* It rests this many times as long as it has worked. */
#define REST		2

static void become_real_time(void)
{
	MUST(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }));
}

static void take_bursts(void)
{
	struct perf_event_attr attr = branch_attr(choose_burst_filter());
	struct watch watch;
	double began;

	attr.sample_period = stretch * (100000 + choose_below(200000));
	attr.sample_max_stack = 127;
	choose_placement(&attr);
	watch_open(&watch, &attr, 0, -1, NULL);
	for (int i = 0; i < TURNS; i++) {
		began = seconds();
		known_loop(LOOP_ROUNDS);
		watch_drain(&watch);
		usleep(REST * 1e6 * (seconds() - began));
	}
	watch_close(&watch);
}

const struct member bursts_member = {
	.name = "bursts",
	.setup = become_real_time,
	.round = take_bursts,
	.needs = NEEDS(BRANCHES),
};
