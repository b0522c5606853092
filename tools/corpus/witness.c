// SPDX-License-Identifier: GPL-2.0
/*
 * witness TRACEPOINT-ID FUNCTION VDSO-FILE >RECORDS
 *
 * Notes the user registers and stack whenever the timer of any profiler's clock fires, just before
 * that profiler takes its sample in the same interrupt. It asks for no call chain. The tracepoint
 * is timer:hrtimer_expire_entry, and FUNCTION is the address of perf_swevent_hrtimer().
 *
 * VDSO-FILE appears once the witness is ready, and SIGTERM ends it. It knows the mappings only of
 * programs that start after it.
 */
#include <elf.h>
#include <err.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "record.h"

#define RING_SIZE	(64 << 20)
#define PAUSE_NS	200000000

/* What ends each record but a sample, and begins a sample */
struct sample_id {
	u32 pid, tid;
	u64 time;
	u32 cpu, reserved;
};

struct map_event {
	u32 pid, tid;
	u64 start, len, offset;
	u8 id_size, reserved[3], id[20];
	u32 prot, flags;
	char path[];
};

struct task_event {
	u32 pid, ppid, tid, ptid;
};

static void emit(struct record *record, const void *first, size_t first_size, const void *second,
		 size_t second_size)
{
	static const u64 zeros;
	size_t padding = -(first_size + second_size) % 8;

	record->size = sizeof(*record) + first_size + second_size + padding;
	fwrite(record, sizeof(*record), 1, stdout);
	fwrite(first, 1, first_size, stdout);
	fwrite(second, 1, second_size, stdout);
	fwrite(&zeros, 1, padding, stdout);
}

static void emit_tick(struct record *record, struct tick_head *head, const u8 *stack)
{
	u64 sp = head->regs[NATIVE_ARCH->sp];
	static u8 blocks[STACK_SIZE];
	size_t size, sent = 0;

	for (size_t at = 0, i = 0; at < record->tick.stack_size; at += size, i++) {
		u8 *old = remembered(record->tid, sp + at);

		size = block_size(sp + at, record->tick.stack_size - at);
		if (!memcmp(old, stack + at, size))
			continue;
		memcpy(old, stack + at, size);
		memcpy(blocks + sent, old, size);
		sent += size;
		head->changed |= BIT(i);
	}
	emit(record, head, sizeof(*head), blocks, sent);
}

static void note_tick(const struct sample_id *id)
{
	struct record record = { .kind = RECORD_TICK, .time = id->time };
	const struct arch *arch = NATIVE_ARCH;
	const u64 *word = (const u64 *)(id + 1), *stack;
	struct tick_head user = {};
	u64 room;

	if (*word++ != PERF_SAMPLE_REGS_ABI_NONE) {
		memcpy(user.regs, word, arch->nr_gprs * sizeof(*word));
		user.regs[arch->link] = word[arch->perf_link];
		user.pc = word[arch->perf_pc];
		word += __builtin_popcountll(arch->perf_regs);
	}
	room = *word++;
	stack = word;
	word += room / sizeof(*word);

	record.pid = id->pid;
	record.tid = id->tid;
	record.tick.cpu = id->cpu;
	record.tick.stack_size = room ? *word++ : 0;
	record.tick.cgroup = *word;
	emit_tick(&record, &user, (const u8 *)stack);
}

static void note_map(struct record *record, const struct map_event *map, bool has_id)
{
	char id[2 * sizeof(map->id) + 1] = "";

	for (int i = 0; has_id && i < map->id_size; i++)
		sprintf(id + 2 * i, "%02x", map->id[i]);
	record->kind = RECORD_MAP;
	record->map.start = map->start;
	record->map.len = map->len;
	record->map.offset = map->offset;
	emit(record, id, strlen(id) + 1, map->path, strlen(map->path) + 1);
}

