// SPDX-License-Identifier: GPL-2.0
/* User call chains through ordinary calls */

#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>

#include "chain_harness.h"

FIXTURE(calls) {
	struct probe probe;
	struct perf_event_attr attr;
};

FIXTURE_SETUP(calls)
{
	chain_attr(&self->attr);
}

FIXTURE_TEARDOWN(calls)
{
	probe_close(&self->probe);
}

TEST_F(calls, one_call)
{
	OPEN_OR_SKIP(&self->probe, NULL);
	probe_hit(&self->probe);
	ASSERT_CHAIN(&self->probe);
	EXPECT_EQ(0, self->probe.nr_kernel);
}

TEST_F(calls, recursion)
{
	OPEN_OR_SKIP(&self->probe, NULL);
	descend(100, probe_hit, &self->probe);
	ASSERT_CHAIN(&self->probe);
}

TEST_F(calls, event_depth_limit)
{
	self->attr.sample_max_stack = 7;
	OPEN_OR_SKIP(&self->probe, &self->attr);
	descend(20, probe_hit, &self->probe);
	ASSERT_TRUE(probe_read(&self->probe));
	EXPECT_EQ(7, probe_matches(&self->probe));
}

TEST_F(calls, system_depth_limit)
{
	long limit = sysctl_get("perf_event_max_stack");

	ASSERT_LT(0, limit);
	if (limit > 200)
		SKIP(return, "perf_event_max_stack is above the test's depth");
	OPEN_OR_SKIP(&self->probe, NULL);
	descend(250, probe_hit, &self->probe);
	ASSERT_TRUE(probe_read(&self->probe));
	EXPECT_EQ(limit, probe_matches(&self->probe));
}

static void *thread_main(void *probe)
{
	long err = probe_open(probe, NULL);

	if (!err)
		descend(5, probe_hit, probe);
	return (void *)err;
}

TEST_F(calls, thread)
{
	pthread_t thread;
	void *err;

	ASSERT_EQ(0, pthread_create(&thread, NULL, thread_main, &self->probe));
	ASSERT_EQ(0, pthread_join(thread, &err));
	if ((long)err == -EACCES)
		SKIP(return, "perf_event_paranoid forbids the event");
	ASSERT_EQ(0, (long)err);
	ASSERT_CHAIN(&self->probe);
	/* The chain ends where the thread began. */
	EXPECT_GE(self->probe.expected.nr + 3, self->probe.user.nr);
	EXPECT_NE(0, self->probe.user.ip[self->probe.user.nr - 1]);
}

static int child_status = -1;

/* The child's sample has frames that only its parent ever ran. */
static noinline void hit_in_child(struct probe *probe)
{
	ENTER();
	if (!fork()) {
		if (probe_open(probe, NULL))
			_exit(2);
		descend(3, probe_hit, probe);
		_exit(!probe_read(probe) || probe_matches(probe) != (int)probe->expected.nr);
	}
	wait(&child_status);
	LEAVE();
}

TEST_F(calls, fork)
{
	OPEN_OR_SKIP(&self->probe, NULL);
	descend(4, hit_in_child, &self->probe);
	EXPECT_EQ(0, child_status);
}

static noinline void fault_in_syscall(struct probe *probe)
{
	unsigned int outer = open_calls.nr;

	ENTER();
	INLINE_SYSCALL(interrupted_at(), __NR_uname, (unsigned long)probe->page, 0, 0);
	probe_expect(probe);
	open_calls.nr = outer;
}

TEST_F(calls, system_call)
{
	self->attr.exclude_kernel = 0;
	OPEN_OR_SKIP(&self->probe, &self->attr);
	descend(4, fault_in_syscall, &self->probe);
	ASSERT_CHAIN(&self->probe);
	EXPECT_LT(1, self->probe.nr_kernel);
}

