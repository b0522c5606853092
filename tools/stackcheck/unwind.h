/* SPDX-License-Identifier: GPL-2.0 */
/* The oracle of "stackcheck run": unwinds a copy of a stack by the unwind tables. */
#ifndef STACKCHECK_UNWIND_H
#define STACKCHECK_UNWIND_H

#include "cfi.h"
#include "process.h"

struct snapshot {
	const struct arch *arch;
	const struct process *process;
	u64 pc, regs[NR_REGS];
	const u8 *stack;		/* from the stack pointer up */
	u64 stack_size;
};

struct frame {
	struct place place;
	bool interrupted;		/* the address is no return address */
	bool is_signal;			/* in a signal trampoline */
	bool frameless;
	enum layout layout;		/* if interrupted */
};

struct stack {
	struct frame *frames;
	size_t count, max;
	const char *unfinished;		/* why the oracle stopped early, if it did */
	bool goes_on;			/* it stopped, but knows that there is another frame */
};

void unwind_stack(const struct snapshot *snapshot, struct stack *stack);

/* An address in the frame's function: a call may be the last thing there. */
static inline u64 frame_addr(const struct frame *frame)
{
	return frame->place.addr - !frame->interrupted;
}

#endif
