/* SPDX-License-Identifier: GPL-2.0 */
/* The address spaces of the recorded processes. */
#ifndef STACKCHECK_PROCESS_H
#define STACKCHECK_PROCESS_H

#include "image.h"

#define KERNEL_PID (-1)

struct mapping {
	u64 start, end, offset;
	struct image *image;
};

struct process {
	struct process *next;
	int pid, threads;
	bool just_execed;		/* until the judge of branches clears it */
	struct mapping *maps;		/* executable ones, sorted */
	size_t nr_maps;
};

/* What an address of a process stands for */
struct place {
	u64 ip;
	struct image *file;		/* what is mapped there, if anything */
	struct image *image;		/* the same, if it was read and has code there */
	u64 addr;			/* in the image */
};

struct process *process_find(int pid);
void process_map(int pid, u64 start, u64 len, u64 offset, struct image *image);
void process_fork(int pid, int parent);
void process_exec(int pid);
void process_exit(int pid);
const struct mapping *process_mapping(const struct process *process, u64 ip);
struct place process_place(const struct process *process, u64 ip);

static inline bool place_is_unreadable(const struct place *place)
{
	return place->file && !place->file->elf;
}

char *place_name(const struct place *place);
char *place_function(const struct place *place);

#endif
