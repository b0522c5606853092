/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LEG_MEMORY_H
#define _LEG_MEMORY_H

#include <linux/perf_look_ahead.h>
#include <linux/user_peek.h>

#define LEG_AREAS	8U
#define LEG_BLOCKS	32

/**
 * struct leg_memory - what one leg has seen of its task's memory
 * @alone:	nothing else can write to the task's private memory
 * @direct:	it may be read by its own addresses, rather than through the page tables
 * @absent:	some of it was mapped, and yet could not be read
 * @nr_areas:	how many mappings were ever looked up; the oldest gives way
 * @area:	the one among @areas that data was last read from
 * @areas:	those mappings
 * @nr_blocks:	the used part of @blocks
 * @blocks:	copies of the code that could change
 */
struct leg_memory {
	bool alone;
	bool direct;
	bool absent;
	unsigned int nr_areas;
	const struct user_area *area;
	struct user_area areas[LEG_AREAS];
	unsigned int nr_blocks;
	struct leg_block {
		unsigned long addr;
		u8 code[LOOK_AHEAD_BLOCK] __aligned(sizeof(u64));
	} blocks[LEG_BLOCKS];
};

void leg_memory_open(struct look_ahead *la);
bool leg_memory_was_absent(void);
bool leg_memory_has_held(void);

#endif /* _LEG_MEMORY_H */
