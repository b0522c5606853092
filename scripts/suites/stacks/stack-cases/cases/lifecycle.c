// SPDX-License-Identifier: GPL-2.0
/*
 * lifecycle fork|clone|return|thread: starts one task after another, and each ends at once. A
 * task that has a new stack starts in clone(), with no caller. With "return", it also ends there,
 * and then has the address of the function after it, which on s390x is umount().
 *
 *	task < spawn < main
 *	_[eE]xit < leave < task
 *	child: task < libc.so.6
 *	child: task < *clone < (root)
 *	child: *clone < (root)
 *	child: nothing < libc.so.6
 *	child: nothing < *clone < (root)
 *	child: umount < (root)
 *	child: routine < libc.so.6
 */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "case.h"

static char stack[PAGE] __attribute__((__aligned__(16)));

FUNCTION void leave(void)
{
	_exit(0);
}

FUNCTION int task(void *unused)
{
	leave();
	return sink++;
}

FUNCTION int nothing(void *unused)
{
	return 0;
}

FUNCTION void *routine(void *unused)
{
	return NULL;
}

FUNCTION void spawn(const char *mode)
{
	pthread_t thread;

	if (!strcmp(mode, "thread")) {
		if (pthread_create(&thread, NULL, routine, NULL) || pthread_join(thread, NULL))
			errx(1, "cannot run a thread");
		return;
	}
	if (!strcmp(mode, "clone"))
		clone(task, stack + sizeof(stack), SIGCHLD, NULL);
	else if (!strcmp(mode, "return"))
		clone(nothing, stack + sizeof(stack), SIGCHLD, NULL);
	else if (!fork())
		task(NULL);
	if (wait(NULL) < 0)
		err(1, "wait");
}

int main(int argc, char **argv)
{
	uintptr_t above_libc = ((uintptr_t)&argc - (32 << 20)) & -PAGE;

	/* A fork locks the mappings in rising order, so these keep all code locked for long. */
	for (int i = 0; i < 200; i++) {
		if (mmap((void *)(above_libc - i * PAGE), PAGE, PROT_READ,
			 MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
			err(1, "mmap");
	}
	ready();
	for (;;) {
		spawn(argv[1]);
		/* A steady clock would lock on to a steady loop, and sample the same few places. */
		for (long i = random() % 8192; i; i--)
			sink++;
	}
}
