// SPDX-License-Identifier: GPL-2.0
/*
 * cycle MILLISECONDS: repeats a round of code in which everything runs equally often
 *
 * -DBRANCHES gives the taken branches of a round, not counting those of
 * the C library. -DOBSTACLES is a set of what lies between them.
 */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pace.h"

#if defined(__s390x__)
#define JUMP "j"
#elif defined(__powerpc64__) || defined(__aarch64__)
#define JUMP "b"
#elif defined(__x86_64__)
#define JUMP "jmp"
#else
#error "Name this architecture's unconditional jump"
#endif

enum {
	NONE = 0, SYSCALL = 1, FAULT = 2, ADD = 4, SWAP = 8, STRAIGHT = 16, ALL = 31,
	FLOAT = 32, SLEEP = 64, POOL = 128, STAGES = 256, HEAP = 512, COPY = 1024, MOVE = 2048,
	SIGNAL = 4096, SLOW = 8192, LENGTHY = 16384, MIXED = 32768,
	TWINS = MOVE,	/* which run.sh records with two events at once */
};

#define ROUNDS	64
/* Linux 7.3 skips a sleep that is over before it has begun, unless another timer is near. */
#define LEAST_SLEEP_US	10
/* A system call of 3, 13 or 32 ticks, in which the task takes no branch of its own */
#define LENGTHY_US	(OBSTACLES & SLOW ? 750 : OBSTACLES & LENGTHY ? 3250 : 8000)
#define THREADS	(OBSTACLES & POOL ? 100 : 1)
/* The call, the return and the loop are the round's other three branches. */
#define HOPS	(BRANCHES - 3)
/* The hops between two obstacles */
#define GAP	(HOPS / 5)

/* A block's instructions. Beside the C library's blocks, short ones get the fewest ticks. */
#define BLOCK	(OBSTACLES & (HEAP | COPY) ? 3 : 8)

/* Each block is reached by a jump. "\@" numbers the labels. */
asm(".macro hop size\n" JUMP " hop_\\@\n nop\n hop_\\@: .rept \\size - 1\n nop\n .endr\n .endm");

/* "%n", which negates, is the one way to print a bare number on every architecture. */
#define hop(count) \
	asm volatile(".rept -(%n0)\n hop -(%n1)\n .endr" : : "i"(count), "i"(BLOCK) : "memory")
#define mark(name)	asm volatile("mark_" name "_%=: nop" : : : "memory")
#define nops(count)	asm volatile(".rept -(%n0)\n nop\n .endr" : : "i"(count) : "memory")

static uint64_t word;

/*
 * Queuing a sleep's timer costs more if it is the first to expire. With sleeps of one
 * length, even a plain clock would strike twice as often in a part of the next round.
 */
static inline unsigned int varying_sleep(void)
{
	static uint64_t state;

	state = scramble(state);
	return LEAST_SLEEP_US + state % 64;
}

static inline void call_library(void)
{
	static char from[2048], to[sizeof(from)];
	size_t size = sizeof(from);
	void *result;

	asm volatile("" : "+r"(size) : "r"(from) : "memory");
	result = OBSTACLES & HEAP ? malloc(size) : memcpy(to, from, size);
	asm volatile("" : : "r"(result) : "memory");
	if (OBSTACLES & HEAP)
		free(result);
}

static char noise[16 << 20];
static size_t lengthy_size;

static inline void fill_with_noise(size_t size)
{
	if (syscall(SYS_getrandom, noise, size, 0) < 0)
		err(1, "getrandom");
}

/* One mixed call in eight is long. The round itself must not branch on that. */
static OUT_OF_LINE __attribute__((unused)) size_t next_size(void)
{
	static unsigned int calls;

	return (OBSTACLES & MIXED) && ++calls % 8 ? 16 : lengthy_size;
}

