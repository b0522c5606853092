// SPDX-License-Identifier: GPL-2.0
/*
 * The program prints a line once it has set itself up, and then works until it is killed. It is
 * sampled from that line on, into one ring that is read only at the end. So this needs a machine
 * with one CPU.
 */
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../selftests/perf_events/lib/bpf_stacks.h"
#include "../../selftests/perf_events/lib/sampler.h"
#include "files.h"
#include "profile.h"

#define RING_SIZE	(16 << 20)
#define MAX_EVENTS	4
/* In counted time, a wait for the disk can take minutes if the host is busy. */
#define TIMEOUT_MS	3600000
/* About perf's default rate. It is prime, so that no loop keeps step with it. */
#define CLOCK_PERIOD_NS	250007

struct map_event {
	u32 pid, tid;
	u64 start, len, offset;
	char path[];
};

struct task_event {
	u32 pid, ppid, tid, ptid;
};

static struct bpf_reporter reporter;

/* The program stops before its exec. */
static pid_t start_program(char **command, int *output)
{
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		die("pipe: %m");
	pid = fork();
	if (!pid) {
		setpgid(0, 0);
		dup2(ends[1], STDOUT_FILENO);
		raise(SIGSTOP);
		execvp(command[0], command);
		die("%s: %m", command[0]);
	}
	if (pid < 0 || waitpid(pid, NULL, WUNTRACED) < 0)
		die("cannot start %s: %m", command[0]);
	close(ends[1]);
	*output = ends[0];
	return pid;
}

static int open_on(pid_t pid, struct perf_event_attr *attr, const char *name)
{
	int fd;

	attr->inherit = 1;
	fd = event_open(attr, pid, 0, -1);
	if (fd < 0)
		die("cannot open %s: %s", name, strerror(-fd));
	return fd;
}

static int open_mappings(pid_t pid)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.mmap = 1,
		.task = 1,
	};

	return open_on(pid, &attr, "the event for mappings");
}

static void name_event(struct perf_event_attr *attr, const char *name)
{
	char *path = format("/sys/kernel/tracing/events/%s/id", name);

	attr->type = PERF_TYPE_SOFTWARE;
	attr->sample_period = 1;
	if (!strcmp(name, "cpu-clock") || !strcmp(name, "cpu-clock:u")) {
		attr->config = PERF_COUNT_SW_CPU_CLOCK;
		attr->sample_period = CLOCK_PERIOD_NS;
		attr->exclude_kernel = !!strchr(name, ':');
	} else if (!strcmp(name, "page-faults")) {
		attr->config = PERF_COUNT_SW_PAGE_FAULTS;
	} else {
		attr->type = PERF_TYPE_TRACEPOINT;
		attr->config = sysctl_get(path);
	}
	free(path);
}

static int open_samples(pid_t pid, const struct request *request, const char *name, int ring_fd)
{
	struct perf_event_attr attr = {
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_REGS_USER,
		.sample_regs_user = NATIVE_ARCH->perf_regs,
		.wakeup_events = request->samples,
		.disabled = 1,
	};
	int fd;

	name_event(&attr, name);
	if (request->reader == READ_CHAIN)
		attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	if (request->reader == READ_LBR) {
		attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
					  PERF_SAMPLE_BRANCH_TYPE_SAVE;
	}
	fd = open_on(pid, &attr, name);
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd))
		die("cannot share the ring with %s: %m", name);
	if (request->reader == READ_BPF && bpf_stacks_attach(&reporter, fd, NULL))
		die("cannot attach a BPF program to %s: %m", name);
	return fd;
}

static void add_entry(struct user_stack *stack, u64 ip)
{
	if (stack->count == MAX_ENTRIES)
		die("a stack has more than %d entries", MAX_ENTRIES);
	stack->ips[stack->count++] = ip;
}

static const u64 *read_chain(const u64 *word, struct user_stack *stack)
{
	bool in_user = false;

	for (u64 left = *word++; left; left--, word++) {
		if (*word == (u64)PERF_CONTEXT_USER)
			in_user = true;
		else if (in_user && *word >= (u64)PERF_CONTEXT_MAX)
			stack->false_marker = true;
		else if (in_user)
			add_entry(stack, *word);
	}
	return word;
}

