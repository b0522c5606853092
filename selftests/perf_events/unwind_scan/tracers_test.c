// SPDX-License-Identifier: GPL-2.0
/* BPF and ftrace get the same user stacks as perf. Uprobes and debuggers can run beside it. */
#include <asm/ptrace.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/ptrace.h>
#include <sys/stat.h>

#include "bpf_stacks.h"
#include "chain.h"
#include "kselftest_harness.h"
#include "restore.h"

#define INSTANCE	"/sys/kernel/tracing/instances/unwind_scan"
#define UPROBE_TYPE	"/sys/bus/event_source/devices/uprobe/type"
#define FTRACE_DEPTH	8

/* In a namespace of this process's own. Returns false if there is no tracefs. */
static bool mount_tracefs(void)
{
	return !unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) &&
	       (!mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL) || errno == EBUSY);
}

static void remove_instance(void)
{
	if (mount_tracefs())
		rmdir(INSTANCE);
}

BEFORE_THE_TESTS(note_what_to_undo)
{
	undo_at_exit(remove_instance);
}

FIXTURE(tracer)
{
	struct tripwire wire;
};

FIXTURE_SETUP(tracer)
{
	const char *why = geteuid() ? "needs root" : tripwire_open(&self->wire, true);

	if (why)
		SKIP(return, "%s", why);
}

FIXTURE_TEARDOWN(tracer)
{
	tripwire_close(&self->wire);
}

TEST_F(tracer, bpf)
{
	struct perf_event_attr attr = self->wire.sampler.attr;
	__u64 by_id[BPF_USER_DEPTH];
	struct bpf_reporter reporter;
	struct bpf_stacks report;
	struct chain chain;

	if (bpf_obstacle())
		SKIP(return, "%s", bpf_obstacle());
	attr.sample_type = PERF_SAMPLE_ADDR;
	ASSERT_EQ(bpf_stacks_attach(&reporter, event_open(&attr, 0, -1, -1), self->wire.page), 0);

	call_shape(self->wire.page, no_chain);
	chain = tripwire_chain(&self->wire);
	ASSERT_TRUE(CHAIN_STARTS(&chain, leaf_at, no_chain_return, call_shape_return));
	ASSERT_TRUE(bpf_stacks_next(&reporter, &report));
	ASSERT_TRUE(bpf_stacks_lookup(&reporter, report.user_id, by_id));
	ASSERT_EQ(report.user_size, chain.nr * sizeof(__u64));
	for (int i = 0; i < BPF_USER_DEPTH; i++) {
		EXPECT_EQ(report.user[i], chain.ips[i]);
		EXPECT_EQ(by_id[i], chain.ips[i]);
	}
}

static bool write_file(const char *path, int value)
{
	int fd = open(path, O_WRONLY);

	return fd >= 0 && dprintf(fd, "%d", value) > 0 && !close(fd);
}

TEST_F(tracer, ftrace)
{
	struct chain chain;
	unsigned int nr = 0;
	unsigned long ip;
	char line[256];
	FILE *trace;

	if (access("/sys/kernel/tracing", F_OK))
		SKIP(return, "needs CONFIG_FTRACE");
	ASSERT_TRUE(mount_tracefs());
	ASSERT_EQ(mkdir(INSTANCE, 0700), 0);
	ASSERT_TRUE(write_file(INSTANCE "/set_event_pid", getpid()));
	ASSERT_TRUE(write_file(INSTANCE "/options/userstacktrace", 1));
	if (access(INSTANCE "/events/syscalls", F_OK))
		SKIP(return, "needs CONFIG_FTRACE_SYSCALLS");
	ASSERT_TRUE(write_file(INSTANCE "/events/syscalls/sys_enter_getcwd/enable", 1));

	call_shape(self->wire.page, system_call);
	chain = tripwire_chain(&self->wire);
	ASSERT_TRUE(CHAIN_STARTS(&chain, system_call_at, call_shape_return, call_shape_caller));
	trace = fopen(INSTANCE "/trace", "r");
	ASSERT_NE(trace, NULL);
	while (fgets(line, sizeof(line), trace)) {
		if (sscanf(line, " => <%lx>", &ip) == 1 && nr < CHAIN_MAX)
			EXPECT_EQ(ip, chain.ips[nr++]);
	}
	fclose(trace);
	EXPECT_EQ(nr, chain.nr < FTRACE_DEPTH ? chain.nr : FTRACE_DEPTH);
}

