// SPDX-License-Identifier: GPL-2.0
/* The user stack is exact wherever the program stands, with no back chain. */
#include <dlfcn.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <time.h>

#include "chain.h"
#include "kselftest_harness.h"

FIXTURE(shape)
{
	struct tripwire wire;
};

FIXTURE_VARIANT(shape)
{
	const void *function;
	const void *at;
	const void *through;
};

FIXTURE_VARIANT_ADD(shape, leaf) { leaf, leaf_at, NULL };
FIXTURE_VARIANT_ADD(shape, before_prologue) { before_prologue, before_prologue_at, NULL };
FIXTURE_VARIANT_ADD(shape, in_prologue) { in_prologue, in_prologue_at, NULL };
FIXTURE_VARIANT_ADD(shape, in_body) { in_body, in_body_at, NULL };
FIXTURE_VARIANT_ADD(shape, in_epilogue) { in_epilogue, in_epilogue_at, NULL };
FIXTURE_VARIANT_ADD(shape, indirect_tail_call) { indirect_tail_call, indirect_tail_call_at, NULL };
FIXTURE_VARIANT_ADD(shape, saves_in_fprs) { saves_in_fprs, saves_in_fprs_at, NULL };
FIXTURE_VARIANT_ADD(shape, expoline) { expoline, expoline_at, NULL };
FIXTURE_VARIANT_ADD(shape, jump_table) { jump_table, jump_table_at, NULL };
FIXTURE_VARIANT_ADD(shape, no_chain) { no_chain, leaf_at, no_chain_return };
FIXTURE_VARIANT_ADD(shape, packed_stack) { packed_stack, leaf_at, packed_stack_return };
FIXTURE_VARIANT_ADD(shape, variable_frame) { variable_frame, uses_r11_at, variable_frame_return };
FIXTURE_VARIANT_ADD(shape, never_returns) { never_returns, leaf_at, never_returns_return };

FIXTURE_SETUP(shape)
{
	const char *why = tripwire_open(&self->wire, false);

	if (why)
		SKIP(return, "%s", why);
}

FIXTURE_TEARDOWN(shape)
{
	tripwire_close(&self->wire);
}

TEST_F(shape, is_unwound)
{
	/* The second time, the kernel has the callers in its cache. */
	for (int i = 0; i < 2; i++) {
		struct chain chain;

		call_shape(self->wire.page, variant->function);
		chain = tripwire_chain(&self->wire);
		ASSERT_TRUE(CHAIN_STARTS(&chain, variant->at, variant->through, call_shape_return,
					 call_shape_caller));
		/* Through libc and its functions that never return, and no further. */
		EXPECT_LT(chain.ips[chain.nr - 1] - getauxval(AT_ENTRY), 128);
	}
}

FIXTURE(signal)
{
	struct tripwire wire;
};

FIXTURE_VARIANT(signal)
{
	int flags;
};

FIXTURE_VARIANT_ADD(signal, plain) { 0 };
FIXTURE_VARIANT_ADD(signal, siginfo) { SA_SIGINFO };
FIXTURE_VARIANT_ADD(signal, other_stack) { SA_SIGINFO | SA_ONSTACK };

FIXTURE_SETUP(signal)
{
	const char *why = tripwire_open(&self->wire, false);

	if (why)
		SKIP(return, "%s", why);
}

FIXTURE_TEARDOWN(signal)
{
	tripwire_close(&self->wire);
}

TEST_F(signal, is_crossed)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = variant->flags };
	static char room[65536];
	stack_t stack = { .ss_sp = room, .ss_size = sizeof(room) };
	struct chain chain;

	ASSERT_EQ(sigaltstack(&stack, NULL), 0);
	ASSERT_EQ(sigaction(SIGUSR1, &action, NULL), 0);
	call_shape(self->wire.page, raises);
	chain = tripwire_chain(&self->wire);
	EXPECT_LT(chain.ips[2] - getauxval(AT_SYSINFO_EHDR), 4 * PAGE);
	EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, no_chain_return, (void *)chain.ips[2], raises_at,
				 call_shape_return, call_shape_caller));
}

