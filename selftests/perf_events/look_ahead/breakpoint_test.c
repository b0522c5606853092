// SPDX-License-Identifier: GPL-2.0
/* Bursts borrow a debug register, and the events that own such registers must not notice. */

#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>
#include <sys/time.h>

#include "kselftest_harness.h"
#include "circuit.h"
#include "restore.h"
#include "rival.h"

RESTORE_SYSCTLS_AT_EXIT

#define MAX_REGISTERS	64
#define ROUNDS		200
#define ENTRIES		1500
#define SAMPLES		100
#define TIME_LIMIT	30

#define BREAKPOINT(name)	TEST_F_TIMEOUT(breakpoint, name, 3 * TIME_LIMIT)

/* Private, so that the kernel reads it as it looks ahead */
static unsigned long word;

static int events[MAX_REGISTERS], nr_events;

/* Whether an interrupt that comes just before an instruction hides the breakpoint on it */
static bool interrupts_hide_hits;

#ifdef __x86_64__
#define PROBES	3

static int interrupts, flagged;

static void note_interrupt(int sig, siginfo_t *info, void *context)
{
	flagged += !!(((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] & RESUME_FLAG);
	if (__atomic_add_fetch(&interrupts, 1, __ATOMIC_RELAXED) == PROBES)
		setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
}

/* QEMU 10.0 sets the resume flag at every interrupt, as a CPU does only at a fault. */
BEFORE_THE_TESTS(probe_the_resume_flag)
{
	struct sigaction action = { .sa_sigaction = note_interrupt, .sa_flags = SA_SIGINFO };
	struct itimerval timer = { { 0, 20000 }, { 0, 20000 } };

	if (sigaction(SIGALRM, &action, NULL) || setitimer(ITIMER_REAL, &timer, NULL))
		abort();
	while (__atomic_load_n(&interrupts, __ATOMIC_RELAXED) < PROBES)
		;
	/* The first may have come in a page fault, or in the system call. */
	interrupts_hide_hits = __atomic_load_n(&flagged, __ATOMIC_RELAXED) >= PROBES - 1;
	signal(SIGALRM, SIG_DFL);
}
#endif

FIXTURE(breakpoint) {
	struct sampler sampler;
	struct circuit_tally tally;
	struct rival rival;
	unsigned long rounds;
};

FIXTURE_SETUP(breakpoint)
{
	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
}

FIXTURE_TEARDOWN(breakpoint)
{
	EXPECT_EQ(0, rival_stop(&self->rival));
	sampler_close(&self->sampler);
	restore_settings();
}

static int add_event(int type, unsigned long addr, bool in_kernel_too)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = type,
		.bp_addr = addr,
		.bp_len = type == HW_BREAKPOINT_X ? BREAKPOINT_LENGTH : sizeof(word),
		.exclude_kernel = !in_kernel_too,
		.exclude_hv = 1,
	};
	int fd = event_open(&attr, 0, -1, -1);

	if (fd < 0)
		return fd;
	events[nr_events++] = fd;
	return 0;
}

/* Each round comes to each branch's target once. The 0th is the loop's first instruction. */
static int break_at_target(const struct circuit *circuit, int nth)
{
	int length = circuit_length(circuit);

	return add_event(HW_BREAKPOINT_X, circuit->edges[(nth + length - 1) % length].to, false);
}

/* Returns the error that says there are no more. */
static int take_every_register(const struct circuit *circuit)
{
	int err = 0;

	while (!err && nr_events < MAX_REGISTERS)
		err = break_at_target(circuit, nr_events);
	return err;
}

static void run_circuit(struct __test_metadata *_metadata, FIXTURE_DATA(breakpoint) * self,
			const struct circuit *circuit, unsigned long entries)
{
	struct perf_event_attr attr = branch_attr(BR(ANY) | BR(TYPE_SAVE));
	struct circuit_tally *tally = &self->tally;
	double end = seconds() + TIME_LIMIT;

	/* Most of the time goes to the events' exceptions. */
	attr.exclude_kernel = 0;
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	while ((tally->entries < entries || tally->samples < SAMPLES) && seconds() < end) {
		circuit->run(ROUNDS, &word);
		self->rounds += ROUNDS;
		circuit_drain(circuit, &self->sampler, tally);
	}
	TH_LOG("%lu rounds; %lu entries in %lu samples", self->rounds, tally->entries,
	       tally->samples);
	EXPECT_EQ(0, tally->wrong);
	EXPECT_LE(entries, tally->entries);
	EXPECT_LE(SAMPLES, tally->samples);
}

