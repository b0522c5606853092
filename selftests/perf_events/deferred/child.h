/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A process with a known stack
 *
 * It calls down to act(), stops there with SIGSTOP, and once continued does one
 * thing and exits, all without leaving that function.
 */
#ifndef SELFTESTS_DEFERRED_CHILD_H
#define SELFTESTS_DEFERRED_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

#define CALLERS	4

enum action {
	GETPPID,
	SPIN,		/* until told to finish */
	SLEEP,		/* in nanosleep(), again and again, until told to finish */
	SIGNAL,		/* take one, and return from its handler */
	EXEC,
	CALL_PROBED,
};

/* Shared with the child */
struct child {
	enum action action;
	bool page_out;		/* the callers' code and stack, before it stops */
	bool traced;
	bool finish;

	/* What the child notes. The addresses are innermost first. */
	bool paged_out;
	unsigned long return_address[CALLERS];
};

extern const char __start_child_act[], __stop_child_act[];
extern char __start_child_callers[];
void probed(void);

/* Returns once the child has stopped, or -1. */
pid_t child_start(struct child *child);

#endif