/* The interrupted address is the next function's, whose code says that %r14 is live. */
static void expect_end_after(struct __test_metadata *_metadata, FIXTURE_DATA(signal) * self,
			     int flags, const void *shape, const void *at)
{
	struct sigaction action = { .sa_handler = escaping_handler, .sa_flags = flags };
	struct chain chain;

	ASSERT_EQ(sigaction(SIGILL, &action, NULL), 0);
	call_shape(self->wire.page, shape);
	chain = tripwire_chain(&self->wire);
	EXPECT_LT(chain.ips[2] - getauxval(AT_SYSINFO_EHDR), 4 * PAGE);
	EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, never_returns_return, (void *)chain.ips[2], at));
	EXPECT_EQ(chain.nr, 4);
}

TEST_F(signal, from_a_trap_ends_the_stack)
{
	expect_end_after(_metadata, self, variant->flags, traps, traps_at);
}

TEST_F(signal, from_an_undefined_instruction_ends_the_stack)
{
	expect_end_after(_metadata, self, variant->flags, undefined, undefined_at);
}

FIXTURE(kernel)
{
	struct tripwire wire;
};

FIXTURE_SETUP(kernel)
{
	const char *why = tripwire_open(&self->wire, true);

	if (why)
		SKIP(return, "%s", why);
}

FIXTURE_TEARDOWN(kernel)
{
	tripwire_close(&self->wire);
}

TEST_F(kernel, system_call)
{
	struct chain chain;

	call_shape(self->wire.page, system_call);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(CHAIN_STARTS(&chain, system_call_at, call_shape_return, call_shape_caller));
}

/* The sample is of the kernel as it writes the signal frame. */
TEST_F(kernel, trap_ends_the_stack)
{
	struct sigaction action = { .sa_handler = escape, .sa_flags = SA_ONSTACK };
	stack_t stack = { .ss_sp = self->wire.page, .ss_size = PAGE };
	struct chain chain;

	ASSERT_EQ(sigaltstack(&stack, NULL), 0);
	ASSERT_EQ(sigaction(SIGILL, &action, NULL), 0);
	call_shape(self->wire.page, traps);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(CHAIN_STARTS(&chain, traps_at));
	EXPECT_EQ(chain.nr, 1);
}

static const void *read_clock_caller;

static __attribute_noinline__ void read_clock(struct timespec *now)
{
	clock_gettime(CLOCK_MONOTONIC, now);
	__atomic_store_n(&read_clock_caller, __builtin_return_address(0), __ATOMIC_SEQ_CST);
}

TEST_F(kernel, vdso)
{
	unsigned long vdso = getauxval(AT_SYSINFO_EHDR);
	struct chain chain;
	unsigned int i = 0;

	read_clock((struct timespec *)self->wire.page);
	chain = tripwire_chain(&self->wire);
	while (i < chain.nr && chain.ips[i] - vdso < 4 * PAGE)
		i++;
	/* The wrapper and its callees; then libc, read_clock() and this function. */
	ASSERT_GE(i, 2);
	ASSERT_LE(i, 4);
	EXPECT_LT(chain.ips[i] - (unsigned long)dlsym(RTLD_NEXT, "clock_gettime"), 512);
	EXPECT_LT(chain.ips[i + 1] - (unsigned long)read_clock, 128);
	EXPECT_EQ(chain.ips[i + 2], (unsigned long)read_clock_caller);
}

TEST_F(kernel, modes)
{
	struct chain chain;

	if (sysctl_set(MODE, 0))
		SKIP(return, "needs root");
	call_shape(self->wire.page, leaf);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, call_shape_caller));

	ASSERT_EQ(sysctl_set(MODE, 1), 0);
	call_shape(self->wire.page, leaf);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, call_shape_return, call_shape_caller));
	call_shape(self->wire.page, no_chain);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, no_chain_return));
	EXPECT_EQ(chain.nr, 2);

	EXPECT_EQ(sysctl_set(MODE, 3), -EINVAL);
	EXPECT_EQ(sysctl_set(MODE, -1), -EINVAL);
}

TEST_F(kernel, anyone_can_read_the_mode)
{
	struct stat st;

	ASSERT_EQ(stat("/proc/sys/kernel/" MODE, &st), 0);
	EXPECT_EQ(st.st_mode & 0777, 0644);
}

TEST_HARNESS_MAIN
