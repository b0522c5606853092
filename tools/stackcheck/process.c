// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "process.h"

#define BUCKETS 4096

static struct process *processes[BUCKETS];

static struct process **link_to(int pid)
{
	struct process **link = &processes[(unsigned int)pid % BUCKETS];

	while (*link && (*link)->pid != pid)
		link = &(*link)->next;
	return link;
}

/* An unknown process has no mappings. */
struct process *process_find(int pid)
{
	static struct process unknown;

	return *link_to(pid) ?: &unknown;
}

static struct process *process_get(int pid)
{
	struct process **link = link_to(pid);

	if (!*link) {
		*link = zalloc(sizeof(**link));
		(*link)->pid = pid;
		(*link)->threads = 1;
	}
	return *link;
}

static void set_maps(struct process *process, struct mapping *maps, size_t count)
{
	free(process->maps);
	process->maps = maps;
	process->nr_maps = count;
}

/* Replaces what was there. Without an @image, the new mapping is not executable. */
void process_map(int pid, u64 start, u64 len, u64 offset, struct image *image)
{
	struct process *process = process_get(pid);
	struct mapping *old = process->maps, *maps;
	u64 end = start + len < start ? UINT64_MAX : start + len;
	size_t count = 0;

	if (start == end)
		return;
	maps = zalloc((process->nr_maps + 2) * sizeof(*maps));
	for (size_t i = 0; i < process->nr_maps && old[i].start < start; i++) {
		maps[count] = old[i];
		if (old[i].end > start)
			maps[count].end = start;
		count++;
	}
	if (image)
		maps[count++] = (struct mapping){ start, end, offset, image };
	for (size_t i = 0; i < process->nr_maps; i++) {
		if (old[i].end <= end)
			continue;
		maps[count] = old[i];
		if (old[i].start < end) {
			maps[count].offset += end - old[i].start;
			maps[count].start = end;
		}
		count++;
	}
	set_maps(process, maps, count);
}

void process_fork(int pid, int parent)
{
	const struct process *from = process_find(parent);
	struct process *process = process_get(pid);
	struct mapping *maps;

	if (pid == parent) {
		process->threads++;
		return;
	}
	maps = zalloc(from->nr_maps * sizeof(*maps));
	for (size_t i = 0; i < from->nr_maps; i++)
		maps[i] = from->maps[i];
	set_maps(process, maps, from->nr_maps);
	process->threads = 1;
	process->just_execed = false;
}

void process_exec(int pid)
{
	struct process *process = process_get(pid);

	set_maps(process, NULL, 0);
	process->just_execed = true;
}

/* One thread of @pid has ended. */
void process_exit(int pid)
{
	struct process **link = link_to(pid), *process = *link;

	if (!process || --process->threads)
		return;
	*link = process->next;
	free(process->maps);
	free(process);
}

const struct mapping *process_mapping(const struct process *process, u64 ip)
{
	size_t n = count_up_to(process->maps, process->nr_maps, sizeof(struct mapping), ip);

	return n && ip < process->maps[n - 1].end ? &process->maps[n - 1] : NULL;
}

struct place process_place(const struct process *process, u64 ip)
{
	const struct mapping *map = process_mapping(process, ip);
	struct place place = { .ip = ip };
	u64 offset;

	if (!map)
		return place;
	place.file = map->image;
	if (!files_load(map->image))
		return place;
	/* Some kernels give the vDSO's address as its offset. */
	offset = ip - map->start + (*map->image->path == '[' ? 0 : map->offset);
	for (size_t i = 0; i < map->image->nr_code; i++) {
		const struct code *code = &map->image->code[i];

		if (offset - code->offset < code->size) {
			place.image = map->image;
			place.addr = code->start + (offset - code->offset);
		}
	}
	return place;
}

/* "func+0xoff (file)", or as much of that as is known; to be freed */
char *place_name(const struct place *place)
{
	const struct symbol *symbol;

	if (!place->image)
		return format("%#llx (%s)", place->ip,
			      place->file ? place->file->path : "unmapped");
	symbol = image_symbol(place->image, place->addr);
	if (!symbol)
		return format("%s+%#llx", basename(place->image->path), place->addr);
	return format("%s+0x%llx (%s)", symbol->name, place->addr - symbol->start,
		      basename(place->image->path));
}

/* The same name for every address of a function; to be freed */
char *place_function(const struct place *place)
{
	const struct function *function;
	const struct symbol *symbol;
	const char *file;

	if (!place->image)
		return copy_string(place->file ? place->file->path : "unmapped");
	file = basename(place->image->path);
	symbol = image_symbol(place->image, place->addr);
	if (symbol)
		return format("%s (%s)", symbol->name, file);
	function = image_function(place->image, place->addr);
	return function ? format("%s+%#llx", file, function->start) : copy_string(file);
}