/* The walk takes a page fault while the trap for the step is pending. */
TEST_F(tracer, single_step_is_not_lost)
{
	struct perf_event_attr attr = self->wire.sampler.attr;
	struct sampler switches;
	pid_t child = fork();
	int status;

	ASSERT_GE(child, 0);
	if (!child) {
		if (!ptrace(PTRACE_TRACEME, 0, 0, 0))
			call_shape(NULL, stepped);
		_exit(1);
	}
	ASSERT_EQ(waitpid(child, &status, 0), child);
	ASSERT_EQ(ptrace(PTRACE_SETOPTIONS, child, 0, PTRACE_O_EXITKILL), 0);
	attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	ASSERT_GE(sampler_open(&switches, &attr, child, -1, -1), 0);

	for (int i = 0; i < 5; i++) {
		ASSERT_EQ(ptrace(PTRACE_SINGLESTEP, child, 0, 0), 0);
		ASSERT_EQ(waitpid(child, &status, 0), child);
	}
	EXPECT_EQ(ptrace(PTRACE_PEEKUSER, child, PT_PSWADDR, 0), (long)stepped_at);
}

extern const char __executable_start[];

static int open_uprobe(struct sampler *sampler, const char *function, bool on_return)
{
	FILE *file = fopen(UPROBE_TYPE, "r");
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = on_return,
		.uprobe_path = (unsigned long)"/proc/self/exe",
		.probe_offset = function - __executable_start,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
	};
	bool found = file && fscanf(file, "%u", &attr.type) == 1;

	if (file)
		fclose(file);
	return found ? sampler_open(sampler, &attr, 0, -1, -1) : -ENOENT;
}

FIXTURE(uprobe)
{
	struct tripwire wire;
};

FIXTURE_SETUP(uprobe)
{
	const char *why = geteuid() ? "needs root" : tripwire_open(&self->wire, false);

	if (why || access(UPROBE_TYPE, R_OK))
		SKIP(return, "%s", why ?: "needs CONFIG_UPROBE_EVENTS");
}

FIXTURE_TEARDOWN(uprobe)
{
	tripwire_close(&self->wire);
}

TEST_F(uprobe, at_the_probe)
{
	struct sampler probe;
	struct sample sample;
	struct chain chain;

	ASSERT_GE(open_uprobe(&probe, no_chain, false), 0);
	call_shape(self->wire.page, no_chain);
	ASSERT_TRUE(sampler_next(&probe, &sample));
	chain = chain_of(&sample);
	EXPECT_TRUE(CHAIN_STARTS(&chain, no_chain, call_shape_return, call_shape_caller));
}

static bool in_uprobe_slots(unsigned long ip)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	unsigned long start, end;
	bool found = false;
	char line[256];

	if (!maps)
		return false;
	while (fgets(line, sizeof(line), maps)) {
		if (strstr(line, "[uprobes]") && sscanf(line, "%lx-%lx", &start, &end) == 2)
			found = ip >= start && ip < end;
	}
	fclose(maps);
	return found;
}

/* The probed instruction faults while it runs out of line. */
TEST_F(uprobe, out_of_line)
{
	struct sampler probe;
	struct chain chain;

	ASSERT_GE(open_uprobe(&probe, leaf_at, false), 0);
	call_shape(self->wire.page, no_chain);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(in_uprobe_slots(chain.ips[0]));
	EXPECT_TRUE(CHAIN_STARTS(&chain, (void *)chain.ips[0], leaf_at, no_chain_return,
				 call_shape_return));
}

TEST_F(uprobe, under_a_uretprobe)
{
	struct sampler probe;
	struct chain chain;

	ASSERT_GE(open_uprobe(&probe, no_chain, true), 0);
	call_shape(self->wire.page, no_chain);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, no_chain_return, call_shape_return,
				 call_shape_caller));
}

/* The breakpoint hides part of the prologue of a function that never returns. No other will do. */
TEST_F(uprobe, on_a_needed_prologue)
{
	struct sampler probe;
	struct chain chain;

	ASSERT_GE(open_uprobe(&probe, second_frame, false), 0);
	for (int probed = 1; probed >= 0; probed--) {
		call_shape(self->wire.page, two_frames);
		chain = tripwire_chain(&self->wire);
		EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, second_frame_return, two_frames_return,
					 call_shape_return));
		if (probed)
			sampler_close(&probe);
	}
}

TEST_HARNESS_MAIN
