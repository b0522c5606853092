// SPDX-License-Identifier: GPL-2.0
/*
 * Call-stack mode says what the call chain says
 *
 * Every sample has both, and they are compared. Those that a test is about are
 * also compared with the return addresses that the program noted itself.
 */

#include <dlfcn.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/syscall.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "uprobe.h"

#define ENOUGH		30
#define ROUNDS		10000
#define MAX_ENTRIES	127
#define MAX_DEPTH	200

/* Innermost first */
static unsigned long returns[MAX_DEPTH + 1];
static bool noting;

static noinline void descend(int depth, void (*work)(void))
{
	if (noting)
		returns[depth] = (unsigned long)__builtin_return_address(0);
	else if (!depth)
		work();
	if (depth)
		descend(depth - 1, work);
}

static noinline void run_at_depth(int depth, void (*work)(void))
{
	/* So that the compiler makes no copy of it, which a probe would miss */
	void (*pointer)(int, void (*)(void)) = descend;

	asm("" : "+r" (pointer));
	pointer(depth, work);
}

static void call_stairs(void)
{
	for (int i = 0; i < ROUNDS; i++)
		stairs(0, 0);
}

static void make_tail_calls(void)
{
	for (int i = 0; i < ROUNDS; i++)
		tail_call();
}

static bool is_on_the_stairs(const struct sample *sample)
{
	return sample->ip - (unsigned long)stairs_first < stairs_end - stairs_first;
}

static void jump(void)
{
	jump_loop(10 * ROUNDS);
}

static bool is_at_the_jump(const struct sample *sample)
{
	return sample->ip == (unsigned long)jump_site;
}

static void call_the_library(void)
{
	unsigned int seed = 1;

	for (int i = 0; i < ROUNDS; i++)
		rand_r(&seed);
}

static bool is_in_the_library(const struct sample *sample)
{
	static unsigned long start;

	start = start ?: (unsigned long)dlsym(RTLD_NEXT, "rand_r");
	return sample->ip - start < 64;
}

static unsigned long system_call_return;

static void make_system_calls(void)
{
	/* A call, so that this function has a frame */
	stairs(0, 0);
	for (int i = 0; i < ROUNDS; i++)
		INLINE_SYSCALL(&system_call_return, __NR_getppid, 0, 0, 0);
}

static bool is_in_the_system_call(const struct sample *sample)
{
	return !in_user_mode(sample) && sample->branches[0].from == system_call_return;
}

FIXTURE(chain) {
	struct sampler sampler;
};

FIXTURE_VARIANT(chain) {
	int depth;
	void (*work)(void);
	bool (*is_wanted)(const struct sample *sample);
	bool return_probe;
};

FIXTURE_VARIANT_ADD(chain, deep) { 100, call_stairs, is_on_the_stairs };
FIXTURE_VARIANT_ADD(chain, too_deep) { MAX_DEPTH, call_stairs, is_on_the_stairs };
FIXTURE_VARIANT_ADD(chain, through_the_plt) { 3, call_the_library, is_in_the_library };
FIXTURE_VARIANT_ADD(chain, after_a_tail_call) { 3, make_tail_calls, is_on_the_stairs };
FIXTURE_VARIANT_ADD(chain, at_an_indirect_jump) { 3, jump, is_at_the_jump };
FIXTURE_VARIANT_ADD(chain, under_return_probes) { 3, call_stairs, is_on_the_stairs, true };
FIXTURE_VARIANT_ADD(chain, in_the_kernel) { 3, make_system_calls, is_in_the_system_call };

FIXTURE_SETUP(chain)
{
	struct perf_event_attr attr = branch_attr(BR(CALL_STACK) | BR(TYPE_SAVE));

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, pin(sched_getcpu()));
	attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr.sample_max_stack = MAX_ENTRIES;
	attr.exclude_kernel = variant->work != make_system_calls;
	attr.exclude_callchain_kernel = 1;
	attr.disabled = 1;
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
}

