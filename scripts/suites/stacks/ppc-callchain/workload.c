// SPDX-License-Identifier: GPL-2.0
/* "workload MODE [long]" spends its time in one kind of place that is hard to unwind from. */
#define _GNU_SOURCE
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define OPAQUE		__attribute__((__noipa__))
#define NO_TAIL_CALL()	({ __asm__ __volatile__("" ::: "memory"); })

/* A long run makes small the share of the samples that exec() and the loader take. */
#define SHORT_RUN	(CLOCKS_PER_SEC / 5)
#define LONG_RUN	CLOCKS_PER_SEC

static clock_t run_time = SHORT_RUN;

/* Rounds of one length can keep step with the samples, which then see one place. */
static inline __attribute__((__always_inline__)) void vary_pace(unsigned int most)
{
	static unsigned int seed = 1;

	seed = seed * 1664525 + 1013904223;
	for (unsigned int delay = (seed >> 16) % most; delay; delay--)
		NO_TAIL_CALL();
}

static OPAQUE void leaf(void)
{
	for (int i = 0; i < 2000; i++)
		NO_TAIL_CALL();
}

static OPAQUE void nothing(void)
{
}

static OPAQUE void short_function(void)
{
	nothing();
	NO_TAIL_CALL();
}

static OPAQUE void epilogues(void)
{
	for (int i = 0; i < 100; i++)
		short_function();
}

/* Its link register is stale while it spins. */
static OPAQUE void after_call(void)
{
	nothing();
	for (int i = 0; i < 20000; i++)
		NO_TAIL_CALL();
}

static OPAQUE void call_clock_gettime(void)
{
	struct timespec now;

	for (int i = 0; i < 100; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

/* The vDSO passes this clock on to the kernel. */
static OPAQUE void call_cpu_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	NO_TAIL_CALL();
}

/* These two resolve straight to the vDSO, with no wrapper. */
static OPAQUE void call_gettimeofday(void)
{
	struct timeval now;

	for (int i = 0; i < 100; i++) {
		gettimeofday(&now, NULL);
		time(NULL);
	}
}

static OPAQUE void call_getcpu(void)
{
	unsigned int cpu, node;

	for (int i = 0; i < 100; i++)
		getcpu(&cpu, &node);
}

/* glibc's access() has no frame, and its getppid() has one. */
static OPAQUE void call_scv(void)
{
	if (access("/", F_OK))
		err(1, "access");
	getppid();
}

static OPAQUE void send_signal(void)
{
	vary_pace(32768);
	kill(getpid(), SIGUSR1);
	NO_TAIL_CALL();
}

static OPAQUE void empty_handler(int signal)
{
}

static OPAQUE void leaf_handler(int signal)
{
	leaf();
}

/* It takes longer than the signal's delivery, which other modes cover. */
static OPAQUE void calling_handler(int signal)
{
	for (int i = 0; i < 8; i++)
		after_call();
	leaf();
	NO_TAIL_CALL();
}

static OPAQUE void nesting_handler(int signal)
{
	if (signal == SIGUSR1)
		raise(SIGUSR2);
	else
		leaf();
	NO_TAIL_CALL();
}

static OPAQUE void vdso_handler(int signal)
{
	call_clock_gettime();
	call_gettimeofday();
}

static const struct mode {
	const char *name;
	void (*work)(void);
	void (*handler)(int signal);
	int flags;
} modes[] = {
	{ "after-call", after_call },
	{ "epilogues", epilogues },
	{ "scv", call_scv },
	{ "clock_gettime", call_clock_gettime },
	{ "cpu-clock", call_cpu_clock },
	{ "gettimeofday", call_gettimeofday },
	{ "getcpu", call_getcpu },
	{ "handler", send_signal, calling_handler },
	{ "leaf-handler", send_signal, leaf_handler, SA_SIGINFO },
	{ "nested", send_signal, nesting_handler },
	{ "trampoline", send_signal, empty_handler },
	{ "timer", call_clock_gettime, vdso_handler },
};

static OPAQUE void run(const struct mode *mode)
{
	clock_t end = clock() + run_time;

	while (clock() < end) {
		vary_pace(2048);
		for (int i = 0; i < 20; i++)
			mode->work();
	}
}

static void catch_signals(const struct mode *mode)
{
	struct sigaction action = { .sa_handler = mode->handler, .sa_flags = mode->flags };
	struct itimerval timer = { { 0, 701 }, { 0, 701 } };

	if (sigaction(SIGUSR1, &action, NULL) || sigaction(SIGUSR2, &action, NULL) ||
	    sigaction(SIGALRM, &action, NULL))
		err(1, "cannot catch signals");
	if (mode->work != send_signal && setitimer(ITIMER_REAL, &timer, NULL))
		err(1, "setitimer");
}

int main(int argc, char **argv)
{
	if (argc == 3 && !strcmp(argv[2], "long")) {
		run_time = LONG_RUN;
		argc--;
	}
	for (size_t i = 0; argc == 2 && i < sizeof(modes) / sizeof(*modes); i++) {
		if (strcmp(argv[1], modes[i].name))
			continue;
		if (modes[i].handler)
			catch_signals(&modes[i]);
		run(&modes[i]);
		return 0;
	}
	errx(2, "usage: workload MODE [long]");
}
