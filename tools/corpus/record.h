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
		/* A struct tick_registers follows, then the stack. */
		struct { u64 cpu, cgroup, stack_size; } tick;
		/* Two strings follow: the build ID in hexadecimal, and the path. */
		struct { u64 start, len, offset; } map;
		u64 parent;
		u64 lost;
	};
};

/* All zero for a task that has no user side */
struct tick_registers {
	u64 pc, regs[NR_REGS];
};

#endif