FIXTURE_TEARDOWN(chain)
{
	sampler_close(&self->sampler);
}

static unsigned long return_address(const struct perf_branch_entry *entry)
{
	if (entry->type == PERF_BR_UNKNOWN)
		return entry->from;
	return entry->from + (entry->type == PERF_BR_CALL ? DIRECT_CALL_SIZE : INDIRECT_CALL_SIZE);
}

static void compare_with_chain(struct __test_metadata *_metadata, const struct sample *sample)
{
	const struct perf_branch_entry *entry = sample->branches;
	const struct perf_branch_entry *end = entry + sample->nr_branches;
	__u64 frames[MAX_ENTRIES];
	int nr = 0;

	for (__u64 i = 0; i < sample->nr_ips && nr < MAX_ENTRIES; i++) {
		if (sample->ips[i] < PERF_CONTEXT_MAX)
			frames[nr++] = sample->ips[i];
	}
	ASSERT_LT(0, nr);
	ASSERT_LT(0, sample->nr_branches);

	if (!in_user_mode(sample)) {
		ASSERT_EQ(frames[0], entry->from);
		ASSERT_EQ(PERF_CONTEXT_USER, entry->to);
		entry++;
	}
	if (entry < end)
		ASSERT_EQ(frames[0], entry->to);
	if (nr == 1 && in_user_mode(sample)) {
		ASSERT_EQ(PERF_CONTEXT_USER, entry->from);
		entry++;
	}
	for (int i = 1; i < nr; i++, entry++) {
		ASSERT_LT(entry, end);
		ASSERT_EQ(frames[i], return_address(entry));
	}
	/* The sampled address takes up room in the chain alone. */
	ASSERT_EQ(nr == MAX_ENTRIES ? MAX_ENTRIES : entry - sample->branches, sample->nr_branches);
}

static void compare_with_notes(struct __test_metadata *_metadata, const struct sample *sample,
			       int depth)
{
	const struct perf_branch_entry *entries = sample->branches;
	int first = 0, nr;

	/* Inside those are the call of the work, and one that it makes or the kernel's entry. */
	while (first < 2 && first < sample->nr_branches &&
	       return_address(&entries[first]) != returns[0])
		first++;
	nr = MIN(depth + 1, MAX_ENTRIES - first);
	ASSERT_LE(first + nr, sample->nr_branches);

	for (int i = 0; i < nr; i++) {
		const struct perf_branch_entry *call = &entries[first + i];

		ASSERT_EQ(returns[i], return_address(call));
		ASSERT_EQ(i < depth ? PERF_BR_CALL : PERF_BR_IND_CALL, (int)call->type);
		if (i < depth)
			ASSERT_GE(LOCAL_ENTRY_OFFSET, call->to - (unsigned long)descend);
	}
}

TEST_F(chain, is_the_call_stack)
{
	double end = seconds() + 20;
	int probe = -1, wanted = 0;
	struct sample sample;
	__u64 hits;

	noting = true;
	run_at_depth(variant->depth, variant->work);
	noting = false;
	if (variant->return_probe) {
		probe = uprobe_open((char *)descend + LOCAL_ENTRY_OFFSET, 1);
		ASSERT_LE(0, probe);
		ASSERT_EQ(0, uprobes_settle(sched_getcpu()));
	}

	while (wanted < ENOUGH && seconds() < end) {
		ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_ENABLE, 0));
		run_at_depth(variant->depth, variant->work);
		ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_DISABLE, 0));
		while (sampler_next(&self->sampler, &sample)) {
			compare_with_chain(_metadata, &sample);
			if (variant->is_wanted(&sample)) {
				compare_with_notes(_metadata, &sample, variant->depth);
				wanted++;
			}
		}
	}
	EXPECT_LE(ENOUGH, wanted);

	if (variant->return_probe) {
		ASSERT_EQ(sizeof(hits), read(probe, &hits, sizeof(hits)));
		EXPECT_LT(variant->depth, hits);
	}
}

TEST_HARNESS_MAIN
