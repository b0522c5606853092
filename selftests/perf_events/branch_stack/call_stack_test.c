// SPDX-License-Identifier: GPL-2.0
/* Call-stack mode: the entries are the calls that have not returned */

#include "kselftest_harness.h"
#include "branches.h"

static struct sampler sampler;
static unsigned long returns[3];
static unsigned long spin_ip, handler_return;

static noinline void note(int level, void *return_address)
{
	returns[level] = (unsigned long)return_address;
	spin_ip = (unsigned long)__builtin_return_address(0);
}

static noinline void inner(void)
{
	__u64 *head = &sampler.page->data_head, start;

	note(0, __builtin_return_address(0));
	start = __atomic_load_n(head, __ATOMIC_RELAXED);
	__atomic_store_n(&sampler.page->data_tail, start, __ATOMIC_RELEASE);
	while (__atomic_load_n(head, __ATOMIC_RELAXED) - start < 16384)
		;
}

static noinline void middle(void)
{
	note(1, __builtin_return_address(0));
	inner();
}

static noinline void outer(void)
{
	void (*pointer)(void) = middle;

	note(2, __builtin_return_address(0));
	asm("" : "+r" (pointer));
	pointer();
}

static void handler(int sig)
{
	handler_return = (unsigned long)__builtin_return_address(0);
	outer();
}

FIXTURE(call_stack) {
};

FIXTURE_VARIANT(call_stack) {
	bool in_handler;
	bool after_lookalike;
};

FIXTURE_VARIANT_ADD(call_stack, plain) { false };
FIXTURE_VARIANT_ADD(call_stack, in_a_handler) { true };
#if HAS_LOOKALIKE_CALL
FIXTURE_VARIANT_ADD(call_stack, after_a_lookalike) { false, true };
#endif

FIXTURE_SETUP(call_stack)
{
	struct perf_event_attr attr = branch_attr(BR(CALL_STACK) | BR(NO_CYCLES) | BR(NO_FLAGS) |
						  BR(HW_INDEX) | BR(TYPE_SAVE));

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, sampler_open(&sampler, &attr, 0, -1, -1));
}

FIXTURE_TEARDOWN(call_stack)
{
	sampler_close(&sampler);
}

TEST_F(call_stack, open_calls)
{
	const struct perf_branch_entry *call;
	struct sample sample;

	ASSERT_NE(SIG_ERR, signal(SIGUSR1, handler));
	if (variant->in_handler)
		raise(SIGUSR1);
#if HAS_LOOKALIKE_CALL
	else if (variant->after_lookalike)
		lookalike_call(handler);
#endif
	else
		outer();

	for (int i = 0; i < 20; i++) {
		ASSERT_TRUE(sampler_next(&sampler, &sample));
		ASSERT_GT(128, sample.ip - spin_ip);
		ASSERT_LE(3, sample.nr_branches);
		call = sample.branches;

		ASSERT_EQ(returns[0] - DIRECT_CALL_SIZE, call[0].from);
		ASSERT_EQ(sample.ip, call[0].to);
		ASSERT_EQ(PERF_BR_CALL, (int)call[0].type);

		ASSERT_EQ(returns[1] - INDIRECT_CALL_SIZE, call[1].from);
		ASSERT_EQ(call[0].from, call[1].to);
		ASSERT_EQ(PERF_BR_IND_CALL, (int)call[1].type);

		ASSERT_EQ(returns[2] - DIRECT_CALL_SIZE, call[2].from);
		ASSERT_GE(LOCAL_ENTRY_OFFSET, call[2].to - (unsigned long)outer);

		/* A signal is not a call, and a call with two readings is not known. */
		if (variant->in_handler || variant->after_lookalike) {
			ASSERT_LT(3, sample.nr_branches);
			ASSERT_EQ(handler_return, call[3].from);
			ASSERT_EQ(call[2].from, call[3].to);
			ASSERT_EQ(PERF_BR_UNKNOWN, (int)call[3].type);
		}
	}
}

#if HAS_ODD_FRAMES
/* The start of the one of odd_functions that holds @addr, or 0 */
static unsigned long odd_function_of(unsigned long addr)
{
	for (const unsigned long *start = odd_functions; start + 1 < odd_functions_end; start++) {
		if (addr >= start[0] && addr < start[1])
			return *start;
	}
	return 0;
}

/*
 * Each call leads to the function of the entry before it. Returns true if they
 * reach the call of odd_frames(), and false if the stack is short.
 */
static bool check_odd_calls(struct __test_metadata *_metadata, const struct sample *sample)
{
	unsigned long inside = sample->ip;

	for (__u64 i = 0; i < sample->nr_branches; i++) {
		ASSERT_EQ(i ? odd_function_of(inside) : inside, sample->branches[i].to)
			TH_LOG("entry %d of a sample at odd_frames+%#lx", (int)i,
			       (unsigned long)sample->ip - odd_functions[0]);
		if (odd_function_of(inside) == odd_functions[0])
			return true;
		inside = sample->branches[i].from;
		ASSERT_NE(0, odd_function_of(inside));
	}
	return false;
}

TEST(odd_prologues_and_epilogues)
{
	struct perf_event_attr attr = branch_attr(BR(CALL_STACK));
	unsigned long whole = 0, cut_short = 0, elsewhere = 0;
	double end = seconds() + 20;
	struct sample sample;

	REQUIRE_BRANCHES();
	attr.sample_period = 100003;
	ASSERT_EQ(0, sampler_open(&sampler, &attr, 0, -1, -1));

	while (whole < 1000 && seconds() < end) {
		odd_frames(10000);
		while (sampler_next(&sampler, &sample)) {
			if (!odd_function_of(sample.ip))
				elsewhere++;
			else if (check_odd_calls(_metadata, &sample))
				whole++;
			else
				cut_short++;
		}
	}
	TH_LOG("%lu stacks are whole and %lu short; %lu samples are of other code", whole,
	       cut_short, elsewhere);
	EXPECT_LE(1000, whole);
	EXPECT_EQ(0, cut_short);
	EXPECT_GE(whole / 4, elsewhere);
	sampler_close(&sampler);
}
#endif

TEST_HARNESS_MAIN
