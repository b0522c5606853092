// SPDX-License-Identifier: GPL-2.0
/*
 * Threads of two processes take turns, so that many samples fall just after a context switch.
 *
 *	spin < work < libc.so.6
 *	*sched_yield < work
 */
#include <pthread.h>
#include <sched.h>

#include "case.h"

FUNCTION void spin(void)
{
	burn(500);
}

FUNCTION void *work(void *unused)
{
	while (sink != -1) {
		spin();
		sched_yield();
	}
	return NULL;
}

int main(void)
{
	pid_t child = fork();
	pthread_t thread;

	for (int i = 0; i < 4; i++) {
		if (pthread_create(&thread, NULL, work, NULL))
			errx(1, "cannot start a thread");
	}
	if (child)
		ready();
	return pthread_join(thread, NULL);
}