TEST_F(calls, exclude_callchain_kernel)
{
	self->attr.exclude_kernel = 0;
	self->attr.exclude_callchain_kernel = 1;
	OPEN_OR_SKIP(&self->probe, &self->attr);
	descend(4, fault_in_syscall, &self->probe);
	ASSERT_CHAIN(&self->probe);
	EXPECT_EQ(0, self->probe.nr_kernel);
}

TEST_F(calls, exclude_callchain_user)
{
	self->attr.exclude_kernel = 0;
	self->attr.exclude_callchain_user = 1;
	OPEN_OR_SKIP(&self->probe, &self->attr);
	descend(4, fault_in_syscall, &self->probe);
	ASSERT_TRUE(probe_read(&self->probe));
	EXPECT_LT(1, self->probe.nr_kernel);
	EXPECT_EQ(0, self->probe.user.nr);
}

/* The entry point, and the C functions below it that the compiler has not inlined */
#define MAX_VDSO_FRAMES	4

static int (*vdso_clock_gettime)(clockid_t clock, struct timespec *time);

static noinline void fault_in_vdso(struct probe *probe)
{
	ENTER();
	vdso_clock_gettime(CLOCK_MONOTONIC, (struct timespec *)probe->page);
	probe_expect(probe);
	LEAVE();
}

TEST_F(calls, vdso)
{
	struct chain *user = &self->probe.user;
	unsigned int i;
	Dl_info vdso;

	ASSERT_NE(0, dladdr((void *)getauxval(AT_SYSINFO_EHDR), &vdso));
	vdso_clock_gettime = dlsym(dlopen(vdso.dli_fname, RTLD_NOW | RTLD_NOLOAD),
				   VDSO_CLOCK_GETTIME);
	ASSERT_NE(NULL, vdso_clock_gettime);
	OPEN_OR_SKIP(&self->probe, NULL);
	descend(4, fault_in_vdso, &self->probe);
	ASSERT_TRUE(probe_read(&self->probe));

	/* The vDSO's own frames, then its caller's, then the ones that are known */
	ASSERT_TRUE(in_vdso(user->ip[0]));
	for (i = 1; i < user->nr && in_vdso(user->ip[i]);)
		i++;
	ASSERT_GE(MAX_VDSO_FRAMES, i);
	ASSERT_LT(i, user->nr);
	EXPECT_GT(256, user->ip[i] - (unsigned long)fault_in_vdso);
	user->nr -= i + 1;
	memmove(user->ip, user->ip + i + 1, user->nr * sizeof(*user->ip));
	ASSERT_MATCH(&self->probe);
}

static unsigned long spin_ip;

static noinline void spin_until_sampled(struct probe *probe)
{
	unsigned int outer = open_calls.nr;
	__u64 *head = &probe->sampler.page->data_head;
	__u64 start;

	ENTER();
	INLINE_STORE(interrupted_at(), probe->page);
	spin_ip = open_calls.ip[open_calls.nr - 1];
	probe_expect(probe);
	start = __atomic_load_n(head, __ATOMIC_RELAXED);
	__atomic_store_n(&probe->sampler.page->data_tail, start, __ATOMIC_RELEASE);
	while (__atomic_load_n(head, __ATOMIC_RELAXED) - start < 8192)
		;
	open_calls.nr = outer;
}

TEST_F(calls, timer_interrupt)
{
	struct sample sample;
	int checked = 0;

	self->attr.config = PERF_COUNT_SW_CPU_CLOCK;
	self->attr.sample_period = 1000000;
	OPEN_OR_SKIP(&self->probe, &self->attr);
	descend(6, spin_until_sampled, &self->probe);
	while (checked < 20 && sampler_next(&self->probe.sampler, &sample)) {
		ASSERT_GT(256, sample.ip - spin_ip);
		self->probe.expected.ip[0] = sample.ip;
		probe_take(&self->probe, &sample);
		ASSERT_MATCH(&self->probe);
		checked++;
	}
	EXPECT_EQ(20, checked);
}

TEST_HARNESS_MAIN