/* Each sample has had its report, since the program lets all of them be recorded. */
static void read_bpf(struct user_stack *stack)
{
	struct bpf_stacks report;

	if (!bpf_stacks_next(&reporter, &report))
		die("BPF reported fewer samples than perf");
	for (s64 i = 0; i < report.user_size / (s64)sizeof(u64); i++)
		add_entry(stack, report.user[i]);
}

/* The judge wants the addresses that follow the calls. An entry of no type has that already. */
static const u64 *read_branches(const u64 *word, struct user_stack *stack)
{
	const struct perf_branch_entry *entry = (const void *)(word + 1);

	add_entry(stack, 0);
	for (u64 left = *word; left; left--, entry++) {
		struct place place = process_place(process_find(stack->pid), entry->from);
		struct insn call = {};

		if (entry->from == (u64)PERF_CONTEXT_USER)
			continue;
		if (entry->type != PERF_BR_UNKNOWN && place.image)
			image_decode(place.image, place.addr, &call);
		add_entry(stack, entry->from + call.len);
	}
	return (const u64 *)entry;
}

static void read_sample(const u32 *ids, enum reader reader, pid_t first, struct user_stack *stack)
{
	const u64 *word = (const u64 *)(ids + 2);

	stack->pid = ids[0];
	stack->in_child = (pid_t)ids[1] != first;
	stack->false_marker = false;
	stack->count = 0;
	if (reader == READ_CHAIN)
		word = read_chain(word, stack);
	else if (reader == READ_LBR)
		word = read_branches(word, stack);
	else
		read_bpf(stack);
	stack->pc = *word == PERF_SAMPLE_REGS_ABI_NONE ? 0 : word[1 + NATIVE_ARCH->perf_pc];
	if (reader == READ_LBR)
		stack->ips[0] = stack->pc;
}

static void replay(const struct perf_event_mmap_page *ring, enum reader reader, pid_t first,
		   void (*on_stack)(const struct user_stack *))
{
	const struct perf_event_header *header;
	struct user_stack stack;

	if (ring->data_head > RING_SIZE / 2)
		die("the ring may have overflowed");
	for (u64 at = 0; at < ring->data_head; at += header->size) {
		const void *body = (const char *)ring + ring->data_offset + at + sizeof(*header);
		const struct task_event *task = body;
		const struct map_event *map = body;

		header = body - sizeof(*header);
		switch (header->type) {
		case PERF_RECORD_SAMPLE:
			read_sample(body, reader, first, &stack);
			on_stack(&stack);
			break;
		case PERF_RECORD_MMAP:
			process_map(map->pid, map->start, map->len, map->offset,
				    files_image(map->path, ""));
			break;
		case PERF_RECORD_FORK:
			process_fork(task->pid, task->ppid);
			break;
		}
	}
}

static void control(const int *fds, size_t count, unsigned long command)
{
	while (count--) {
		if (ioctl(fds[count], command, 0))
			die("cannot start or stop an event: %m");
	}
}

void profile(const struct request *request, void (*on_stack)(const struct user_stack *))
{
	struct pollfd output = { .events = POLLIN };
	pid_t pid = start_program(request->command, &output.fd);
	struct pollfd ring_fd = { .fd = open_mappings(pid), .events = POLLIN };
	char *names = request->events, line[256];
	int fds[MAX_EVENTS];
	size_t count = 0;
	void *ring;

	ring = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
		    ring_fd.fd, 0);
	if (ring == MAP_FAILED)
		die("cannot map the ring: %m");
	while (names && count < MAX_EVENTS)
		fds[count++] = open_samples(pid, request, strsep(&names, ","), ring_fd.fd);
	if (names)
		die("there are more than %d events", MAX_EVENTS);
	/* The program must not run on between its line and the first sample. */
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
		die("sched_setscheduler: %m");

	kill(pid, SIGCONT);
	if (poll(&output, 1, TIMEOUT_MS) != 1 || read(output.fd, line, sizeof(line)) <= 0) {
		kill(-pid, SIGKILL);
		die("%s did not get ready", request->command[0]);
	}
	control(fds, count, PERF_EVENT_IOC_ENABLE);
	poll(&ring_fd, 1, TIMEOUT_MS);
	control(fds, count, PERF_EVENT_IOC_DISABLE);
	/* Java writes its map as it ends. */
	kill(-pid, SIGTERM);
	waitpid(pid, NULL, 0);
	replay(ring, request->reader, pid, on_stack);
}
