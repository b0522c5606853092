/* SPDX-License-Identifier: GPL-2.0 */
/* What the witness writes and the judge reads. Every word is in the guest's byte order. */
#ifndef CORPUS_RECORD_H
#define CORPUS_RECORD_H

#include "arch.h"

enum record_kind { RECORD_TICK, RECORD_MAP, RECORD_FORK, RECORD_EXEC, RECORD_EXIT, RECORD_LOST };

struct record {
	u64 size;		/* with the payload; a multiple of 8 */
	u64 kind, time, pid, tid;
	union {
		/* A struct tick_head follows, then the blocks of the stack that have changed. */
		struct { u64 cpu, cgroup, stack_size; } tick;
		/* Two strings follow: the build ID in hexadecimal, and the path. */
		struct { u64 start, len, offset; } map;
		u64 parent;
		u64 lost;
	};
};

struct tick_head {
	u64 pc, regs[NR_REGS];	/* zero for a task that has no user side */
	u64 changed;		/* a bit for each block, from the stack pointer up */
};

/*
 * Most of a stack is as it was at the thread's last tick, and a guest is too slow to write it all.
 * So writer and reader each keep the blocks that have passed, and only those that differ are sent.
 */
#define STACK_SIZE	(32 << 10)
#define BLOCK_SIZE	1024

static inline u8 *remembered(u64 tid, u64 addr)
{
	static u8 memory[64][2 * STACK_SIZE];

	return &memory[tid % ARRAY_SIZE(memory)][addr % sizeof(*memory)];
}

/* The bytes from @addr to the end of its block, but at most @left */
static inline size_t block_size(u64 addr, size_t left)
{
	size_t size = BLOCK_SIZE - addr % BLOCK_SIZE;

	return size < left ? size : left;
}

#endif
