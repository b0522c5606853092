// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <string.h>

#include "exports.h"
#include "files.h"

static void *names;

static int by_name(const void *left, const void *right)
{
	const struct exporters *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static struct exporters *lookup(const char *name)
{
	struct exporters **found = tfind(&(struct exporters){ .name = name }, &names, by_name);

	return found ? *found : NULL;
}

static void add_export(struct image *image, const char *name)
{
	struct exporters *all = lookup(name);

	if (!all) {
		all = zalloc(sizeof(*all));
		all->name = name;
		tsearch(all, &names, by_name);
	}
	all->images = grow(all->images, all->count, sizeof(*all->images));
	all->images[all->count++] = image;
}

static bool read_file(struct image *image)
{
	/* What is not a file exports nothing. */
	if (!files_load(image))
		return image->path[0] != '/' || image->path[1] == '/';
	image_index(image);
	for (size_t i = 0; !image->exports_read && i < image->nr_symbols; i++) {
		if (image->symbols[i].exported)
			add_export(image, image->symbols[i].name);
	}
	image->exports_read = true;
	return true;
}

/* Makes the exports of these files known; false if one of them cannot be read. */
bool exports_read(const struct maps *maps)
{
	return maps_all_files(maps, read_file);
}

/* Of all files read so far, in any process; NULL if there are none */
const struct exporters *exports_find(const char *name)
{
	return lookup(name);
}