static void note(const struct perf_event_header *header)
{
	const struct sample_id *id = (const void *)header + header->size - sizeof(*id);
	struct record record = { .time = id->time, .pid = id->pid, .tid = id->tid };
	const void *body = header + 1;
	const struct task_event *task = body;

	switch (header->type) {
	case PERF_RECORD_SAMPLE:
		note_tick(body);
		return;
	case PERF_RECORD_MMAP2:
		note_map(&record, body, header->misc & PERF_RECORD_MISC_MMAP_BUILD_ID);
		return;
	case PERF_RECORD_COMM:
		if (!(header->misc & PERF_RECORD_MISC_COMM_EXEC))
			return;
		record.kind = RECORD_EXEC;
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		record.kind = header->type == PERF_RECORD_FORK ? RECORD_FORK : RECORD_EXIT;
		record.pid = task->pid;
		record.tid = task->tid;
		record.parent = task->ppid;
		break;
	case PERF_RECORD_LOST:
		record.kind = RECORD_LOST;
		record.lost = ((const u64 *)body)[1];
		break;
	default:
		return;
	}
	emit(&record, "", 0, "", 0);
}

static void drain(struct perf_event_mmap_page *ring)
{
	u64 head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE), tail = ring->data_tail;
	const u8 *data = (u8 *)ring + ring->data_offset;
	static u64 joined[(UINT16_MAX + 1) / sizeof(u64)];

	while (tail != head) {
		size_t at = tail % RING_SIZE, before_end = RING_SIZE - at;
		const struct perf_event_header *header = (const void *)(data + at);

		if (header->size > before_end) {
			memcpy(joined, header, before_end);
			memcpy((u8 *)joined + before_end, data, header->size - before_end);
			header = (void *)joined;
		}
		note(header);
		tail += header->size;
		__atomic_store_n(&ring->data_tail, tail, __ATOMIC_RELEASE);
	}
}

static void *open_ring(int cpu, u64 tracepoint, const char *function)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_TRACEPOINT,
		.config = tracepoint,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
			       PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER | PERF_SAMPLE_CGROUP,
		.sample_regs_user = NATIVE_ARCH->perf_regs,
		.sample_stack_user = STACK_SIZE,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.mmap = 1,
		.mmap2 = 1,
		.build_id = 1,
		.comm = 1,
		.task = 1,
	};
	int fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
	char filter[64];
	void *ring;

	if (fd < 0)
		err(1, "opening tracepoint %llu on CPU %d", tracepoint, cpu);
	snprintf(filter, sizeof(filter), "function == 0x%s", function);
	if (ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter))
		err(1, "the filter '%s'", filter);
	ring = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring == MAP_FAILED)
		err(1, "mapping the ring of CPU %d", cpu);
	return ring;
}

static void save_vdso(const char *path)
{
	const Elf64_Ehdr *vdso = (void *)getauxval(AT_SYSINFO_EHDR);
	FILE *file = fopen(path, "w");

	if (!file || !fwrite(vdso, vdso->e_shoff + vdso->e_shnum * vdso->e_shentsize, 1, file) ||
	    fclose(file))
		err(1, "%s", path);
}

int main(int argc, char **argv)
{
	int cpus = sysconf(_SC_NPROCESSORS_ONLN);
	struct timespec pause = { .tv_nsec = PAUSE_NS };
	void *rings[cpus];
	sigset_t end;
	bool last;

	if (argc != 4)
		errx(1, "usage: witness TRACEPOINT-ID FUNCTION VDSO-FILE >RECORDS");
	sigemptyset(&end);
	sigaddset(&end, SIGTERM);
	sigprocmask(SIG_BLOCK, &end, NULL);
	for (int cpu = 0; cpu < cpus; cpu++)
		rings[cpu] = open_ring(cpu, atoi(argv[1]), argv[2]);
	save_vdso(argv[3]);
	do {
		last = sigtimedwait(&end, NULL, &pause) == SIGTERM;
		for (int cpu = 0; cpu < cpus; cpu++)
			drain(rings[cpu]);
	} while (!last);
	if (fflush(stdout) || ferror(stdout))
		err(1, "writing the records");
	return 0;
}
