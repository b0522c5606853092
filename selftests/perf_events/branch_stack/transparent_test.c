// SPDX-License-Identifier: GPL-2.0
/* A program that is being stepped must behave as if it were not. */

#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/rseq.h>
#include <sys/time.h>
#include <ucontext.h>

#include "transparent.h"
#include "uprobe.h"

static unsigned long signals, stepping_frames;

static void count_frame(int sig, siginfo_t *info, void *context)
{
	__atomic_fetch_add(&signals, 1, __ATOMIC_RELAXED);
	if (CONTEXT_IS_STEPPING((ucontext_t *)context))
		__atomic_fetch_add(&stepping_frames, 1, __ATOMIC_RELAXED);
}

static int handle(int sig, void (*handler)(int, siginfo_t *, void *))
{
	struct sigaction action = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART };

	return sigaction(sig, &action, NULL);
}

static int alarm_every(long microseconds)
{
	struct itimerval timer = { { 0, microseconds }, { 0, microseconds } };

	return handle(SIGALRM, count_frame) ?: setitimer(ITIMER_REAL, &timer, NULL);
}

TRANSPARENT(signals)
{
	ASSERT_EQ(0, alarm_every(2000));
	while (more_to_do() || (signals < 200 && seconds() < deadline))
		ASSERT_TRUE(work());
	EXPECT_LE(200, signals);
	EXPECT_EQ(0, stepping_frames);
}

/* Few enough branches before the system call for a burst to be under way at it */
TRANSPARENT(system_calls)
{
	ASSERT_EQ(0, handle(SIGUSR1, count_frame));
	while (more_to_do()) {
		for (int i = 0; i < 50; i++) {
			known_loop(100);
			ASSERT_EQ(0, raise(SIGUSR1));
		}
	}
	EXPECT_EQ(0, stepping_frames);
}

TRANSPARENT(fork_exec_exit)
{
	int status;

	ASSERT_EQ(0, handle(SIGUSR1, count_frame));
	while (more_to_do()) {
		ASSERT_TRUE(work());
		if (!fork()) {
			if (raise(SIGUSR1) || stepping_frames || !work())
				_exit(1);
			execlp("true", "true", NULL);
			_exit(2);
		}
		ASSERT_LT(0, wait(&status));
		ASSERT_EQ(0, status);
	}
}

static char *guarded;

static void unprotect(int sig, siginfo_t *info, void *context)
{
	count_frame(sig, info, context);
	mprotect(guarded, getpagesize(), PROT_READ | PROT_WRITE);
}

TRANSPARENT(faults)
{
	unsigned long stores = 0, size = getpagesize();

	guarded = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, guarded);
	ASSERT_EQ(0, handle(SIGSEGV, unprotect));
	while (more_to_do()) {
		for (int i = 0; i < 20; i++, stores++) {
			ASSERT_EQ(0, madvise(guarded, size, MADV_DONTNEED));
			ASSERT_EQ(0, mprotect(guarded, size, PROT_NONE));
			known_loop(100);
			ASSERT_EQ(1, __atomic_add_fetch(guarded, 1, __ATOMIC_SEQ_CST));
		}
	}
	EXPECT_EQ(stores, signals);
	EXPECT_EQ(0, stepping_frames);
}

/* On powerpc the kernel makes the store, and must not where the program could not. */
TRANSPARENT(compare_and_swap_on_a_protected_page)
{
	unsigned long stores = 0, size = getpagesize(), *word;

	guarded = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, guarded);
	word = (unsigned long *)guarded;
	ASSERT_EQ(0, handle(SIGSEGV, unprotect));
	while (more_to_do()) {
		for (int i = 0; i < 20; i++, stores++) {
			ASSERT_EQ(0, mprotect(guarded, size, PROT_READ));
			/* Long enough to attract ticks, whose bursts begin after it */
			ramp(0, 0);
			across_a_compare_and_swap.run(1, word, 0);
		}
	}
	EXPECT_EQ(stores, signals);
	EXPECT_EQ(stores, *word);
}

static unsigned long counter;

/* In one doubleword, so that a store of the wrong width or in the wrong place shows */
static struct {
	__u8 byte, untouched;
	__u16 half;
	__u32 word;
} narrow __attribute__((__aligned__(8)));

#define ADD_BY_SWAPPING(ptr)								\
do {											\
	__typeof__(*(ptr)) old_ = __atomic_load_n(ptr, __ATOMIC_RELAXED);		\
											\
	while (!__atomic_compare_exchange_n(ptr, &old_, old_ + 1, false,		\
					    __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))	\
		;									\
} while (0)

static void *add_atomically(void *cpu)
{
	unsigned long added;

	pin(*(int *)cpu);
	for (added = 0; !stopped(); added++) {
		ADD_BY_SWAPPING(&counter);
		ADD_BY_SWAPPING(&narrow.word);
		ADD_BY_SWAPPING(&narrow.half);
		ADD_BY_SWAPPING(&narrow.byte);
	}
	return (void *)added;
}

/* A swap that claimed success without its store, or stored twice, would break the lock. */
static void *add_under_a_lock(void *cpu)
{
	static int lock;
	unsigned long added = 0;

	pin(*(int *)cpu);
	while (!stopped()) {
		int unlocked = 0;

		if (!__atomic_compare_exchange_n(&lock, &unlocked, 1, false, __ATOMIC_ACQUIRE,
						 __ATOMIC_RELAXED))
			continue;
		counter++;
		added++;
		__atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
	}
	return (void *)added;
}

