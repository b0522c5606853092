// SPDX-License-Identifier: GPL-2.0
/*
 * One thread takes away another's stack and code while it is profiled. Both are
 * in a file, so the victim waits out each fault and still gets its result.
 */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "branch_stack/workload.h"
#include "choice.h"
#include "events.h"
#include "job.h"
#include "machine.h"

/* The file holds a copy of odds_loop(), and then the stack. */
#define CODE_SIZE	65536
#define AREA_SIZE	(CODE_SIZE + 131072)
#define PROT_ALL	(PROT_READ | PROT_WRITE | PROT_EXEC)
#define THEFTS		8

static int file;
static char *area;
static struct job job;
static bool done;

/* When the stack was out of anyone's reach in this round, by the samples' clock */
static struct span {
	unsigned long long from, to;
} spans[2 * THEFTS];
static unsigned int nr_spans;

/* When the stack first lost its page table entries in this round, or 0 */
static unsigned long long first_drop;

static unsigned long long now(void)
{
	struct timespec time;

	MUST(!clock_gettime(CLOCK_MONOTONIC, &time));
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

bool stack_was_stolen_at(unsigned long long time)
{
	for (unsigned int i = 0; i < nr_spans; i++) {
		if (time >= spans[i].from && time <= spans[i].to)
			return true;
	}
	return false;
}

bool stack_was_dropped_by(unsigned long long time)
{
	return first_drop && time >= first_drop;
}

static void end_span(unsigned long long from)
{
	spans[nr_spans++] = (struct span){ from, now() };
}

static void wait_for_memory(int sig, siginfo_t *info, void *context)
{
	if ((unsigned long)info->si_addr - (unsigned long)area >= AREA_SIZE)
		fail("a changed result: a fault at %p", info->si_addr);
	usleep(1000);
}

static void make_area(void)
{
	struct sigaction action = {
		.sa_sigaction = wait_for_memory,
		.sa_flags = SA_SIGINFO | SA_ONSTACK,
	};
	ssize_t size = (char *)rseq_increment - (char *)odds_loop;
	static char room[65536];

	file = memfd_create("area", 0);
	MUST(file >= 0);
	MUST(write(file, odds_loop, size) == size);
	MUST(!ftruncate(file, AREA_SIZE));
	area = mmap(NULL, AREA_SIZE, PROT_ALL, MAP_SHARED, file, 0);
	MUST(area != MAP_FAILED);
	MUST(!sigaltstack(&(stack_t){ .ss_sp = room, .ss_size = sizeof(room) }, NULL));
	MUST(!sigaction(SIGSEGV, &action, NULL));
}

/* The code and the stack are one mapping, which cannot be looked up while either is changed. */
static void steal(size_t offset, size_t size)
{
	size_t text_size = (STEALABLE_END - __executable_start) & -getpagesize();
	enum { UNMAP, PROTECT, DROP, DROP_TEXT, NR_WAYS } way = choose_below(NR_WAYS);
	bool is_stack = offset, takes_mapping = way == UNMAP || way == PROTECT;
	unsigned long long from = now();
	char *start = area + offset;

	if (is_stack && !first_drop)
		first_drop = from;
	switch (way) {
	case UNMAP:
		MUST(!munmap(start, size));
		break;
	case PROTECT:
		MUST(!mprotect(start, size, PROT_NONE));
		break;
	case DROP:
		MUST(!madvise(start, size, MADV_DONTNEED));
		break;
	default:
		MUST(!madvise((void *)__executable_start, text_size, MADV_DONTNEED));
	}
	if (takes_mapping)
		end_span(from);
	usleep(choose_below(3000));
	if (!(takes_mapping && is_stack))
		from = now();
	MUST(mmap(start, size, PROT_ALL, MAP_SHARED | MAP_FIXED, file, offset) == start);
	end_span(from);
	count(OPERATIONS, 1);
}

static void *thief(void *unused)
{
	for (int i = 0; i < THEFTS; i++) {
		usleep(choose_below(3000));
		if (one_in(2))
			steal(0, CODE_SIZE);
		else
			steal(CODE_SIZE, AREA_SIZE - CODE_SIZE);
	}
	__atomic_store_n(&done, true, __ATOMIC_RELAXED);
	return NULL;
}

static void victim(void)
{
	struct job in_the_copy = job;

	in_the_copy.loop = (void *)area;
	do {
		/* Frame pointers end at a page that is absent, so no chain here is known. */
		if (HAS_EXACT_CHAINS)
			job_run(job);
		job_run(in_the_copy);
	} while (!__atomic_load_n(&done, __ATOMIC_RELAXED));
}

static void rob_self(void)
{
	static ucontext_t home, away;
	struct events events;
	pthread_t thread;

	job = job_choose();
	done = false;
	nr_spans = 0;
	first_drop = 0;
	MUST(!getcontext(&away));
	away.uc_stack = (stack_t){ .ss_sp = area + CODE_SIZE, .ss_size = AREA_SIZE - CODE_SIZE };
	away.uc_link = &home;
	makecontext(&away, victim, 0);

	events_open(&events, 0, -1, false);
	MUST(!pthread_create(&thread, NULL, thief, NULL));
	MUST(!swapcontext(&home, &away));
	MUST(!pthread_join(thread, NULL));
	events_close(&events);
}

const struct member unmap_member = {
	.name = "unmap",
	.setup = make_area,
	.round = rob_self,
	.needs = (HAS_EXACT_CHAINS ? NEEDS_KNOWN_CHAINS : NEEDS(BRANCHES)) | NEEDS(RESULTS),
	.takes_signals = true,
};
