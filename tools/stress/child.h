/* SPDX-License-Identifier: GPL-2.0 */
/* Child processes that compute, for a member to watch from outside */
#ifndef STRESS_CHILD_H
#define STRESS_CHILD_H

#include <sys/types.h>

#define CHILD_NAME	"stress-child"
#define CHILD_JOBS	6

struct child {
	pid_t pid;
	int gate;
};

/* The child waits for child_release(), then exits with the status @body(@seed). */
struct child child_start(int (*body)(unsigned long seed), unsigned long seed);
void child_release(struct child *child);

/* Returns the next wait status. */
int child_wait(const struct child *child);

/* Wait for the child, which must succeed. */
void child_finish(const struct child *child);

/* Bodies: call child_job() CHILD_JOBS times, directly or after an exec */
int child_main(unsigned long seed);
int child_exec(unsigned long seed);

void child_job(void);

/* Where child_job() returns to in those two */
unsigned long child_job_return(void);

#endif
