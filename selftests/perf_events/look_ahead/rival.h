/* SPDX-License-Identifier: GPL-2.0 */
/* A thread or a process that does one thing over and over, on another CPU than the test's */
#ifndef SELFTESTS_LOOK_AHEAD_RIVAL_H
#define SELFTESTS_LOOK_AHEAD_RIVAL_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

struct rival {
	/* Returns 0 or -1. A failure ends the rival. */
	int (*act)(unsigned int random_bits);
	bool is_process;

	int cpu;
	bool started, dismissed;
	pthread_t thread;
	pid_t pid;
};

bool has_two_cpus(void);

/* Pins the caller too. These return 0, or -1 if they or the rival have failed. */
int rival_start(struct rival *rival);
int rival_stop(struct rival *rival);

unsigned int random_bits(void);

#endif
