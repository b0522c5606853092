// SPDX-License-Identifier: GPL-2.0
/*
 * A program's source lists its calls as paths, each on a comment line that is indented by a tab:
 *
 *	leaf < inner < op_* < main
 *	child: task < (root)
 *
 * A function that some path gives a caller must be followed by all the rest of such a path. Any
 * other function may have any caller that the code allows. A name is a shell pattern. A caller that
 * has no symbol goes by its file's name, and a JIT's interpreter by any. "(root)" lets a stack end,
 * and "child:" limits a path to the tasks that the program starts.
 */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"

#define CALLED_BY	" < "
#define CHILD		"child: "
#define ROOT		"(root)"

static struct path {
	char **names;
	size_t count;
	bool only_in_child;
} *paths;
static size_t nr_paths;

/* How the stack goes on from some entry. Of several paths, the one that fits best counts. */
struct fit {
	enum { UNLISTED, LEAVES_PATH, ENDS_WITHIN_PATH, FOLLOWS_PATH, ENDS_AT_ROOT } kind;
	size_t links;
};

static void add_path(const char *line)
{
	struct path path = { .only_in_child = !strncmp(line, CHILD, strlen(CHILD)) };
	char *name = copy_string(line + (path.only_in_child ? strlen(CHILD) : 0)), *end;

	for (; name; name = end ? end + strlen(CALLED_BY) : NULL) {
		end = strstr(name, CALLED_BY);
		if (end)
			*end = 0;
		path.names = grow(path.names, path.count, sizeof(name));
		path.names[path.count++] = name;
	}
	paths = grow(paths, nr_paths, sizeof(path));
	paths[nr_paths++] = path;
}

void calls_read(const char *source)
{
	FILE *file = fopen(source, "r");
	char line[256];

	if (!file)
		die("%s: %m", source);
	while (fgets(line, sizeof(line), file)) {
		size_t marker = strspn(line, " */#");

		line[strcspn(line, "\n")] = 0;
		if (marker && line[marker] == '\t' && strstr(line, CALLED_BY))
			add_path(line + marker + 1);
	}
	fclose(file);
	if (!nr_paths)
		die("%s lists no calls", source);
	add_path("main < libc.so.6");
}

/* The helpers that ppc64's linker adds have neither a size nor unwind rules. */
static const struct symbol *label_before(struct image *image, u64 addr)
{
	size_t n = count_up_to(image->symbols, image->nr_symbols, sizeof(struct symbol), addr);

	if (!n || image->symbols[n - 1].size || image_function(image, addr))
		return NULL;
	return &image->symbols[n - 1];
}

static const char *name_of(const struct site *site)
{
	struct image *image = site->place.image;
	const struct symbol *symbol;

	if (site->jit || site->go)
		return site->jit ? site->jit->name : site->go->name;
	if (!image)
		return NULL;
	symbol = image_symbol(image, site_addr(site)) ?: label_before(image, site_addr(site));
	return symbol ? symbol->name : NULL;
}

static bool is_named(const struct site *site, const char *pattern)
{
	const struct image *file = site->place.file;

	return !fnmatch(pattern, name_of(site) ?: (file ? basename(file->path) : ""), 0);
}

/* @names is the rest of a path, and begins with the name of the first of @sites. */
static struct fit fit_path(char **names, size_t nr_names, const struct site *sites, size_t count)
{
	size_t i = 1;

	while (i < nr_names && i < count &&
	       (is_named(&sites[i], names[i]) || (sites[i].jit && sites[i].jit->is_interpreter)))
		i++;
	if (i == nr_names)
		return (struct fit){ FOLLOWS_PATH, i - 1 };
	if (i < count)
		return (struct fit){ LEAVES_PATH, i - 1 };
	return (struct fit){ strcmp(names[i], ROOT) ? ENDS_WITHIN_PATH : ENDS_AT_ROOT, i - 1 };
}

static struct fit best_fit(const struct site *sites, size_t count, bool in_child)
{
	struct fit best = { UNLISTED, 1 }, fit;

	if (!name_of(sites))
		return best;
	for (struct path *path = paths; path < paths + nr_paths; path++) {
		if (path->only_in_child && !in_child)
			continue;
		for (size_t i = 0; i + 1 < path->count; i++) {
			if (!is_named(sites, path->names[i]))
				continue;
			fit = fit_path(path->names + i, path->count - i, sites, count);
			if (fit.kind > best.kind ||
			    (fit.kind == best.kind && fit.links > best.links))
				best = fit;
		}
	}
	return best;
}

struct ruling calls_rule(const struct process *process, const struct site *sites, size_t count,
			 bool in_child)
{
	const struct site *site = sites, *last;
	struct ruling ruling = { WHOLE, "" };
	struct fit fit = {};

	if (!count)
		return (struct ruling){ SHORT, "the stack is empty" };
	if (count > 1 && site_may_be_call_stub(sites, sites + 1))
		return (struct ruling){ UNJUDGED, "it may be in a call stub" };
	last = sites + count - 1;
	while (fit.kind != ENDS_AT_ROOT && fit.kind != ENDS_WITHIN_PATH) {
		fit = best_fit(site, last - site + 1, in_child);
		if (fit.kind == UNLISTED && site == last)
			break;
		if (fit.kind == LEAVES_PATH)
			return (struct ruling){ WRONG, "the program makes no such call" };
		for (size_t i = 0; i < fit.links; i++, site++) {
			struct finding link = site_link(process, site, site + 1);

			/* A fiber is made to return to its root, which has not called it. */
			if (fit.kind == ENDS_AT_ROOT && site + 1 == last)
				continue;
			if (link.standing == IMPOSSIBLE)
				return (struct ruling){ WRONG, link.why };
			if (link.standing != POSSIBLE && fit.kind == UNLISTED)
				ruling = (struct ruling){ UNJUDGED, link.why };
		}
	}
	if (ruling.column == WHOLE && fit.kind != ENDS_AT_ROOT && !site_is_root(last))
		return (struct ruling){ SHORT, "the stack ends before a root" };
	return ruling;
}
