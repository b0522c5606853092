// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "record.h"
#include "recording.h"

#define MAX_RECORD_SIZE	(1 << 17)
#define MAX_CPUS	1024
#define MAX_TIDS	(1 << 22)

struct entry {
	struct record record;
	u8 *payload;
	size_t payload_size, number;
	u64 until;
};

/* Where a file's first byte would be, in some process */
static struct base {
	const struct image *image;
	u64 address;
} *bases;
static size_t nr_bases;

static void to_host(void *words, size_t size, const struct arch *arch)
{
	for (u64 *word = words; size; size -= sizeof(*word), word++)
		*word = load((u8 *)word, sizeof(*word), arch->big_endian);
}

static bool is_sound(const struct entry *entry)
{
	const struct record *record = &entry->record;
	size_t size = entry->payload_size, id_len;

	if (record->kind > RECORD_LOST)
		return false;
	if (record->kind == RECORD_TICK)
		return record->tick.cpu < MAX_CPUS && size >= sizeof(struct tick_head) &&
		       record->tick.stack_size <= STACK_SIZE;
	id_len = strnlen((char *)entry->payload, size);
	return record->kind != RECORD_MAP || (id_len + 1 < size && !entry->payload[size - 1]);
}

/* Makes a tick's payload its head, in the host's order, and all of its stack. */
static bool restore_stack(struct entry *entry, const struct arch *arch)
{
	const u8 *sent = entry->payload + sizeof(struct tick_head);
	size_t left = entry->payload_size - sizeof(struct tick_head);
	size_t total = entry->record.tick.stack_size, size;
	struct tick_head *head = zalloc(sizeof(*head) + total);

	memcpy(head, entry->payload, sizeof(*head));
	to_host(head, sizeof(*head), arch);
	for (size_t at = 0, i = 0; at < total; at += size, i++) {
		u64 addr = head->regs[arch->sp] + at;
		u8 *block = remembered(entry->record.tid, addr);

		size = block_size(addr, total - at);
		if (head->changed & BIT(i)) {
			if (size > left)
				return false;
			memcpy(block, sent, size);
			sent += size;
			left -= size;
		}
		memcpy((u8 *)(head + 1) + at, block, size);
	}
	free(entry->payload);
	entry->payload = (u8 *)head;
	return true;
}

static bool read_entry(FILE *file, const struct arch *arch, struct entry *entry)
{
	struct record *record = &entry->record;
	size_t got = fread(record, 1, sizeof(*record), file);

	if (!got)
		return false;
	to_host(record, sizeof(*record), arch);
	entry->payload_size = record->size - sizeof(*record);
	if (got == sizeof(*record) && entry->payload_size <= MAX_RECORD_SIZE) {
		entry->payload = zalloc(entry->payload_size);
		if (fread(entry->payload, 1, entry->payload_size, file) == entry->payload_size &&
		    is_sound(entry) && (record->kind != RECORD_TICK || restore_stack(entry, arch)))
			return true;
	}
	die("the witness's record %zu is damaged or cut short", entry->number);
}

static int by_time(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	if (a->record.time != b->record.time)
		return a->record.time < b->record.time ? -1 : 1;
	return a->number < b->number ? -1 : 1;
}

static void link_ticks(struct entry *entries, size_t count)
{
	u64 next[MAX_CPUS] = {};

	while (count--) {
		const struct record *record = &entries[count].record;

		if (record->kind != RECORD_TICK)
			continue;
		entries[count].until = next[record->tick.cpu] ?: UINT64_MAX;
		next[record->tick.cpu] = record->time;
	}
}

static void replay_map(const struct record *record, const char *id)
{
	struct image *image = files_image(id + strlen(id) + 1, id);
	u64 offset = strcmp(image->path, "[vdso]") ? record->map.offset : 0;

	process_map(record->pid, record->map.start, record->map.len, offset, image);
	bases = grow(bases, nr_bases, sizeof(*bases));
	bases[nr_bases++] = (struct base){ image, record->map.start - offset };
}

static struct tick make_tick(const struct entry *entry, const struct arch *arch)
{
	const struct tick_head *user = (void *)entry->payload;
	const struct record *record = &entry->record;
	struct tick tick = {
		.time = record->time,
		.until = entry->until,
		.cpu = record->tick.cpu,
		.cgroup = record->tick.cgroup,
		.pid = record->pid,
		.tid = record->tid,
		.snapshot = {
			.arch = arch,
			.process = process_find(record->pid),
			.stack = (u8 *)(user + 1),
			.stack_size = record->tick.stack_size,
		},
	};

	tick.snapshot.pc = user->pc;
	memcpy(tick.snapshot.regs, user->regs, sizeof(user->regs));
	return tick;
}

u64 recording_replay(FILE *file, const struct arch *arch, void (*on_tick)(const struct tick *))
{
	static bool exiting[MAX_TIDS];
	struct entry *entries = NULL, entry = {};
	size_t count = 0;
	struct tick tick;
	u64 lost = 0;

	while (read_entry(file, arch, &entry)) {
		entries = grow(entries, count, sizeof(entry));
		entries[count++] = entry;
		entry.number = count;
	}
	if (!count)
		die("the witness recorded nothing");
	qsort(entries, count, sizeof(entry), by_time);
	link_ticks(entries, count);

	for (size_t i = 0; i < count; i++) {
		const struct record *record = &entries[i].record;
		bool *is_exiting = &exiting[record->tid % MAX_TIDS];

		switch (record->kind) {
		case RECORD_TICK:
			tick = make_tick(&entries[i], arch);
			tick.exiting = *is_exiting || tick.tid == NO_TID;
			on_tick(&tick);
			break;
		case RECORD_MAP:
			replay_map(record, (char *)entries[i].payload);
			break;
		case RECORD_FORK:
			process_fork(record->pid, record->parent);
			*is_exiting = false;
			break;
		case RECORD_EXEC:
			process_exec(record->pid);
			break;
		case RECORD_EXIT:
			/* The mappings stay, since the task is still sampled for a while. */
			*is_exiting = true;
			break;
		case RECORD_LOST:
			lost += record->lost;
			break;
		}
		free(entries[i].payload);
	}
	free(entries);
	return lost;
}

static bool is_in_file(const struct process *process, u64 ip, const char *path)
{
	const struct mapping *map = process_mapping(process, ip);

	return map && !strcmp(map->image->path, path);
}

/* perf 6.1 prints an offset in the file @path where later versions print the address. */
u64 recording_address(const struct process *process, const char *path, u64 printed)
{
	if (is_in_file(process, printed, path))
		return printed;
	for (size_t i = nr_bases; i--;) {
		u64 ip = bases[i].address + printed;
		const struct mapping *map;

		if (strcmp(bases[i].image->path, path) || !is_in_file(process, ip, path))
			continue;
		map = process_mapping(process, ip);
		if (map->start - map->offset == bases[i].address)
			return ip;
	}
	return printed;
}
