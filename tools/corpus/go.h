/* SPDX-License-Identifier: GPL-2.0 */
/* Go's own table of functions, .gopclntab, which stripping leaves. Go 1.18 and later. */
#ifndef CORPUS_GO_H
#define CORPUS_GO_H

#include "image.h"

struct go_function {
	u64 start, end;
	const char *name;
	const u8 *frame_sizes, *table_end;
	unsigned int quantum;		/* the unit of addresses in frame_sizes */
	bool switches_stack;
};

const struct go_function *go_function(struct image *image, u64 addr);
bool go_frame_size(const struct go_function *function, u64 addr, u64 *size);

#endif
