// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "process.h"

static void *processes;
static struct process unknown;

static int by_pid(const void *left, const void *right)
{
	int a = *(const int *)left, b = *(const int *)right;

	return (a > b) - (a < b);
}

/* An unknown process has no mappings. */
struct process *process_find(int pid)
{
	struct process **found = tfind(&pid, &processes, by_pid);

	return found ? *found : &unknown;
}

static struct process *process_get(int pid)
{
	struct process *process = process_find(pid);

	if (process == &unknown) {
		process = zalloc(sizeof(*process));
		*process = (struct process){ .pid = pid, .threads = 1 };
		if (!tsearch(process, &processes, by_pid))
			die("out of memory");
	}
	return process;
}

/* Replaces what was there. Without an @image, the new mapping is not executable. */
void process_map(int pid, u64 start, u64 len, u64 offset, struct image *image)
{
	u64 end = start + len < start ? UINT64_MAX : start + len;

	maps_set(&process_get(pid)->maps, (struct mapping){ start, end, offset, image, 0 });
}

void process_forget_exec(struct process *process)
{
	if (!process->exec)
		return;
	maps_clear(&process->exec->old_maps);
	free(process->exec);
	process->exec = NULL;
}

void process_fork(int pid, int parent)
{
	struct process *process = process_get(pid);

	if (pid == parent) {
		process->threads++;
		return;
	}
	maps_clear(&process->maps);
	process->maps = maps_copy(&process_find(parent)->maps);
	process->threads = 1;
	process_forget_exec(process);
}

void process_exec(int pid)
{
	struct process *process = process_get(pid);

	process_forget_exec(process);
	process->exec = zalloc(sizeof(*process->exec));
	process->exec->old_maps = process->maps;
	process->maps = (struct maps){};
}

/* One thread of @pid has ended. */
void process_exit(int pid)
{
	struct process *process = process_find(pid);

	if (process == &unknown || --process->threads)
		return;
	tdelete(process, &processes, by_pid);
	process_forget_exec(process);
	maps_clear(&process->maps);
	free(process);
}

const struct mapping *process_mapping(const struct process *process, u64 ip)
{
	return maps_at(&process->maps, ip);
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
