/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the files that a recording names. */
#ifndef STACKCHECK_FILES_H
#define STACKCHECK_FILES_H

#include "image.h"

struct search_path {
	const char **sysroots;		/* none means "/" */
	size_t nr_sysroots;
	const char *buildid_dir;	/* perf's cache */
	const char *vdso;
	bool own_vdso;			/* the recording comes from the running kernel */
};

extern struct search_path search_path;

void files_expect_id(const char *path, const char *id);
struct image *files_image(const char *path, const char *id);
bool files_load(struct image *image);
const struct arch *files_arch(void);
bool files_differ_in_arch(void);
char *files_open(struct image *image, const char *file, const char *sysroot);
void *own_vdso(size_t *size);

#endif
