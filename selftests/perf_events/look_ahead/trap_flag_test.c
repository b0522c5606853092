// SPDX-License-Identifier: GPL-2.0
/* x86 steps a branch through memory that others can write. The trap flag stays the program's. */

#include <sys/time.h>

#include "kselftest_harness.h"
#include "circuit.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define ENTRIES		3000
#define SIGNALS		300
#define TIME_LIMIT	30

#define FLAG_TEST(name)	TEST_F_TIMEOUT(trap_flag, name, 2 * TIME_LIMIT)

static unsigned long signals, stepping_frames;

static void count_frame(int sig, siginfo_t *info, void *context)
{
	signals++;
	stepping_frames += !!CONTEXT_IS_STEPPING((ucontext_t *)context);
}

FIXTURE(trap_flag) {
	struct sampler sampler;
	struct circuit_tally tally;
	void *memory;
	double end;
};

FIXTURE_SETUP(trap_flag)
{
	struct sigaction action = { .sa_sigaction = count_frame, .sa_flags = SA_SIGINFO };
	struct perf_event_attr attr = branch_attr(BR(ANY) | BR(TYPE_SAVE));

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
	ASSERT_EQ(0, sigaction(SIGALRM, &action, NULL));
	ASSERT_EQ(0, sigaction(SIGTRAP, &action, NULL));
	self->memory = mmap(NULL, CIRCUIT_MEMORY, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, self->memory);
	attr.exclude_kernel = 0;
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	self->end = seconds() + TIME_LIMIT;
}

FIXTURE_TEARDOWN(trap_flag)
{
	sampler_close(&self->sampler);
	restore_settings();
}

static bool needs_more(FIXTURE_DATA(trap_flag) * self, const struct circuit *circuit,
		       unsigned long entries)
{
	circuit_drain(circuit, &self->sampler, &self->tally);
	return (self->tally.entries < entries || (signals && signals < SIGNALS)) &&
	       seconds() < self->end;
}

FLAG_TEST(is_not_in_pushf_or_a_system_call)
{
	while (needs_more(self, &over_copies_of_the_flags, ENTRIES))
		ASSERT_EQ(0, over_copies_of_the_flags.run(1000, self->memory) & TRAP_FLAG);
	EXPECT_EQ(0, self->tally.wrong);
	EXPECT_LE(ENTRIES, self->tally.entries);
}

FLAG_TEST(is_not_in_a_signal_frame)
{
	struct itimerval timer = { { 0, 1300 }, { 0, 1300 } };

	ASSERT_EQ(0, setitimer(ITIMER_REAL, &timer, NULL));
	while (needs_more(self, &over_pointers, ENTRIES))
		ASSERT_EQ(2 * 1000, over_pointers.run(1000, self->memory));
	EXPECT_EQ(0, self->tally.wrong);
	EXPECT_LE(ENTRIES, self->tally.entries);
	EXPECT_LE(SIGNALS, signals);
	EXPECT_EQ(0, stepping_frames);
}

/* A step that ends where it began may not have run. The run has to end there, not skip it. */
FLAG_TEST(leaves_no_gap_at_a_branch_to_itself)
{
	while (needs_more(self, &over_a_branch_to_itself, ENTRIES / 30))
		over_a_branch_to_itself.run(1000, self->memory);
	EXPECT_EQ(0, self->tally.wrong);
	EXPECT_LE(ENTRIES / 30, self->tally.entries);
}

/* The last step is that of the popf which clears the flag. This also shows that frames have it. */
FLAG_TEST(steps_a_program_that_sets_it)
{
	unsigned long rounds = 0;

	for (; needs_more(self, &over_its_own_traps, ENTRIES / 30); rounds += 10)
		over_its_own_traps.run(10, self->memory);
	EXPECT_EQ(0, self->tally.wrong);
	EXPECT_LE(ENTRIES / 30, self->tally.entries);
	EXPECT_EQ(rounds * (SELF_STEPS + 2), signals);
	EXPECT_EQ(rounds * (SELF_STEPS - 1), stepping_frames);
}

TEST_HARNESS_MAIN
