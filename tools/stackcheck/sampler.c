// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "sampler.h"

#define MAX_RING_SIZE	(64 << 20)	/* 1,000 samples, while a file is first read */
#define MIN_RING_SIZE	(512 << 10)	/* what any user may lock for each CPU */
#define ALL_RINGS_SIZE	(256 << 20)

struct ring {
	int fd;
	struct perf_event_mmap_page *page;
	const u8 *data;
	u64 head, tail;
};

static struct ring *rings;
static size_t nr_rings, ring_size;

/* Runs the command once a byte arrives on *@go. If that fails, errno arrives on *@failure. */
static pid_t start_child(char **argv, int *go, int *failure)
{
	int down[2], up[2], error;
	pid_t child;
	char byte;

	if (pipe2(down, O_CLOEXEC) || pipe2(up, O_CLOEXEC))
		die("pipe: %m");
	child = fork();
	if (child < 0)
		die("fork: %m");
	if (!child) {
		close(down[1]);
		if (read(down[0], &byte, 1) != 1)
			_exit(1);
		execvp(argv[0], argv);
		error = errno;
		_exit(write(up[1], &error, sizeof(error)) < 0 ? 126 : 127);
	}
	close(down[0]);
	close(up[1]);
	*go = down[1];
	*failure = up[0];
	return child;
}

static int open_event(struct perf_event_attr *attr, pid_t child, int cpu)
{
	return syscall(SYS_perf_event_open, attr, child, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

/* An inherited event can be mapped only if it is bound to a CPU. */
static void open_events(struct perf_event_attr *attr, pid_t child)
{
	long cpus = sysconf(_SC_NPROCESSORS_CONF);

	rings = zalloc(cpus * sizeof(*rings));
	for (int cpu = 0; cpu < cpus; cpu++) {
		int fd = open_event(attr, child, cpu);

		if (fd < 0 && errno == EACCES && !attr->exclude_kernel) {
			attr->exclude_kernel = 1;
			fd = open_event(attr, child, cpu);
		}
		if (fd >= 0)
			rings[nr_rings++].fd = fd;
		else if (errno == EACCES || errno == EPERM)
			die("not allowed to sample: see /proc/sys/kernel/perf_event_paranoid");
		else if (errno != ENODEV)
			die("perf_event_open on CPU %d: %m", cpu);
	}
}

static bool map_rings(void)
{
	size_t page = getpagesize();

	for (size_t i = 0; i < nr_rings; i++) {
		void *base = mmap(NULL, page + ring_size, PROT_READ | PROT_WRITE, MAP_SHARED,
				  rings[i].fd, 0);

		if (base == MAP_FAILED) {
			while (i--)
				munmap(rings[i].page, page + ring_size);
			return false;
		}
		rings[i].page = base;
		rings[i].data = base + page;
	}
	return true;
}

static const void *at(const struct ring *ring, u64 offset)
{
	return ring->data + ((ring->tail + offset) & (ring_size - 1));
}

/* A sample has its time after the thread's ID; any other record has it last. */
static u64 next_time(const struct ring *ring)
{
	const struct perf_event_header *header = at(ring, 0);

	return *(const u64 *)at(ring, header->type == PERF_RECORD_SAMPLE ? 16 : header->size - 8);
}

static void consume(struct ring *ring, record_fn *handle)
{
	static u64 whole[65536 / sizeof(u64)];
	const struct perf_event_header *header = at(ring, 0);
	size_t size = header->size, room = ring->data + ring_size - (const u8 *)header;

	if (size > room) {
		memcpy(whole, header, room);
		memcpy((u8 *)whole + room, ring->data, size - room);
		header = (void *)whole;
	}
	handle(header);
	ring->tail += size;
	__atomic_store_n(&ring->page->data_tail, ring->tail, __ATOMIC_RELEASE);
}

/* Whatever a record older than @limit depends on, such as a mapping, is in some ring by now. */
static void drain(u64 limit, record_fn *handle)
{
	for (size_t i = 0; i < nr_rings; i++)
		rings[i].head = __atomic_load_n(&rings[i].page->data_head, __ATOMIC_ACQUIRE);
	for (;;) {
		struct ring *oldest = NULL;
		u64 time = limit;

		for (struct ring *ring = rings; ring < rings + nr_rings; ring++) {
			if (ring->tail != ring->head && next_time(ring) < time) {
				oldest = ring;
				time = next_time(ring);
			}
		}
		if (!oldest)
			return;
		consume(oldest, handle);
	}
}

static u64 now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static int follow_child(pid_t child, record_fn *handle)
{
	struct pollfd *fds = zalloc(nr_rings * sizeof(*fds));
	pid_t ended;
	int status;

	for (size_t i = 0; i < nr_rings; i++)
		fds[i] = (struct pollfd){ .fd = rings[i].fd, .events = POLLIN };
	do {
		/* The events hang up when the last descendant ends, which may be never. */
		poll(fds, nr_rings, 100);
		ended = waitpid(child, &status, fds[0].revents & POLLHUP ? 0 : WNOHANG);
		drain(now(), handle);
	} while (!ended);
	if (ended < 0)
		die("waitpid: %m");
	free(fds);
	return status;
}

int sample_command(struct perf_event_attr *attr, char **argv, record_fn *handle)
{
	int go, failure, error;
	pid_t child;

	signal(SIGCHLD, SIG_DFL);
	child = start_child(argv, &go, &failure);
	attr->sample_type |= PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
	attr->sample_id_all = 1;
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC;
	attr->disabled = 1;
	attr->enable_on_exec = 1;
	attr->inherit = 1;
	open_events(attr, child);
	for (ring_size = MAX_RING_SIZE; ring_size > MIN_RING_SIZE; ring_size /= 2) {
		if (ring_size * nr_rings <= ALL_RINGS_SIZE && map_rings())
			break;
	}
	if (ring_size == MIN_RING_SIZE && !map_rings())
		die("cannot map the sample buffers: see /proc/sys/kernel/perf_event_mlock_kb");

	/*
	 * Where it is allowed, go before the command. On a shared CPU, taking turns with it would
	 * lose samples, and fill the profile with context switches of our own making.
	 */
	setpriority(PRIO_PROCESS, 0, PRIO_MIN);
	/* An interrupt from the terminal ends the command, and the report follows. */
	signal(SIGINT, SIG_IGN);
	if (write(go, "", 1) != 1)
		die("cannot start %s: %m", argv[0]);
	if (read(failure, &error, sizeof(error)) > 0)
		die("cannot run %s: %s", argv[0], strerror(error));
	return follow_child(child, handle);
}
