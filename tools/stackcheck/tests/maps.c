// SPDX-License-Identifier: GPL-2.0
/* test-maps: random mappings, forks, execs and exits, against an array with a cell an address. */
#include <stdlib.h>
#include <string.h>

#include "../process.h"

#define PIDS		6
#define ADDRESSES	96
#define OFFSETS		24
#define STEPS		20000

/* Two builds share a path. */
static struct image files[] = {
	{ .path = "/a" }, { .path = "/b" }, { .path = "/b" }, { .path = "/c" }, { .path = "/d" },
};

static struct cell {
	struct image *image;
	u64 offset;
} model[PIDS][ADDRESSES];

static int step;

static void expect(bool truth, const char *what, int pid, u64 where)
{
	if (!truth)
		die("step %d, process %d, at %llu: %s", step, pid, where, what);
}

static void map(int pid)
{
	u64 start = random() % ADDRESSES, offset = random() % OFFSETS;
	u64 len = random() % (random() % 8 ? 6 : ADDRESSES);
	struct image *image = random() % 6 ? &files[random() % ARRAY_SIZE(files)] : NULL;

	if (len > ADDRESSES - start)
		len = ADDRESSES - start;
	process_map(pid, start, len, offset, image);
	for (u64 i = 0; i < len; i++)
		model[pid][start + i] = (struct cell){ image, offset + i };
}

static void change(int pid)
{
	int parent = (pid + 1 + random() % (PIDS - 1)) % PIDS, choice = random() % 100;

	if (choice < 90) {
		map(pid);
	} else if (choice < 98) {
		process_fork(pid, parent);
		memcpy(model[pid], model[parent], sizeof(model[pid]));
	} else {
		(choice == 98 ? process_exec : process_exit)(pid);
		memset(model[pid], 0, sizeof(model[pid]));
	}
}

static bool holds(const struct cell *cell, const char *path, u64 offset)
{
	return cell->image && !strcmp(cell->image->path, path) && cell->offset == offset;
}

static void compare_offset(int pid, const char *path, u64 offset)
{
	const struct mapping *found = maps_at_offset(&process_find(pid)->maps, path, offset);

	if (found)
		expect(holds(&model[pid][found->start + offset - found->offset], path, offset),
		       "the offset is found at a false address", pid, offset);
	for (u64 ip = 0; !found && ip < ADDRESSES; ip++)
		expect(!holds(&model[pid][ip], path, offset), "the offset is not found", pid, ip);
}

static bool is_not_d(struct image *image)
{
	return strcmp(image->path, "/d");
}

static void compare(int pid)
{
	const struct process *process = process_find(pid);

	for (u64 ip = 0; ip < ADDRESSES; ip++) {
		const struct mapping *found = process_mapping(process, ip);
		const struct cell *cell = &model[pid][ip];

		expect((found ? found->image : NULL) == cell->image, "the file differs", pid, ip);
		if (!found)
			continue;
		expect(found->offset + ip - found->start == cell->offset, "the offset differs", pid,
		       ip);
		expect(maps_had_file(&process->maps, cell->image->path), "a file is lost", pid, ip);
	}
	expect(maps_all_files(&process->maps, is_not_d) == !maps_had_file(&process->maps, "/d"),
	       "a kept answer is out of date", pid, 0);
	compare_offset(pid, files[random() % ARRAY_SIZE(files)].path, random() % (2 * OFFSETS));
}

int main(void)
{
	for (step = 0; step < STEPS; step++) {
		change(random() % PIDS);
		for (int pid = 0; pid < PIDS; pid++)
			compare(pid);
	}
	return 0;
}
