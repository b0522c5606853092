// SPDX-License-Identifier: GPL-2.0
/* A program whose stacks are known: "workload faults", or a place to spend time in. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#if defined(__s390x__)
#include "workload-s390x.h"
#elif defined(__powerpc64__)
#include "workload-ppc64le.h"
#else
#error "This architecture has no workload-ARCH.h"
#endif

#define OPAQUE		__attribute__((__noipa__))
#define KEEP_FRAME()	({ __asm__ __volatile__("" ::: "memory"); })

static void (*work)(void);

static OPAQUE char *fresh_page(void)
{
	return mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* One page fault, in a function with a frame */
static OPAQUE void probe(void)
{
	char *page = fresh_page();

	*page = 1;
	munmap(page, 1);
	KEEP_FRAME();
}

static OPAQUE int time_is_up(void)
{
	return clock() > CLOCKS_PER_SEC * 3 / 10;
}

static OPAQUE void spin(void)
{
	while (!time_is_up()) {
		for (int i = 0; i < 3000000; i++)
			KEEP_FRAME();
	}
}

static OPAQUE void in_vdso(void)
{
	struct timespec now;

	while (!time_is_up()) {
		for (int i = 0; i < 10000; i++)
			clock_gettime(CLOCK_MONOTONIC, &now);
	}
}

static OPAQUE void in_kernel(void)
{
	while (!time_is_up())
		getppid();
}

/* Its unwind rules deny that it has a caller, so any kernel seems to invent one. */
static OPAQUE void misdescribed(void)
{
	while (!time_is_up()) {
		__asm__ __volatile__(".cfi_remember_state; .cfi_undefined " RETURN_COLUMN);
		for (int i = 0; i < 3000000; i++)
			KEEP_FRAME();
		__asm__ __volatile__(".cfi_restore_state");
	}
}

/* The calls on either side keep the return address out of the registers. */
static OPAQUE void blind(void)
{
	getppid();
	loop_without_stack(300000);
	getppid();
	KEEP_FRAME();
}

/* Three tenths of the time, there is no stack for the kernel or the oracle to read. */
static OPAQUE void partly_blind(void)
{
	while (!time_is_up()) {
#pragma GCC unroll 1
		for (int i = 0; i < 700000; i++)
			KEEP_FRAME();
		blind();
	}
}

static OPAQUE void inner(void)
{
	work();
	KEEP_FRAME();
}

static OPAQUE void tail_caller(void)
{
	inner();
}

static OPAQUE void middle(void)
{
	tail_caller();
	KEEP_FRAME();
}

static OPAQUE void outer(void)
{
	middle();
	KEEP_FRAME();
}

static OPAQUE void top(void)
{
	outer();
	KEEP_FRAME();
}

static OPAQUE void handler(int signal)
{
	top();
	KEEP_FRAME();
}

static OPAQUE void *thread(void *unused)
{
	top();
	return NULL;
}

static OPAQUE void recurse(int depth)
{
	if (depth)
		recurse(depth - 1);
	else
		top();
	KEEP_FRAME();
}

static void in_child_thread(void)
{
	pthread_t id;

	if (fork()) {
		wait(NULL);
	} else {
		pthread_create(&id, NULL, thread, NULL);
		pthread_join(id, NULL);
	}
}

static void in_handler(int flags)
{
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handler, .sa_flags = flags }, NULL);
	raise(SIGUSR1);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";

	work = !strcmp(mode, "faults") ? probe : !strcmp(mode, "vdso") ? in_vdso :
	       !strcmp(mode, "kernel") ? in_kernel : !strcmp(mode, "lie") ? misdescribed : spin;
	if (!strcmp(mode, "blind"))
		work = partly_blind;
	if (!strcmp(mode, "signal"))
		in_handler(0);
	else if (!strcmp(mode, "rt-signal"))
		in_handler(SA_SIGINFO);
	else if (!strcmp(mode, "thread"))
		in_child_thread();
	else if (!strcmp(mode, "deep"))
		recurse(200);
	else
		for (int i = 0; i < 20; i++)
			top();
	return 0;
}
