// SPDX-License-Identifier: GPL-2.0
/* What a run goes on across, and what ends it */

#include <pthread.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define RUNS	300
#define PAGES	2048

FIXTURE(crossing) {
	struct sampler sampler;
	double end;
	unsigned long wanted;
	unsigned long rounds;
	/* Runs that lie wholly in the loop, and those of them that are as long as may be */
	unsigned long runs, full, full_from_the_kernel;
	unsigned long crossed;		/* obstacles with an entry on either side */
	unsigned long retries;
	unsigned long samples, empty;
};

FIXTURE_SETUP(crossing)
{
	struct perf_event_attr attr = branch_attr(BR(ANY));

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
	attr.exclude_kernel = 0;
	attr.sample_period = PERIOD(2000003);
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	self->wanted = RUNS;
	self->end = seconds() + 20;
}

FIXTURE_TEARDOWN(crossing)
{
	sampler_close(&self->sampler);
	restore_settings();
}

static bool is_in_loop(const struct sample *sample, const struct crossing *loop)
{
	for (__u64 i = 0; i < sample->nr_branches; i++) {
		if (sample->branches[i].from < (unsigned long)loop->run ||
		    sample->branches[i].from >= loop->last_instruction)
			return false;
	}
	return sample->nr_branches;
}

static void count_run(struct __test_metadata *_metadata, FIXTURE_DATA(crossing) * self,
		      const struct sample *sample, const struct crossing *loop)
{
	const struct edge *jump = &loop->edges[0], *back = &loop->edges[1], *later = NULL;

	for (__u64 i = 0; i < sample->nr_branches; i++) {
		const struct perf_branch_entry *entry = &sample->branches[i];
		const struct edge *edge = entry->from == jump->from ? jump : back;

		if (entry->from < jump->from) {
			self->retries++;
			continue;
		}
		ASSERT_EQ(edge->from, entry->from);
		ASSERT_EQ(edge->to, entry->to);
		ASSERT_NE(later, edge);
		self->crossed += later == jump;
		later = edge;
	}
	self->runs++;
	if (sample->nr_branches == default_settings.depth) {
		self->full++;
		self->full_from_the_kernel += !in_user_mode(sample);
	}
}

/* Run @loop for a while. Returns false once there are enough runs, or the time is up. */
static bool sample_loop(struct __test_metadata *_metadata, FIXTURE_DATA(crossing) * self,
			const struct crossing *loop, unsigned long rounds, void *memory)
{
	struct sample sample;

	loop->run(rounds, memory, getpagesize());
	self->rounds += rounds;
	while (sampler_next(&self->sampler, &sample)) {
		self->samples++;
		self->empty += !sample.nr_branches;
		if (is_in_loop(&sample, loop))
			count_run(_metadata, self, &sample, loop);
	}
	return self->runs < self->wanted && seconds() < self->end;
}

#define SAMPLE(loop, rounds, memory)	sample_loop(_metadata, self, &(loop), rounds, memory)

#define LOG_CROSSINGS()									\
	TH_LOG("%lu runs cross %lu times, %lu are full; %lu of %lu stacks are empty",	\
	       self->runs, self->crossed, self->full, self->empty, self->samples)

/* A full run crosses seven or eight times. Near the end of the allowance, runs are shorter. */
#define EXPECT_CROSSINGS()								\
do {											\
	LOG_CROSSINGS();								\
	EXPECT_LE(self->wanted, self->runs);						\
	EXPECT_LE(6 * self->runs, self->crossed);					\
	EXPECT_EQ(0, self->retries);							\
	EXPECT_GE(self->samples / 100, self->empty);					\
} while (0)

TEST_F(crossing, system_call)
{
	unsigned long call[3] = { __NR_getppid };
	__u64 period = PERIOD(LOOKS_AHEAD ? 800011 : 400009);

	/* An emulator is slow at system calls. A look-ahead needs two stops for each. */
	ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_PERIOD, &period));
	while (SAMPLE(across_a_system_call, 10000, call))
		;
	EXPECT_CROSSINGS();
	EXPECT_LT(0, self->full_from_the_kernel);
}

/* There are fewer branches than ticks, so the samples have to share runs. */
TEST_F(crossing, system_call_of_many_periods)
{
	static char noise[16 << 20];
	size_t size = 4096;
	struct sample sample;
	double start;

	/* The first call may wait for entropy. */
	ASSERT_EQ(size, syscall(__NR_getrandom, noise, size, 0));
	do {
		size *= 2;
		start = seconds();
		ASSERT_EQ(size, syscall(__NR_getrandom, noise, size, 0));
	} while (size < sizeof(noise) &&
		 (seconds() - start) * 1e9 < 6 * self->sampler.attr.sample_period);
	while (sampler_next(&self->sampler, &sample))
		;

	for (int i = 0; i < 40; i++)
		syscall(__NR_getrandom, noise, size, 0);
	while (sampler_next(&self->sampler, &sample)) {
		self->samples++;
		self->empty += !sample.nr_branches;
	}
	EXPECT_LE(100, self->samples);
	EXPECT_GE(self->samples / 100, self->empty);
}

static const struct timespec nap = { .tv_nsec = 30000 };

