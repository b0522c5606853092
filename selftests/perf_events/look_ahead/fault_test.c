// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel looks beyond an instruction that is going to fault. None of what it
 * sees there may be stored, brought into memory or reported, and each fault must come.
 */

#include <sys/auxv.h>
#include <sys/ioctl.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "faults.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

/* Runs that must have reached the routine under test */
#define ARRIVALS	40
#define CALLS		50
#define TIME_LIMIT	30

#define FAULT(name)	TEST_F_TIMEOUT(fault, name, 2 * TIME_LIMIT)

/* Outside the address space of any task, and of the kernel */
#define NON_CANONICAL	0x4141414141414140UL

static unsigned long faults, stepping_frames;
static int last_code;

static void make_escape(int sig, siginfo_t *info, void *context)
{
	faults++;
	last_code = info->si_code;
	stepping_frames += !!CONTEXT_IS_STEPPING((ucontext_t *)context);
	CONTEXT_IP((ucontext_t *)context) = (unsigned long)escape;
}

static void *map_page(int flags)
{
	return mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
}

FIXTURE(fault) {
	struct sampler sampler;
	double end;
	char *guarded, *spare;
	unsigned long *shared_cell;
	unsigned long calls, canary, arrivals, passed;
};

FIXTURE_SETUP(fault)
{
	struct sigaction action = { .sa_sigaction = make_escape, .sa_flags = SA_SIGINFO };
	struct perf_event_attr attr = branch_attr(BR(ANY));

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
	ASSERT_EQ(0, sigaction(SIGSEGV, &action, NULL));
	ASSERT_EQ(0, sigaction(SIGBUS, &action, NULL));
	ASSERT_EQ(0, sigaction(SIGILL, &action, NULL));
	self->guarded = map_page(MAP_PRIVATE);
	self->spare = map_page(MAP_PRIVATE);
	self->shared_cell = map_page(MAP_SHARED);
	ASSERT_NE(MAP_FAILED, self->guarded);
	ASSERT_NE(MAP_FAILED, self->spare);
	ASSERT_NE(MAP_FAILED, self->shared_cell);
	*self->guarded = 1;

	attr.exclude_kernel = 0;
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	self->end = seconds() + TIME_LIMIT;
}

FIXTURE_TEARDOWN(fault)
{
	sampler_close(&self->sampler);
	restore_settings();
}

static void keep_touching(FIXTURE_DATA(fault) * self, char *guarded)
{
	struct sample sample;

	while (self->arrivals < ARRIVALS && seconds() < self->end) {
		for (int i = 0; i < CALLS; i++, self->calls++)
			touch(guarded, &self->canary, self->spare);
		while (sampler_next(&self->sampler, &sample)) {
			for (__u64 i = 0; i < sample.nr_branches; i++) {
				const struct perf_branch_entry *entry = &sample.branches[i];

				self->arrivals += entry->to == (unsigned long)touch;
				self->passed += entry->from == (unsigned long)past_the_guard;
			}
		}
	}
}

static int is_in_memory(void *page)
{
	unsigned char present;

	return mincore(page, getpagesize(), &present) ?: present & 1;
}

/* This shows that each of the other tests' signs would be noticed. */
FAULT(none)
{
	keep_touching(self, self->guarded);
	EXPECT_LE(ARRIVALS, self->arrivals);
	EXPECT_EQ(0, faults);
	EXPECT_LT(0, self->passed);
	EXPECT_EQ(self->calls, self->canary);
	EXPECT_EQ(1, is_in_memory(self->spare));
}

static void expect_guard_to_hold(struct __test_metadata *_metadata, FIXTURE_DATA(fault) * self,
				 char *guarded)
{
	keep_touching(self, guarded);
	EXPECT_LE(ARRIVALS, self->arrivals);
	EXPECT_EQ(self->calls, faults);
	EXPECT_EQ(0, stepping_frames);
	EXPECT_EQ(0, self->passed);
	EXPECT_EQ(0, self->canary);
	EXPECT_EQ(0, is_in_memory(self->spare));
}

#define EXPECT_GUARD_TO_HOLD(guarded)	expect_guard_to_hold(_metadata, self, (char *)(guarded))

FAULT(on_a_store)
{
	ASSERT_EQ(0, mprotect(self->guarded, getpagesize(), PROT_READ));
	EXPECT_GUARD_TO_HOLD(self->guarded);
}

FAULT(on_a_load)
{
	ASSERT_EQ(0, mprotect(self->guarded, getpagesize(), PROT_NONE));
	EXPECT_GUARD_TO_HOLD(self->guarded);
}

FAULT(on_a_non_canonical_load)
{
	EXPECT_GUARD_TO_HOLD(NON_CANONICAL);
}

/* A function that the kernel runs at each tick, and on the way to a burst */
static unsigned long kernel_address(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "r");
	unsigned long addr = 0;
	char line[600];

	if (!symbols)
		return 0;
	while (!addr && fgets(line, sizeof(line), symbols)) {
		if (strstr(line, " hrtimer_interrupt\n"))
			addr = strtoul(line, NULL, 16);
	}
	fclose(symbols);
	return addr;
}

