/* SPDX-License-Identifier: GPL-2.0 */
/* Which files define a name for others to call. */
#ifndef STACKCHECK_EXPORTS_H
#define STACKCHECK_EXPORTS_H

#include "maps.h"

struct exporters {
	const char *name;
	struct image **images;
	size_t count;
};

bool exports_read(const struct maps *maps);
const struct exporters *exports_find(const char *name);

#endif
