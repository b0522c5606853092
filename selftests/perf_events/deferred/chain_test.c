// SPDX-License-Identifier: GPL-2.0
/*
 * A sample with attr.defer_callchain gets the user stack that it was taken on.
 *
 * Samples are joined to their deferred records as perf does it: a record serves
 * the samples that came before it and have its cookie.
 */
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "kselftest_harness.h"
#include "bpf_stacks.h"
#include "child.h"
#include "sampler.h"

#define MAX_CHAIN	64

struct verdict {
	unsigned int samples;
	unsigned int whole;
	unsigned int deferred;
};

FIXTURE(deferred) {
	struct child *child;
	struct sampler sampler;
	pid_t pid;
};

FIXTURE_SETUP(deferred)
{
	long mode = sysctl_get("unwind_user_scan");

	if (geteuid())
		SKIP(return, "needs root, to open tracepoints");
	if (!mode)
		SKIP(return, "kernel.unwind_user_scan is 0");
	self->child = mmap(NULL, sizeof(*self->child), PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, self->child);
}

FIXTURE_TEARDOWN(deferred)
{
	sampler_close(&self->sampler);
	if (self->pid > 0)
		kill(self->pid, SIGKILL);
}

static struct perf_event_attr event(__u32 type, __u64 config)
{
	return (struct perf_event_attr){
		.type = type,
		.config = config,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
		.exclude_callchain_kernel = 1,
		.defer_callchain = 1,
		.defer_output = 1,
	};
}

#define TRACEPOINT(name) ({								\
	long id_ = sysctl_get("/sys/kernel/tracing/events/" name "/id");		\
											\
	if (id_ < 0)									\
		SKIP(return, "needs the tracepoint " name " in /sys/kernel/tracing");	\
	event(PERF_TYPE_TRACEPOINT, id_);						\
})

/* @above is how many entries come before the one in act(). */
static bool is_whole(const struct child *child, const __u64 *ips, __u64 nr,
		     unsigned int above, bool quiet)
{
	__u64 chain[MAX_CHAIN];
	unsigned int length = 0;
	bool whole;

	for (__u64 i = 0; i < nr && length < MAX_CHAIN; i++) {
		if (ips[i] < PERF_CONTEXT_MAX)
			chain[length++] = ips[i];
	}
	whole = length > above + CALLERS && chain[above] >= (unsigned long)__start_child_act &&
		chain[above] <= (unsigned long)__stop_child_act;
	for (int i = 0; whole && i < CALLERS; i++)
		whole = chain[above + 1 + i] == child->return_address[i];
	if (whole || quiet)
		return whole;

	printf("# wanted %u entries, one from %p,", above, __start_child_act);
	for (int i = 0; i < CALLERS; i++)
		printf(" %lx", child->return_address[i]);
	printf("\n# got");
	for (unsigned int i = 0; i < length; i++)
		printf(" %llx", (unsigned long long)chain[i]);
	printf("\n");
	return false;
}

static struct verdict judge(const struct child *child, struct sampler *sampler,
			    unsigned int above)
{
	bool quiet = !sampler->attr.defer_callchain;
	struct perf_event_header *header;
	struct verdict verdict = {};
	unsigned int waiting = 0;
	struct sample sample;
	__u64 cookie = 0;

	while ((header = sampler_next_record(sampler))) {
		const __u64 *body = (__u64 *)(header + 1), *end;

		if (header->type == PERF_RECORD_CALLCHAIN_DEFERRED) {
			if (body[0] == cookie && is_whole(child, body + 2, body[1], above, quiet))
				verdict.whole += waiting;
			waiting = 0;
		} else if (header->type == PERF_RECORD_SAMPLE) {
			sampler_parse(sampler, &sample);
			verdict.samples++;
			end = sample.ips + sample.nr_ips;
			if (sample.nr_ips >= 2 && end[-2] == PERF_CONTEXT_USER_DEFERRED) {
				waiting = end[-1] == cookie ? waiting + 1 : 1;
				cookie = end[-1];
				verdict.deferred++;
			} else {
				verdict.whole += is_whole(child, sample.ips, sample.nr_ips, above,
							  quiet);
			}
		}
	}
	fflush(stdout);
	return verdict;
}