static void find_lengthy_size(void)
{
	uint64_t start = now_ms(), bytes;

	for (bytes = 0; now_ms() < start + 10; bytes += 4096)
		fill_with_noise(4096);
	lengthy_size = bytes * LENGTHY_US / 10000;
	if (lengthy_size > sizeof(noise))
		errx(1, "getrandom() is too fast");
}

static inline void change_cpu(void)
{
	static unsigned long mask = 1;

	mask ^= 3;
	if (sched_setaffinity(0, sizeof(mask), (cpu_set_t *)&mask))
		err(1, "sched_setaffinity");
}

static OUT_OF_LINE void one_round(const char *fresh_page)
{
	hop(GAP);
	if (OBSTACLES & SYSCALL) {
		getppid();
		mark("called");
	}
	if (OBSTACLES & (SLOW | LENGTHY | MIXED)) {
		fill_with_noise(next_size());
		mark("filled");
	}
	if (OBSTACLES & SLEEP) {
		usleep(varying_sleep());
		mark("slept");
	}
	if (OBSTACLES & POOL) {
		sched_yield();
		mark("yielded");
	}
	if (OBSTACLES & MOVE) {
		change_cpu();
		mark("moved");
	}
	if (OBSTACLES & SIGNAL)
		raise(SIGUSR1);
	if (OBSTACLES & (HEAP | COPY))
		call_library();
	hop(GAP);
	if (OBSTACLES & FAULT) {
		asm volatile("" : : "r"(*fresh_page));
		mark("faulted");
	}
	hop(GAP);
	if (OBSTACLES & ADD) {
		__atomic_add_fetch(&word, 1, __ATOMIC_SEQ_CST);
		mark("atomic_add");
	}
	hop(GAP);
	if (OBSTACLES & SWAP) {
		uint64_t seen = word;

		while (!__atomic_compare_exchange_n(&word, &seen, seen + 1, false,
						    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
			continue;
		mark("atomic_swap");
	}
	if (OBSTACLES & FLOAT) {
		double number = 1;

		asm volatile("" : "+m"(number));
		if (__builtin_expect(number * number < 0, 0))
			abort();
		mark("compared");
	}
	hop(HOPS - 4 * GAP);
	if (OBSTACLES & STRAIGHT) {
		nops(500);
		mark("halfway");
		nops(500);
		mark("straight");
	}
}

/* Each part lasts for several ticks. The two slow ones, which alone have labels, are alike. */
static OUT_OF_LINE void three_stages(void)
{
	uint64_t x = 1;

	for (int i = 0; i < 15000; i++) {
		x = scramble(x);
		asm volatile("" : "+r"(x));
	}
#pragma GCC unroll 1
	for (int i = 0; i < 100; i++) {
		hop(HOPS);
		nops(1000);
	}
#pragma GCC unroll 1
	for (int i = 0; i < 100; i++) {
		hop(HOPS);
		nops(1000);
	}
}

static void *repeat_until(void *end)
{
	size_t page = getpagesize(), size = ROUNDS * page;
	char *area = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		err(1, "mmap");
	while (goes_on_until(*(uint64_t *)end)) {
		if ((OBSTACLES & FAULT) && madvise(area, size, MADV_DONTNEED))
			err(1, "madvise");
		for (size_t at = 0; at < size; at += page) {
			if (OBSTACLES & STAGES)
				three_stages();
			else
				one_round(area + at);
		}
	}
	return NULL;
}

static void handler(int number __attribute__((__unused__)))
{
}

int main(int argc, char **argv)
{
	static uint64_t end;
	pthread_t thread;

	if (argc != 2)
		errx(2, "usage: cycle MILLISECONDS");
	signal(SIGUSR1, handler);
	if (OBSTACLES & (SLOW | LENGTHY | MIXED))
		find_lengthy_size();
	end = now_ms() + atoi(argv[1]);
	for (int i = 1; i < THREADS; i++) {
		errno = pthread_create(&thread, NULL, repeat_until, &end);
		if (errno)
			err(1, "pthread_create");
	}
	repeat_until(&end);
	return 0;
}
