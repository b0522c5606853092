// SPDX-License-Identifier: GPL-2.0
/* A program that is being stepped must behave as if it were not. */

#include <link.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/rseq.h>
#include <sys/time.h>
#include <ucontext.h>

#include "transparent.h"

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

static unsigned long counter;

static void *add_atomically(void *unused)
{
	unsigned long added, old;

	for (added = 0; !stopped(); added++) {
		do {
			old = __atomic_load_n(&counter, __ATOMIC_RELAXED);
		} while (!__atomic_compare_exchange_n(&counter, &old, old + 1, false,
						      __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
		known_loop(2);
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

/* Returns how many additions two threads believe they made. */
static unsigned long race(void *(*add)(void *))
{
	unsigned long total = 0;
	pthread_t threads[2];
	void *added;

	for (int i = 0; i < 2; i++) {
		if (pthread_create(&threads[i], NULL, add, NULL))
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
		for (int i = 0; i < 10; i++)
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

static int to_file_offset(struct dl_phdr_info *info, size_t size, void *data)
{
	unsigned long *addr = data;

	for (int i = 0; i < info->dlpi_phnum; i++) {
		const Elf64_Phdr *phdr = &info->dlpi_phdr[i];
		unsigned long into = *addr - info->dlpi_addr - phdr->p_vaddr;

		if (phdr->p_type == PT_LOAD && into < phdr->p_filesz) {
			*addr = phdr->p_offset + into;
			return 1;
		}
	}
	return 0;
}

/* Count the hits of a uprobe at @where. Bit 0 of @config makes it a return probe. */
static int open_uprobe(const void *where, __u64 config)
{
	unsigned long offset = (unsigned long)where;
	struct perf_event_attr attr = {
		.config = config,
		.uprobe_path = (unsigned long)"/proc/self/exe",
	};
	long type = sysctl_get("/sys/bus/event_source/devices/uprobe/type");

	if (type < 0)
		return type;
	dl_iterate_phdr(to_file_offset, &offset);
	attr.type = type;
	attr.probe_offset = offset;
	return event_open(&attr, 0, -1, -1);
}

TRANSPARENT(uprobes)
{
	int entry = open_uprobe(odds_loop, 0), ret = open_uprobe(odds_loop, 1);
	int target = open_uprobe((void *)known_edges[2].to, 0);
	__u64 calls = 0, hits;

	ASSERT_LE(0, entry);
	ASSERT_LE(0, ret);
	ASSERT_LE(0, target);
	/* QEMU's powerpc runs code as it was before a probe, until the CPU changes process. */
	for (int i = 0; i < nr_cpus; i++) {
		if (!fork()) {
			pin(cpus[i]);
			_exit(0);
		}
		ASSERT_LT(0, wait(NULL));
	}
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
