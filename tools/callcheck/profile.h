/* SPDX-License-Identifier: GPL-2.0 */
/* Samples a program, and gives each user stack as its reader would get it. */
#ifndef CALLCHECK_PROFILE_H
#define CALLCHECK_PROFILE_H

#include "process.h"

#define MAX_ENTRIES 256

enum reader { READ_CHAIN, READ_BPF, READ_LBR };

struct request {
	char *events;		/* a list, with commas */
	enum reader reader;
	unsigned int samples;
	char **command;
};

struct user_stack {
	int pid;
	bool in_child;		/* of a task that the program started */
	bool false_marker;	/* a reader would take what follows for no user's stack */
	u64 pc;			/* by the registers */
	size_t count;
	u64 ips[MAX_ENTRIES];
};

void profile(const struct request *request, void (*on_stack)(const struct user_stack *));

#endif