#define START(what)								\
do {										\
	self->child->action = what;						\
	self->pid = child_start(self->child);					\
	ASSERT_LT(0, self->pid);						\
	if (self->child->page_out && !self->child->paged_out)			\
		SKIP(return, "/var/tmp keeps its files in memory");		\
} while (0)

#define WATCH(attr)	ASSERT_EQ(0, sampler_open(&self->sampler, attr, self->pid, -1, -1))

/* Let the child run to its end. */
#define FINISH()								\
do {										\
	int status_;								\
										\
	self->child->finish = true;						\
	ASSERT_EQ(0, kill(self->pid, SIGCONT));					\
	ASSERT_EQ(self->pid, waitpid(self->pid, &status_, 0));			\
	self->pid = 0;								\
	ASSERT_EQ(0, status_);							\
} while (0)

#define ASSERT_ALL_WHOLE(above, least_samples, least_deferred)			\
do {										\
	struct verdict verdict = judge(self->child, &self->sampler, above);	\
										\
	ASSERT_LE(least_samples, verdict.samples);				\
	ASSERT_EQ(verdict.samples, verdict.whole);				\
	ASSERT_LE(least_deferred, verdict.deferred);				\
} while (0)

#define TEST_TRACEPOINT(test, name, action, above, deferred_samples)		\
	TEST_F(deferred, test)							\
	{									\
		struct perf_event_attr attr = TRACEPOINT(name);			\
										\
		START(action);							\
		WATCH(&attr);							\
		FINISH();							\
		ASSERT_ALL_WHOLE(above, 1, deferred_samples);			\
	}

TEST_TRACEPOINT(syscall, "syscalls/sys_enter_getppid", GETPPID, 0, 1)
TEST_TRACEPOINT(exec, "syscalls/sys_enter_execve", EXEC, 0, 1)
TEST_TRACEPOINT(exit, "syscalls/sys_enter_exit_group", GETPPID, 0, 1)
TEST_TRACEPOINT(before_signal, "signal/signal_generate", SIGNAL, 0, 1)
TEST_TRACEPOINT(signal_delivery, "signal/signal_deliver", SIGNAL, 0, 0)
/* The trampoline comes first. */
TEST_TRACEPOINT(sigreturn, "syscalls/sys_enter_rt_sigreturn", SIGNAL, 1, 1)

/* The child switches out in its sleep, and again in the stop, after the record has gone out. */
TEST_F(deferred, stop_and_restart)
{
	struct perf_event_attr attr = event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
	int status;

	START(SLEEP);
	WATCH(&attr);
	for (int i = 0; i < 5; i++) {
		ASSERT_EQ(0, kill(self->pid, SIGCONT));
		usleep(50000);
		ASSERT_EQ(0, kill(self->pid, SIGSTOP));
		ASSERT_EQ(self->pid, waitpid(self->pid, &status, WUNTRACED));
	}
	FINISH();
	ASSERT_ALL_WHOLE(0, 10, 5);
}

TEST_F(deferred, bpf_gets_no_cookie)
{
	struct perf_event_attr attr = event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
	struct bpf_reporter reporter;
	struct bpf_stacks report;

	if (bpf_obstacle())
		SKIP(return, "%s", bpf_obstacle());
	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	ASSERT_EQ(0, bpf_stacks_attach(&reporter, self->sampler.fd, NULL));
	usleep(10000);
	ASSERT_TRUE(bpf_stacks_next(&reporter, &report));
	/* The event leaves out the kernel's frames, so there are none at all. */
	EXPECT_GE(0, report.kernel_size);
	EXPECT_EQ(-EFAULT, report.kernel_id);
	EXPECT_EQ(-EFAULT, report.user_size);
	EXPECT_EQ(-EFAULT, report.user_id);
}

