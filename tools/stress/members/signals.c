// SPDX-License-Identifier: GPL-2.0
/* Handlers that interrupt the work and each other, and do work of their own */
#include <signal.h>
#include <sys/time.h>

#include "choice.h"
#include "events.h"
#include "job.h"
#include "lib/arch.h"

static struct job handler_job;
static unsigned int raised;

static void handle(int sig, siginfo_t *info, void *context)
{
	if (CONTEXT_IS_STEPPING((ucontext_t *)context))
		fail("a changed result: a signal frame shows that the task was being stepped");
	job_run(handler_job);
	if (sig == SIGUSR1)
		__atomic_fetch_add(&raised, 1, __ATOMIC_RELAXED);
	count(OPERATIONS, 1);
}

/* Without SA_SIGINFO, s390 makes another kind of frame. */
static void handle_plainly(int sig)
{
	job_run(handler_job);
	count(OPERATIONS, 1);
}

static void make_alternate_stack(void)
{
	static char room[256 * 1024];

	MUST(!sigaltstack(&(stack_t){ .ss_sp = room, .ss_size = sizeof(room) }, NULL));
}

static void install(int sig, bool plain)
{
	struct sigaction action = { .sa_flags = SA_RESTART | (one_in(2) ? SA_ONSTACK : 0) };

	if (plain) {
		action.sa_handler = handle_plainly;
	} else {
		action.sa_sigaction = handle;
		action.sa_flags |= SA_SIGINFO;
	}
	MUST(!sigaction(sig, &action, NULL));
}

/* Once only: a repeating timer could leave a slow machine no time between handlers. */
static void alarm_in(long microseconds)
{
	struct itimerval timer = { .it_value.tv_usec = microseconds };

	MUST(!setitimer(ITIMER_REAL, &timer, NULL));
}

static void take_signals(void)
{
	unsigned int steps = 1 + choose_below(12);
	struct events events;

	/* Three deep routes would not fit the program's own list of calls. */
	handler_job = job_choose();
	handler_job.route %= NR_ROUTES - 1;
	install(SIGALRM, one_in(2));
	install(SIGUSR1, false);
	raised = 0;

	events_open(&events, 0, -1, false);
	for (unsigned int i = 0; i < steps; i++) {
		alarm_in(1 + choose_below(2000));
		job_run(job_choose());
		MUST(!raise(SIGUSR1));
		alarm_in(0);
		events_disturb(&events);
	}
	events_close(&events);
	if (raised != steps)
		fail("a changed result: %u signals were handled, of %u", raised, steps);
}

const struct member signals_member = {
	.name = "signals",
	.setup = make_alternate_stack,
	.round = take_signals,
	.needs = NEEDS_KNOWN_CHAINS | NEEDS(RESULTS),
	.takes_signals = true,
};