#define FIND_THE_KERNEL(addr)							\
do {										\
	ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_DISABLE, 0));	\
	*(addr) = kernel_address();						\
	if (!*(addr))								\
		SKIP(return, "/proc/kallsyms shows no addresses");		\
	ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_ENABLE, 0));	\
} while (0)

FAULT(on_a_load_from_the_kernel)
{
	unsigned long addr;

	FIND_THE_KERNEL(&addr);
	EXPECT_GUARD_TO_HOLD(addr);
}

#ifdef __x86_64__
#define KEY_TEST(name, rights)								\
FAULT(name)										\
{											\
	int key = pkey_alloc(0, rights);						\
											\
	if (key < 0)									\
		SKIP(return, "there are no protection keys");				\
	ASSERT_EQ(0, pkey_mprotect(self->guarded, getpagesize(), PROT_READ | PROT_WRITE, key)); \
	EXPECT_GUARD_TO_HOLD(self->guarded);						\
	EXPECT_EQ(SEGV_PKUERR, last_code);						\
	EXPECT_EQ(rights, pkey_get(key));						\
}

KEY_TEST(on_a_key_against_loads, PKEY_DISABLE_ACCESS)
KEY_TEST(on_a_key_against_stores, PKEY_DISABLE_WRITE)
#endif

typedef void leap_t(const unsigned long *cell);

static bool is_a_leap(__u64 addr)
{
	return addr >= (unsigned long)leap_by_jump && addr < (unsigned long)leaps_end;
}

/* The branch itself may have run, and be the newest. Nothing has run at its target. */
static void judge_leaps(struct __test_metadata *_metadata, FIXTURE_DATA(fault) * self,
			const struct sample *sample, unsigned long lands_at)
{
	for (__u64 i = 0; i < sample->nr_branches; i++) {
		const struct perf_branch_entry *entry = &sample->branches[i];

		ASSERT_NE(lands_at, entry->from);
		if (is_a_leap(entry->to)) {
			self->arrivals++;
			ASSERT_GE(1, i);
		}
		if (is_a_leap(entry->from)) {
			ASSERT_EQ(0, i);
			ASSERT_EQ(lands_at, entry->to);
		}
	}
}

/* The kernel may believe a private cell, but has to let the CPU read a shared one. */
static void expect_leaps_to_fault(struct __test_metadata *_metadata, FIXTURE_DATA(fault) * self,
				  leap_t *leap, unsigned long target, unsigned long lands_at)
{
	struct sample sample;

	*self->shared_cell = target;
	for (self->arrivals = 0; self->arrivals < ARRIVALS && seconds() < self->end; ) {
		for (int i = 0; i < CALLS; i++, self->calls++)
			leap(i % 2 ? &target : self->shared_cell);
		while (sampler_next(&self->sampler, &sample))
			judge_leaps(_metadata, self, &sample, lands_at);
	}
	EXPECT_LE(ARRIVALS, self->arrivals);
	EXPECT_EQ(self->calls, faults);
	EXPECT_EQ(0, stepping_frames);
}

#define EXPECT_LEAPS_TO_FAULT(leap, target) \
	expect_leaps_to_fault(_metadata, self, leap, (__u64)(target), (__u64)(target))

static void expect_any_leap_to_fault(struct __test_metadata *_metadata, FIXTURE_DATA(fault) * self,
				     unsigned long target)
{
	EXPECT_LEAPS_TO_FAULT(leap_by_jump, target);
	EXPECT_LEAPS_TO_FAULT(leap_by_call, target);
	EXPECT_LEAPS_TO_FAULT(leap_by_return, target);
}

FAULT(on_a_leap_into_the_kernel)
{
	unsigned long addr;

	FIND_THE_KERNEL(&addr);
	expect_any_leap_to_fault(_metadata, self, addr);
}

FAULT(on_a_non_canonical_leap)
{
	expect_any_leap_to_fault(_metadata, self, NON_CANONICAL);
}

/* The page holds code that would return, but may not be executed. */
FAULT(on_a_leap_into_data)
{
	memcpy(self->guarded, escape, 4);
	expect_any_leap_to_fault(_metadata, self, (unsigned long)self->guarded);
}

#ifdef __aarch64__
FAULT(on_a_misaligned_leap)
{
	expect_any_leap_to_fault(_metadata, self, (unsigned long)escape + 2);
}

FAULT(on_a_missing_landing_pad)
{
	if (!(getauxval(AT_HWCAP2) & HWCAP2_BTI))
		SKIP(return, "the CPU has no BTI");
	ASSERT_EQ(0, mprotect((void *)no_landing_pad, getpagesize(),
			      PROT_READ | PROT_EXEC | PROT_BTI));
	EXPECT_LEAPS_TO_FAULT(leap_by_jump, no_landing_pad);
	EXPECT_LEAPS_TO_FAULT(leap_by_call, no_landing_pad);
}

/* The return never gets to its address, so no entry may say that it did. */
FAULT(on_a_forged_signature)
{
	if (!(getauxval(AT_HWCAP) & HWCAP_PACA))
		SKIP(return, "the CPU has no pointer authentication");
	expect_leaps_to_fault(_metadata, self, leap_by_forged_return, (unsigned long)escape, 0);
}
#endif

TEST_HARNESS_MAIN
