/* SPDX-License-Identifier: GPL-2.0 */
/* A process's executable mappings. Copying takes constant time, and the rest logarithmic. */
#ifndef STACKCHECK_MAPS_H
#define STACKCHECK_MAPS_H

#include "image.h"

struct mapping {
	u64 start, end, offset;
	struct image *image;
	u64 path_hash;		/* maps_set() fills it in */
};

struct map_node;

/* All zeros is an empty set. A change may move any mapping that was looked up before. */
struct maps {
	struct map_node *by_address, *by_file;
};

static inline bool maps_are_empty(const struct maps *maps)
{
	return !maps->by_address;
}

void maps_set(struct maps *maps, struct mapping new);
struct maps maps_copy(const struct maps *maps);
void maps_clear(struct maps *maps);
const struct mapping *maps_at(const struct maps *maps, u64 ip);
const struct mapping *maps_at_offset(struct maps *maps, const char *path, u64 offset);
bool maps_had_file(const struct maps *maps, const char *path);
bool maps_all_files(const struct maps *maps, bool (*test)(struct image *image));

#endif
