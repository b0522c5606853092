// SPDX-License-Identifier: GPL-2.0
/* User call chains from a signal handler to the code that it interrupted */

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>

#include "chain_harness.h"

#define STACK_SIZE	(512 * 1024)

enum alternate { NONE, BELOW, ABOVE };

static struct probe probe;
static unsigned int nesting;

static noinline void signal_self(struct probe *unused)
{
	unsigned long pid = getpid(), tid = gettid();
	unsigned int outer = open_calls.nr;

	ENTER();
	INLINE_SYSCALL(interrupted_at(), __NR_tgkill, pid, tid, SIGUSR1);
	open_calls.nr = outer;
}

static void handler(int sig, siginfo_t *info, void *context)
{
	unsigned int outer = open_calls.nr;

	enter_handler(__builtin_return_address(0));
	descend(2, --nesting ? signal_self : probe_hit, &probe);
	open_calls.nr = outer;
}

FIXTURE(signals) {
	char *stacks;
};

FIXTURE_VARIANT(signals) {
	int flags;
	enum alternate alternate;
	unsigned int nesting;
};

FIXTURE_VARIANT_ADD(signals, plain) { 0, NONE, 1 };
FIXTURE_VARIANT_ADD(signals, rt) { SA_SIGINFO, NONE, 1 };
FIXTURE_VARIANT_ADD(signals, plain_nested) { 0, NONE, 3 };
FIXTURE_VARIANT_ADD(signals, rt_nested) { SA_SIGINFO, NONE, 3 };
FIXTURE_VARIANT_ADD(signals, lower_stack) { SA_SIGINFO, BELOW, 1 };
FIXTURE_VARIANT_ADD(signals, higher_stack) { SA_SIGINFO, ABOVE, 1 };
FIXTURE_VARIANT_ADD(signals, higher_stack_nested) { 0, ABOVE, 2 };

static int install(int flags)
{
	struct sigaction action = {
		.sa_sigaction = handler,
		.sa_flags = flags | SA_NODEFER | SA_ONSTACK,
	};

	return sigaction(SIGUSR1, &action, NULL);
}

FIXTURE_SETUP(signals)
{
	self->stacks = mmap(NULL, 3 * STACK_SIZE, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, self->stacks);
	ASSERT_EQ(0, install(variant->flags));
	nesting = variant->nesting;
}

FIXTURE_TEARDOWN(signals)
{
	munmap(self->stacks, 3 * STACK_SIZE);
}

static void *thread_main(void *alternate)
{
	stack_t stack = { .ss_sp = alternate, .ss_size = STACK_SIZE };
	long err = probe_open(&probe, NULL);

	if (!err && alternate && sigaltstack(&stack, NULL))
		err = -errno;
	if (!err)
		descend(3, signal_self, &probe);
	return (void *)err;
}

/* A thread, because its stack can be put between the two alternate ones */
TEST_F(signals, interrupted_code)
{
	void *alternates[] = { NULL, self->stacks, self->stacks + 2 * STACK_SIZE };
	pthread_attr_t attr;
	pthread_t thread;
	void *err;

	ASSERT_EQ(0, pthread_attr_init(&attr));
	ASSERT_EQ(0, pthread_attr_setstack(&attr, self->stacks + STACK_SIZE, STACK_SIZE));
	ASSERT_EQ(0, pthread_create(&thread, &attr, thread_main, alternates[variant->alternate]));
	ASSERT_EQ(0, pthread_join(thread, &err));
	if ((long)err == -EACCES)
		SKIP(return, "perf_event_paranoid forbids the event");
	ASSERT_EQ(0, (long)err);
	ASSERT_CHAIN(&probe);
}

#if HAS_OWN_RESTORER
static int install_with_restorer(void *function)
{
	struct {
		void *handler;
		unsigned long flags;
		void *restorer;
		unsigned long mask;
	} action = { function, SA_SIGINFO | SA_RESTORER, own_restorer, 0 };

	return syscall(__NR_rt_sigaction, SIGUSR1, &action, NULL, sizeof(action.mask));
}

TEST(own_trampoline)
{
	ASSERT_EQ(0, install_with_restorer(handler));
	OPEN_OR_SKIP(&probe, NULL);
	nesting = 1;
	descend(3, signal_self, &probe);
	ASSERT_CHAIN(&probe);
}

static void check_frameless_handler(struct __test_metadata *_metadata)
{
	struct chain *calls = &open_calls;

	OPEN_OR_SKIP(&probe, NULL);
	frameless_page = probe.page;
	signal_self(&probe);
	ASSERT_TRUE(probe_read(&probe));

	/* The handler, the trampoline, and then what signal_self() left in the list */
	ASSERT_LE(4, probe.user.nr);
	EXPECT_EQ((unsigned long)frameless_store, probe.user.ip[0]);
	EXPECT_TRUE(probe.user.ip[1] == (unsigned long)own_restorer || in_vdso(probe.user.ip[1]));
	EXPECT_EQ(calls->ip[1], probe.user.ip[2]);
	EXPECT_EQ(calls->ip[0], probe.user.ip[3]);
}

TEST(handler_without_a_frame)
{
	ASSERT_NE(SIG_ERR, signal(SIGUSR1, frameless_handler));
	check_frameless_handler(_metadata);
}

TEST(frameless_handler_with_own_trampoline)
{
	ASSERT_EQ(0, install_with_restorer(frameless_handler));
	check_frameless_handler(_metadata);
}
#endif

TEST_HARNESS_MAIN
