// SPDX-License-Identifier: GPL-2.0
/* Inherited events, on children that fork, start threads, exec, exit and are killed */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "child.h"
#include "choice.h"
#include "events.h"
#include "job.h"

#define CHILDREN	3

static void *run_forever(void *job)
{
	for (;;)
		job_run(*(struct job *)job);
	return NULL;
}

static int await_death(unsigned long seed)
{
	struct job job = job_choose();

	return !run_forever(&job);
}

/* The thread is still at work when the process exits or execs. */
static int leave_a_thread(unsigned long seed)
{
	static struct job job;
	pthread_t thread;

	job = job_choose();
	MUST(!pthread_create(&thread, NULL, run_forever, &job));
	child_job();
	return seed & 1 ? child_exec(seed) : 0;
}

static int fork_again(unsigned long seed)
{
	struct child child = child_start(child_main, seed);

	child_release(&child);
	child_job();
	child_finish(&child);
	return 0;
}

static void raise_children(void)
{
	static int (*const bodies[])(unsigned long) = {
		child_main, child_exec, leave_a_thread, fork_again,
	};
	struct child children[CHILDREN];
	struct events events[GUEST_CPUS];
	int status;

	for (int cpu = 0; cpu < GUEST_CPUS; cpu++)
		events_open(&events[cpu], 0, cpu, true);
	for (int i = 0; i < CHILDREN; i++) {
		int (*body)(unsigned long) = i ? CHOOSE(bodies) : await_death;

		children[i] = child_start(body, choose_word());
		child_release(&children[i]);
		count(OPERATIONS, 1);
	}
	for (int i = 0; i < 4; i++) {
		usleep(choose_below(5000));
		events_disturb(&events[i % GUEST_CPUS]);
	}

	MUST(!kill(children[0].pid, SIGKILL));
	status = child_wait(&children[0]);
	if (status != SIGKILL)
		fail("a changed result: a killed child ended with wait status %#x", status);
	/* One CPU's events go while the children live. */
	events_close(&events[1]);
	for (int i = 1; i < CHILDREN; i++)
		child_finish(&children[i]);
	events_close(&events[0]);
}

const struct member forks_member = {
	.name = "forks",
	.round = raise_children,
	.needs = NEEDS_KNOWN_CHAINS | NEEDS(RESULTS),
};
