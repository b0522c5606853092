// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jit.h"

const char *jit_directory = ".";

static struct jit_map {
	int pid;
	struct jit_code *codes;		/* as they were written */
	size_t count;
} *maps;
static size_t nr_maps;

static void add_code(struct jit_map *map, const char *line)
{
	struct jit_code code = {};
	const char *known;
	int name = 0;

	if (sscanf(line, "%llx %llx %n", &code.start, &code.size, &name) != 2)
		return;
	code.name = format("%.*s", (int)strcspn(line + name, "\r\n"), line + name);
	known = strstr(code.name, "known_");
	if (known)
		code.known = format("%.*s", (int)strcspn(known, " ("), known);
	code.is_interpreter = !strcmp(code.name, "Interpreter") ||
			      strstr(code.name, ":InterpreterEntryTrampoline");
	map->codes = grow(map->codes, map->count, sizeof(code));
	map->codes[map->count++] = code;
}

static void read_map(struct jit_map *map)
{
	char *path = format("%s/perf-%d.map", jit_directory, map->pid), *line = NULL;
	FILE *file = fopen(path, "r");
	size_t size;

	free(path);
	if (!file)
		return;
	while (getline(&line, &size, file) > 0)
		add_code(map, line);
	free(line);
	fclose(file);
}

static const struct jit_map *map_of(int pid)
{
	for (size_t i = 0; i < nr_maps; i++) {
		if (maps[i].pid == pid)
			return &maps[i];
	}
	maps = grow(maps, nr_maps, sizeof(*maps));
	maps[nr_maps] = (struct jit_map){ .pid = pid };
	read_map(&maps[nr_maps]);
	return &maps[nr_maps++];
}

/* Where memory was used again, the later code counts. */
const struct jit_code *jit_code(int pid, u64 ip)
{
	const struct jit_map *map = map_of(pid);

	for (size_t i = map->count; i--;) {
		if (ip - map->codes[i].start < map->codes[i].size)
			return &map->codes[i];
	}
	return NULL;
}