TEST_F(crossing, sleep)
{
	unsigned long call[3] = { __NR_nanosleep, (unsigned long)&nap };
	struct rusage usage;

	ASSERT_EQ(0, pin(sched_getcpu()));
	while (SAMPLE(across_a_system_call, 1000, call))
		;
	EXPECT_CROSSINGS();
	ASSERT_EQ(0, getrusage(RUSAGE_SELF, &usage));
	EXPECT_LE(self->rounds / 2, usage.ru_nvcsw);
}

static void *doze(void *unused)
{
	while (!usleep(LOOKS_AHEAD ? 430 : 70))
		;
	return NULL;
}

/*
 * A switch from one thread to another swaps their events, and one by way of idle does not.
 * A look-ahead gets longer sleeps in place of a longer period, since only those earn two
 * threads enough of the allowance during a burst.
 */
TEST_F(crossing, sleep_with_inherited_events)
{
	static const struct timespec long_nap = { .tv_nsec = 270000 };
	unsigned long call[3] = { __NR_nanosleep, (unsigned long)(LOOKS_AHEAD ? &long_nap : &nap) };
	struct perf_event_attr attr = self->sampler.attr;
	int cpu = sched_getcpu();
	pthread_t thread;

	ASSERT_EQ(0, pin(cpu));
	sampler_close(&self->sampler);
	attr.sample_period /= PERIOD(1);
	attr.inherit = 1;
	attr.disabled = 1;
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, cpu, -1));
	ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_ENABLE, 0));
	ASSERT_EQ(0, pthread_create(&thread, NULL, doze, NULL));
	while (SAMPLE(across_a_system_call, 1000, call))
		;
	LOG_CROSSINGS();
	EXPECT_LE(RUNS, self->runs);
	EXPECT_LE(6 * self->runs, self->crossed);
}

/* Each round faults twice: for the page of zeroes, and then for a copy of it. */
TEST_F(crossing, page_fault)
{
	size_t size = PAGES * getpagesize();
	struct rusage usage;
	char *pages;

	pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, pages);
	/* This fails only where there are no huge pages. */
	madvise(pages, size, MADV_NOHUGEPAGE);
	/* Each pause empties the stock, which makes for an empty stack now and then. */
	self->wanted = 3 * RUNS;
	while (SAMPLE(across_memory, PAGES, pages)) {
		/* This can take many periods, in which there is no branch to record. */
		ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_DISABLE, 0));
		ASSERT_EQ(0, madvise(pages, size, MADV_DONTNEED));
		ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_ENABLE, 0));
	}
	EXPECT_CROSSINGS();
	EXPECT_LT(0, self->full_from_the_kernel);
	ASSERT_EQ(0, getrusage(RUSAGE_SELF, &usage));
	EXPECT_LE(2 * self->rounds, usage.ru_minflt);
}

#define ATOMIC_TEST(name, loop)				\
TEST_F(crossing, name)					\
{							\
	unsigned long sum = 0;				\
							\
	while (SAMPLE(loop, 100000, &sum))		\
		;					\
	EXPECT_CROSSINGS();				\
	EXPECT_EQ(self->rounds, sum);			\
}

ATOMIC_TEST(atomic_add, across_an_atomic_add)
ATOMIC_TEST(compare_and_swap, across_a_compare_and_swap)
#if HAS_RESERVATIONS
ATOMIC_TEST(subtract_and_swap, across_a_subtract_and_swap)
ATOMIC_TEST(conditional_add, across_a_conditional_add)
#endif

TEST_F(crossing, straight_code)
{
	__u64 period = PERIOD(self->sampler.attr.sample_period);

	if (LOOKS_AHEAD)
		ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_PERIOD, &period));
	while (SAMPLE(across_straight_code, 10000, NULL))
		;
	EXPECT_CROSSINGS();
}

static void do_nothing(int sig)
{
}

TEST_F(crossing, but_not_a_signal)
{
	unsigned long call[3] = { __NR_kill, getpid(), SIGUSR1 };

	ASSERT_NE(SIG_ERR, signal(SIGUSR1, do_nothing));
	while (SAMPLE(across_a_system_call, 1000, call))
		;
	EXPECT_LE(RUNS, self->runs);
	EXPECT_EQ(0, self->crossed);
}

/* It runs for a few instructions in each period, and so should be in hardly any stack. */
TEST_F(crossing, nor_into_the_handler_of_a_timer)
{
	const struct timeval interval = { .tv_usec = PERIOD(503) };
	struct perf_event_attr attr = branch_attr(BR(ANY));
	unsigned long handlers = 0;
	struct sample sample;

	sampler_close(&self->sampler);
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	ASSERT_NE(SIG_ERR, signal(SIGALRM, do_nothing));
	ASSERT_EQ(0, setitimer(ITIMER_REAL, &(struct itimerval){ interval, interval }, NULL));
	while (self->samples < 3 * RUNS && seconds() < self->end) {
		known_loop(100000);
		while (sampler_next(&self->sampler, &sample)) {
			self->samples++;
			self->empty += !sample.nr_branches;
			for (__u64 i = 0; i < sample.nr_branches; i++)
				handlers += sample.branches[i].from - (unsigned long)do_nothing < 8;
		}
	}
	ASSERT_EQ(0, setitimer(ITIMER_REAL, &(struct itimerval){}, NULL));
	TH_LOG("of %lu stacks, %lu have the handler and %lu are empty",
	       self->samples, handlers, self->empty);
	EXPECT_LE(3 * RUNS, self->samples);
	EXPECT_GE(self->samples / 100, handlers);
	EXPECT_GE(self->samples / 20, self->empty);
}

TEST_HARNESS_MAIN