static int to_file_offset(struct dl_phdr_info *info, size_t size, void *data)
{
	__u64 *addr = data;

	for (int i = 0; i < info->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &info->dlpi_phdr[i];
		__u64 inside = *addr - info->dlpi_addr - segment->p_vaddr;

		if (segment->p_type == PT_LOAD && inside < segment->p_filesz) {
			*addr = segment->p_offset + inside;
			return 1;
		}
	}
	return 0;
}

TEST_F(deferred, uprobe)
{
	long type = sysctl_get("/sys/bus/event_source/devices/uprobe/type");
	struct perf_event_attr attr = event(type, 0);
	struct perf_event_header *header;
	const __u64 *body;

	if (type < 0)
		SKIP(return, "needs CONFIG_UPROBE_EVENTS");
	attr.uprobe_path = (unsigned long)"/proc/self/exe";
	attr.probe_offset = (unsigned long)probed;
	ASSERT_EQ(1, dl_iterate_phdr(to_file_offset, &attr.probe_offset));

	START(CALL_PROBED);
	WATCH(&attr);
	FINISH();
	do {
		header = sampler_next_record(&self->sampler);
		ASSERT_NE(NULL, header);
	} while (header->type != PERF_RECORD_CALLCHAIN_DEFERRED);
	body = (__u64 *)(header + 1);
	ASSERT_TRUE(is_whole(self->child, body + 2, body[1], 1, false));
	ASSERT_EQ((unsigned long)probed, body[2]);
}

static void sample_by_clock(struct __test_metadata *_metadata, FIXTURE_DATA(deferred) * self,
			    bool branches)
{
	struct perf_event_attr attr = event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);

	attr.sample_period = 1000000;
	attr.exclude_kernel = 1;
	if (branches) {
		if (sysctl_get("perf_sw_branch_depth") <= 0)
			SKIP(return, "needs the software branch stack");
		attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	}
	START(SPIN);
	WATCH(&attr);
	ASSERT_EQ(0, kill(self->pid, SIGCONT));
	while (__atomic_load_n(&self->sampler.page->data_head, __ATOMIC_ACQUIRE) < 64 * 1024)
		usleep(10000);
	FINISH();
	ASSERT_ALL_WHOLE(0, 50, 50);
}

TEST_F(deferred, clock)
{
	sample_by_clock(_metadata, self, false);
}

TEST_F(deferred, clock_with_branches)
{
	sample_by_clock(_metadata, self, true);
}

TEST_F(deferred, paged_out)
{
	struct perf_event_attr attr = TRACEPOINT("syscalls/sys_enter_getppid"), plain = attr;
	struct verdict control;
	struct sampler at_once;

	plain.defer_callchain = 0;
	plain.defer_output = 0;
	self->child->page_out = true;
	START(GETPPID);
	WATCH(&attr);
	ASSERT_EQ(0, sampler_open(&at_once, &plain, self->pid, -1, -1));
	FINISH();
	ASSERT_ALL_WHOLE(0, 1, 1);

	/* The pages were really gone when the sample was taken. */
	control = judge(self->child, &at_once, 0);
	ASSERT_EQ(1, control.samples);
	ASSERT_EQ(0, control.whole);
}

/* Step the stopped child to its end. Returns the number of steps, or -1. */
static long count_steps(pid_t *pid)
{
	int status;

	for (long steps = 0; ; steps++) {
		if (ptrace(PTRACE_SINGLESTEP, *pid, NULL, NULL) || waitpid(*pid, &status, 0) < 0)
			return -1;
		if (!WIFSTOPPED(status)) {
			*pid = 0;
			return status ? -1 : steps;
		}
	}
}

/* On s390, the trap for a step over a system call is pending while the walk waits for pages. */
TEST_F(deferred, single_step)
{
	struct perf_event_attr attr = TRACEPOINT("syscalls/sys_enter_getppid");
	long unwatched;

	self->child->page_out = true;
	self->child->traced = true;
	START(GETPPID);
	unwatched = count_steps(&self->pid);
	ASSERT_LT(0, unwatched);

	START(GETPPID);
	WATCH(&attr);
	ASSERT_EQ(unwatched, count_steps(&self->pid));
	ASSERT_ALL_WHOLE(0, 1, 1);
}

TEST_HARNESS_MAIN