static void expect_counts(struct __test_metadata *_metadata, __u64 hits, __u64 may_miss)
{
	__u64 count;

	ASSERT_LT(0, nr_events);
	for (int i = 0; i < nr_events; i++) {
		ASSERT_EQ(sizeof(count), read(events[i], &count, sizeof(count)));
		if (count != hits)
			TH_LOG("event %d counted %llu of %llu", i, count, hits);
		EXPECT_GE(hits, count);
		EXPECT_LE(hits, count + may_miss);
	}
}

#define RUN(circuit, entries)		run_circuit(_metadata, self, &(circuit), entries)
#define EXPECT_HITS_IN_A_ROUND(hits)	expect_counts(_metadata, (hits) * self->rounds, 0)

/* Such an emulator misses about one hit in a hundred ticks, with or without bursts. */
#define EXPECT_A_BREAK_IN_EACH_ROUND() \
	expect_counts(_metadata, self->rounds, interrupts_hide_hits ? self->tally.samples / 10 : 0)

BREAKPOINT(on_the_first_instruction_of_a_loop)
{
	ASSERT_EQ(0, break_at_target(&over_a_word, 0));
	RUN(over_a_word, ENTRIES);
	EXPECT_A_BREAK_IN_EACH_ROUND();
}

/* The only places to stop are that one and the branch itself. */
BREAKPOINT(on_a_tight_loop)
{
	ASSERT_EQ(0, break_at_target(&a_tight_loop, 0));
	RUN(a_tight_loop, ENTRIES);
	EXPECT_A_BREAK_IN_EACH_ROUND();
}

/* A branch on what the kernel cannot know is where a burst has to stop. */
BREAKPOINT(where_a_burst_stops)
{
	ASSERT_EQ(0, add_event(HW_BREAKPOINT_X, over_floating_point.edges[0].from, false));
	RUN(over_floating_point, ENTRIES);
	EXPECT_A_BREAK_IN_EACH_ROUND();
}

BREAKPOINT(in_all_registers_but_one)
{
	ASSERT_EQ(-ENOSPC, take_every_register(&over_a_word));
	close(events[--nr_events]);
	RUN(over_a_word, ENTRIES);
	EXPECT_A_BREAK_IN_EACH_ROUND();
}

BREAKPOINT(in_every_register)
{
	ASSERT_EQ(-ENOSPC, take_every_register(&over_a_word));
	RUN(over_a_word, 0);
	EXPECT_A_BREAK_IN_EACH_ROUND();
	EXPECT_EQ(self->tally.samples, self->tally.empty);
}

BREAKPOINT(watching_stores)
{
	ASSERT_EQ(0, add_event(HW_BREAKPOINT_W, (unsigned long)&word, true));
	RUN(over_a_word, ENTRIES);
	EXPECT_HITS_IN_A_ROUND(1);
}

BREAKPOINT(watching_loads_and_stores)
{
	ASSERT_EQ(0, add_event(HW_BREAKPOINT_RW, (unsigned long)&word, false));
	RUN(over_a_word, ENTRIES);
	EXPECT_HITS_IN_A_ROUND(2);
}

BREAKPOINT(watching_the_loads_of_the_kernel_too)
{
	ASSERT_EQ(0, add_event(HW_BREAKPOINT_RW, (unsigned long)&word, true));
	RUN(over_a_word, ENTRIES);
	EXPECT_HITS_IN_A_ROUND(2);
}

static int switch_events(unsigned long request)
{
	for (int i = 0; i < nr_events; i++) {
		if (ioctl(events[i], request, 0))
			return -1;
	}
	return 0;
}

static int take_registers_back(unsigned int bits)
{
	return switch_events(PERF_EVENT_IOC_ENABLE) ?: switch_events(PERF_EVENT_IOC_DISABLE) ?:
	       usleep(bits % 1000);
}

/* The events are on code that does not run, so any hit is a burst's. */
BREAKPOINT(enabled_in_the_middle_of_a_burst)
{
	if (!has_two_cpus())
		SKIP(return, "needs two CPUs");
	ASSERT_EQ(-ENOSPC, take_every_register(&a_tight_loop));
	self->rival.act = take_registers_back;
	ASSERT_EQ(0, rival_start(&self->rival));
	RUN(over_floating_point, 3 * ENTRIES);
	EXPECT_HITS_IN_A_ROUND(0);
}

TEST_HARNESS_MAIN