static void *add_restartably(void *unused)
{
	unsigned long added = 0;
	char *thread_pointer;
	struct rseq *area;

	GET_THREAD_POINTER(thread_pointer);
	area = (void *)(thread_pointer + __rseq_offset);
	/* On one CPU, where only a missed restart could lose a count */
	pin(cpus[0]);
	while (!stopped())
		added += rseq_increment(&counter, &area->rseq_cs);
	return (void *)added;
}

/* Returns how many additions two threads believe they made. Each is offered a CPU. */
static unsigned long race(void *(*add)(void *))
{
	unsigned long total = 0;
	pthread_t threads[2];
	void *added;

	for (int i = 0; i < 2; i++) {
		if (pthread_create(&threads[i], NULL, add, &cpus[i]))
			abort();
	}
	while (more_to_do())
		usleep(20000);
	__atomic_store_n(&stop, true, __ATOMIC_RELAXED);
	for (int i = 0; i < 2; i++) {
		pthread_join(threads[i], &added);
		total += (unsigned long)added;
	}
	return total;
}

TRANSPARENT(atomics)
{
	unsigned long total = race(add_atomically);

	EXPECT_LT(0, total);
	EXPECT_EQ(total, counter);
	EXPECT_EQ((__u32)total, narrow.word);
	EXPECT_EQ((__u16)total, narrow.half);
	EXPECT_EQ((__u8)total, narrow.byte);
	EXPECT_EQ(0, narrow.untouched);
}

#if HAS_RESERVATIONS
static void *add_in_other_forms(void *cpu)
{
	unsigned long added;

	pin(*(int *)cpu);
	for (added = 0; !stopped(); added += 2) {
		across_a_subtract_and_swap.run(1, &counter, 0);
		across_a_conditional_add.run(1, &counter, 0);
	}
	return (void *)added;
}

TRANSPARENT(other_forms_of_compare_and_swap)
{
	unsigned long total = race(add_in_other_forms);

	EXPECT_LT(0, total);
	EXPECT_EQ(total, counter);
}
#endif

TRANSPARENT(spin_lock)
{
	unsigned long total = race(add_under_a_lock);

	EXPECT_LT(0, total);
	EXPECT_EQ(total, counter);
}

TRANSPARENT(rseq)
{
	unsigned long total;

	ASSERT_NE(0, __rseq_size);
	total = race(add_restartably);
	EXPECT_LT(0, total);
	EXPECT_EQ(total, counter);
}

/* Step a child 99 times, then let it finish. Returns how often it stopped, or -1. */
static long count_steps(void)
{
	long steps = 0;
	int status;
	pid_t child;

	child = fork();
	if (!child) {
		/* Only this is sampled with branches, and the steps take far longer. */
		for (int i = 0; i < (LOOKS_AHEAD ? 50 : 5); i++)
			work();
		ptrace(PTRACE_TRACEME, 0, NULL, NULL);
		raise(SIGSTOP);
		_exit(!work());
	}
	while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
		if (WSTOPSIG(status) != (steps ? SIGTRAP : SIGSTOP))
			return -1;
		ptrace(++steps < 100 ? PTRACE_SINGLESTEP : PTRACE_CONT, child, NULL, NULL);
	}
	return status ? -1 : steps;
}

/* One SIGTRAP too many, or one too few, changes the count. */
TRANSPARENT(ptrace_stepping)
{
	while (more_to_do())
		ASSERT_EQ(100, count_steps());
}

TRANSPARENT(uprobes)
{
	int entry = uprobe_open(odds_loop, 0), ret = uprobe_open(odds_loop, 1);
	int target = uprobe_open((void *)known_edges[2].to, 0);
	__u64 calls = 0, hits;

	ASSERT_LE(0, entry);
	ASSERT_LE(0, ret);
	ASSERT_LE(0, target);
	for (int i = 0; i < nr_cpus; i++)
		ASSERT_EQ(0, uprobes_settle(cpus[i]));
	for (; more_to_do(); calls++) {
		ASSERT_TRUE(work());
		known_loop(5);
	}
	ASSERT_EQ(sizeof(hits), read(entry, &hits, sizeof(hits)));
	EXPECT_EQ(calls, hits);
	ASSERT_EQ(sizeof(hits), read(ret, &hits, sizeof(hits)));
	EXPECT_EQ(calls, hits);
	ASSERT_EQ(sizeof(hits), read(target, &hits, sizeof(hits)));
	EXPECT_EQ(5 * calls, hits);
}

static int open_and_close(void)
{
	struct perf_event_attr attr = branch_attr(BR(IND_JUMP));
	__u64 period = 100000;
	int fd;

	/* Nothing matches, so that the bursts are long and the close lands in one. */
	attr.sample_period = period;
	fd = event_open(&attr, -1, cpus[1], -1);
	if (fd < 0)
		return fd;
	usleep(2000);
	ioctl(fd, PERF_EVENT_IOC_PERIOD, &period);
	usleep(2000);
	close(fd);
	usleep(2000);
	return 0;
}

TRANSPARENT(events_closed_in_a_burst)
{
	WHILE_ANOTHER_CPU_WORKS(open_and_close);
}

TEST_HARNESS_MAIN
