// SPDX-License-Identifier: GPL-2.0
/* A debugger that attaches to a profiled task, steps it, and lets it go again */
#include <signal.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>
#include <asm/ptrace.h>

#include "child.h"
#include "choice.h"
#include "events.h"
#include "job.h"
#include "machine.h"

#define VISITS	4

static bool *dismissed;

static void share_flag(void)
{
	dismissed = mmap(NULL, sizeof(*dismissed), PROT_READ | PROT_WRITE,
			 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	MUST(dismissed != MAP_FAILED);
}

static int work_until_dismissed(unsigned long seed)
{
	choices_start(seed, 0, 0);
	do {
		child_job();
	} while (!__atomic_load_n(dismissed, __ATOMIC_RELAXED));
	return 0;
}

static void resume_until(const struct child *child, int request, int stop)
{
	int status;

	MUST(!ptrace(request, child->pid, NULL, NULL));
	status = child_wait(child);
	if (!WIFSTOPPED(status) || status >> 8 != stop)
		fail("a changed result: request %#x led to wait status %#x", request, status);
	count(OPERATIONS, 1);
}

/*
 * A trap that is left over kills the child once it is detached. Where a step
 * ends is not checked, since QEMU's s390 runs on after a relative branch.
 */
static void visit(const struct child *child)
{
	MUST(!ptrace(PTRACE_SEIZE, child->pid, NULL, NULL));
	resume_until(child, PTRACE_INTERRUPT, SIGTRAP | PTRACE_EVENT_STOP << 8);
	for (int steps = choose_below(8); steps; steps--) {
		bool single = one_in(2) && can_single_step(child->pid);

		resume_until(child, single ? PTRACE_SINGLESTEP : LONGEST_STEP, SIGTRAP);
	}
	MUST(!ptrace(PTRACE_DETACH, child->pid, NULL, NULL));
}

static void debug_child(void)
{
	struct events events;
	struct child child;

	*dismissed = false;
	child = child_start(work_until_dismissed, choose_word());
	events_open(&events, child.pid, -1, false);
	child_release(&child);
	for (int i = 0; i < VISITS; i++) {
		usleep(choose_below(20000));
		visit(&child);
		events_disturb(&events);
	}
	__atomic_store_n(dismissed, true, __ATOMIC_RELAXED);
	child_finish(&child);
	events_close(&events);
}

const struct member ptrace_member = {
	.name = "ptrace",
	.setup = share_flag,
	.round = debug_child,
	.needs = NEEDS_KNOWN_CHAINS | NEEDS(RESULTS),
};
