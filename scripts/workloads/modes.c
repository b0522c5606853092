// SPDX-License-Identifier: GPL-2.0
/* modes MODE MILLISECONDS: spends that time in functions that a burst could favour or starve */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pace.h"

#define ROUNDS		64
#define THREADS		300
#define THREAD_STACK	(256 << 10)

/* Keeps the compiler from dropping or merging the steps that lead to @x. */
#define KEEP(x) asm volatile("" : "+r"(x))

static uint64_t counter;

static inline void loop(int steps)
{
	uint64_t x = 1;

	KEEP(steps);
	while (steps--) {
		x = scramble(x);
		KEEP(x);
	}
}

static OUT_OF_LINE void coin_tosses(int steps)
{
	static uint64_t state;
	uint64_t x = state;

	while (steps--) {
		x = scramble(x);
		if (x & 1)
			KEEP(x);
	}
	state = x;
}

static OUT_OF_LINE void unrolled(void)
{
	uint64_t x = 1;

#pragma GCC unroll 32
	for (int i = 0; i < 32; i++) {
		KEEP(x);
		x = scramble(x);
	}
	KEEP(x);
}

static OUT_OF_LINE void rolled(void)
{
	loop(32);
}

static OUT_OF_LINE void before(void)
{
	loop(12);
}

static OUT_OF_LINE void after(void)
{
	loop(12);
}

static OUT_OF_LINE void add_atomically(void)
{
	__atomic_add_fetch(&counter, 1, __ATOMIC_SEQ_CST);
}

static OUT_OF_LINE void store(char *byte)
{
	*byte = 1;
}

/* A steady clock would lock on to a steady loop, and a plain recording would be no reference. */
static inline int about(int mean)
{
	static uint64_t state;

	state = scramble(state);
	return state % (2 * mean + 1);
}

/* Between two ticks, the pauses must vary by as much as a round takes. A few long ones do that. */
static inline void vary_the_pace(void)
{
	int steps = about(16);

	loop(steps ? steps % 4 : about(48));
}

static void batch_cpu(void)
{
	coin_tosses(2000);
}

static void batch_shape(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		unrolled();
		rolled();
		vary_the_pace();
	}
}

static OUT_OF_LINE void halve_repeatedly(void)
{
	double start = 1e9;

	asm volatile("" : "+m"(start));
	for (double x = start; x > 1; x /= 2)
		asm volatile("");
}

static void batch_float(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		halve_repeatedly();
		rolled();
		vary_the_pace();
	}
}

static void batch_sys(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		before();
		getppid();
		after();
		vary_the_pace();
	}
}

static void batch_atomic(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		before();
		add_atomically();
		after();
	}
}

/* About as many of loop()'s as take the time of a page fault */
#define FAULT_STEPS	600

static void batch_fault(void)
{
	size_t page = getpagesize(), size = 16 * page;
	static char *area;

	if (!area)
		area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (area == MAP_FAILED || madvise(area, size, MADV_DONTNEED))
		err(1, "cannot get fresh pages");
	for (size_t at = 0; at < size; at += page) {
		before();
		store(area + at);
		after();
		vary_the_pace();
	}
	/* A batch lasts for about a tick, and a fault far outlasts the short pauses. */
	loop(about(FAULT_STEPS / 2));
}

/* Each half lasts for several ticks. */
static void batch_phases(void)
{
	coin_tosses(20000);
	for (int i = 0; i < 1000; i++) {
		vary_the_pace();
		getppid();
	}
}

static void *take_turns(void *unused)
{
	for (int turns = about(20); turns; turns--) {
		coin_tosses(about(200));
		add_atomically();
		sched_yield();
	}
	return unused;
}

static void batch_threads(void)
{
	pthread_t threads[THREADS];
	pthread_attr_t attr;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, THREAD_STACK);
	for (int i = 0; i < THREADS; i++) {
		errno = pthread_create(&threads[i], &attr, take_turns, NULL);
		if (errno)
			err(1, "pthread_create");
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	pthread_attr_destroy(&attr);
}

static OUT_OF_LINE void rally(int from, int to)
{
	char ball;

	for (int i = 0; i < 2000; i++) {
		if (read(from, &ball, 1) != 1)
			err(1, "read");
		coin_tosses(about(100));
		if (write(to, &ball, 1) != 1)
			err(1, "write");
	}
}

static void batch_pingpong(void)
{
	int there[2], back[2], status;
	pid_t child;

	if (pipe(there) || pipe(back) || write(there[1], "", 1) != 1)
		err(1, "pipe");
	child = fork();
	if (child < 0)
		err(1, "fork");
	if (!child) {
		rally(there[0], back[1]);
		_exit(0);
	}
	rally(back[0], there[1]);
	if (wait(&status) != child || status)
		errx(1, "the other player failed");
	for (int end = 0; end < 2; end++) {
		close(there[end]);
		close(back[end]);
	}
}

static const struct mode {
	const char *name;
	void (*batch)(void);
} modes[] = {
	{ "cpu", batch_cpu },
	{ "shape", batch_shape },
	{ "float", batch_float },
	{ "sys", batch_sys },
	{ "atomic", batch_atomic },
	{ "fault", batch_fault },
	{ "phases", batch_phases },
	{ "threads", batch_threads },
	{ "pingpong", batch_pingpong },
	{}
};

int main(int argc, char **argv)
{
	const struct mode *mode = modes;
	uint64_t end;

	if (argc != 3)
		errx(2, "usage: modes MODE MILLISECONDS");
	while (mode->name && strcmp(mode->name, argv[1]))
		mode++;
	if (!mode->name)
		errx(2, "there is no mode '%s'", argv[1]);

	end = now_ms() + atoi(argv[2]);
	while (goes_on_until(end))
		mode->batch();
	return 0;
}
