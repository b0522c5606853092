/* SPDX-License-Identifier: GPL-2.0 */
/* The address spaces of the recorded processes. */
#ifndef STACKCHECK_PROCESS_H
#define STACKCHECK_PROCESS_H

#include "maps.h"

#define KERNEL_PID (-1)

/* What a branch history buffer may still hold of the program that an exec replaced */
struct exec {
	struct maps old_maps;
	u64 sources[BHRB_SLOTS];	/* in the last sample, newest first */
	size_t nr_sources;
};

struct process {
	int pid, threads;
	struct maps maps;
	struct exec *exec;		/* from an exec until process_forget_exec() */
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
void process_forget_exec(struct process *process);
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
