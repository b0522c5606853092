// SPDX-License-Identifier: GPL-2.0
/* BPF and ftrace get the same user stacks as perf. Uprobes and debuggers can run beside it. */
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "chain.h"
#include "kselftest_harness.h"

#define INSTANCE	"/sys/kernel/tracing/instances/unwind_scan"
#define UPROBE_TYPE	"/sys/bus/event_source/devices/uprobe/type"
#define FTRACE_DEPTH	8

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
	rmdir(INSTANCE);
	tripwire_close(&self->wire);
}

static int bpf(enum bpf_cmd cmd, union bpf_attr *attr)
{
	return syscall(__NR_bpf, cmd, attr, sizeof(*attr));
}

#define INSN(code, dst, src, off, imm)	{ code, dst, src, off, imm }

/* Leaves the stack of the last fault on @page in the map. */
static int load_program(int map, unsigned long page, size_t size)
{
	const int addr = offsetof(struct bpf_perf_event_data, addr);
	struct bpf_insn insns[] = {
		INSN(BPF_LDX | BPF_MEM | BPF_DW, 2, 1, addr, 0),
		INSN(BPF_LD | BPF_IMM | BPF_DW, 3, 0, 0, page),
		INSN(0, 0, 0, 0, page >> 32),
		INSN(BPF_JMP | BPF_JNE | BPF_X, 2, 3, 5, 0),
		INSN(BPF_LD | BPF_IMM | BPF_DW, 2, BPF_PSEUDO_MAP_VALUE, 0, map),
		INSN(0, 0, 0, 0, 0),
		INSN(BPF_ALU64 | BPF_MOV | BPF_K, 3, 0, 0, size),
		INSN(BPF_ALU64 | BPF_MOV | BPF_K, 4, 0, 0, BPF_F_USER_STACK),
		INSN(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_get_stack),
		INSN(BPF_ALU64 | BPF_MOV | BPF_K, 0, 0, 0, 0),
		INSN(BPF_JMP | BPF_EXIT, 0, 0, 0, 0),
	};
	union bpf_attr attr = {
		.prog_type = BPF_PROG_TYPE_PERF_EVENT,
		.insn_cnt = ARRAY_SIZE(insns),
		.insns = (unsigned long)insns,
		.license = (unsigned long)"GPL",
	};

	return bpf(BPF_PROG_LOAD, &attr);
}

TEST_F(tracer, bpf_get_stack)
{
	unsigned long ips[CHAIN_MAX];
	union bpf_attr create = {
		.map_type = BPF_MAP_TYPE_ARRAY,
		.key_size = sizeof(int),
		.value_size = sizeof(ips),
		.max_entries = 1,
	};
	int map = bpf(BPF_MAP_CREATE, &create), program, event, key = 0;
	struct perf_event_attr attr = self->wire.sampler.attr;
	union bpf_attr lookup = { .map_fd = map, .key = (long)&key, .value = (long)ips };
	struct chain chain;

	if (sysctl_get("unprivileged_bpf_disabled") == -ENOENT)
		SKIP(return, "needs CONFIG_BPF_SYSCALL");
	ASSERT_GE(map, 0);
	program = load_program(map, (unsigned long)self->wire.page, sizeof(ips));
	ASSERT_GE(program, 0);
	/* On an event that has a call chain, the helper would only copy that. */
	attr.sample_type = PERF_SAMPLE_ADDR;
	event = event_open(&attr, 0, -1, -1);
	ASSERT_GE(event, 0);
	ASSERT_EQ(ioctl(event, PERF_EVENT_IOC_SET_BPF, program), 0);

	call_shape(self->wire.page, no_chain);
	chain = tripwire_chain(&self->wire);
	ASSERT_TRUE(CHAIN_STARTS(&chain, leaf_at, no_chain_return, call_shape_return));
	ASSERT_EQ(bpf(BPF_MAP_LOOKUP_ELEM, &lookup), 0);
	for (int i = 0; i < CHAIN_MAX; i++)
		ASSERT_EQ(ips[i], chain.ips[i]);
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

	ASSERT_EQ(unshare(CLONE_NEWNS), 0);
	ASSERT_EQ(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
	if (mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL) && errno != EBUSY)
		SKIP(return, "needs CONFIG_FTRACE");
	ASSERT_EQ(mkdir(INSTANCE, 0700), 0);
	ASSERT_TRUE(write_file(INSTANCE "/set_event_pid", getpid()));
	ASSERT_TRUE(write_file(INSTANCE "/options/userstacktrace", 1));
	if (!write_file(INSTANCE "/events/syscalls/sys_enter_getcwd/enable", 1))
		SKIP(return, "needs CONFIG_FTRACE_SYSCALLS");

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

/* The probed instruction faults while it runs out of line. */
TEST_F(uprobe, out_of_line)
{
	struct sampler probe;
	struct chain chain;

	ASSERT_GE(open_uprobe(&probe, leaf_at, false), 0);
	call_shape(self->wire.page, no_chain);
	chain = tripwire_chain(&self->wire);
	EXPECT_NE(chain.ips[0], (unsigned long)leaf_at);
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

/* The breakpoint hides the prologue of a function that never returns. No other will do. */
TEST_F(uprobe, on_a_needed_prologue)
{
	struct sampler probe;
	struct chain chain;

	ASSERT_GE(open_uprobe(&probe, second_frame, false), 0);
	call_shape(self->wire.page, two_frames);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, second_frame_return));
	EXPECT_EQ(chain.nr, 2);

	sampler_close(&probe);
	call_shape(self->wire.page, two_frames);
	chain = tripwire_chain(&self->wire);
	EXPECT_TRUE(CHAIN_STARTS(&chain, leaf_at, second_frame_return, two_frames_return,
				 call_shape_return));
}

TEST_HARNESS_MAIN
