/* SPDX-License-Identifier: GPL-2.0 */
/* Assembly routines whose branches are known */
#ifndef SELFTESTS_BRANCH_STACK_WORKLOAD_H
#define SELFTESTS_BRANCH_STACK_WORKLOAD_H

#ifdef __ASSEMBLER__

#include <asm/unistd.h>

/* PERF_BR_*, which are an enum */
#define COND		1
#define UNCOND		2
#define IND		3
#define CALL		4
#define IND_CALL	5
#define RET		6
#define COND_CALL	9
#define COND_RET	10

.macro LABEL name
	.globl	\name
	.set	\name, .
.endm

.macro FUNCTION name
	.type	\name, @function
	LABEL	\name
.endm

.macro EDGE from, to, type
	.quad	\from, \to, \type
.endm

#else

#include "arch.h"

struct edge {
	unsigned long from, to, type;
};

/* Each round takes the branches in known_edges, in that order. The last is the way back. */
void known_loop(unsigned long rounds);
extern const struct edge known_edges[], known_edges_end[];
extern const char known_start[], known_return[], known_end[];

/*
 * Each round has three branches that are taken with odds of 1/8, 1/2 and 7/8.
 * Returns the next seed.
 */
unsigned long odds_loop(unsigned long rounds, unsigned long seed);
extern const char odds_eighth[], odds_half[], odds_seven_eighths[];

/*
 * Add 1 to *@counter in a restartable sequence that has branches in it.
 * @rseq_cs is the thread's field of that name. Returns 0 if it was aborted.
 */
long rseq_increment(unsigned long *counter, void *rseq_cs);

#if HAS_LOOKALIKE_CALL
/* Call @function by a BASR that, with the bytes before it, also reads as a BRASL. */
void lookalike_call(void (*function)(int));
#endif

#if HAS_ODD_FRAMES
/*
 * Each round calls functions with unusual prologues and epilogues. odd_functions
 * has the start of each function, in order, and then the end of the last.
 */
void odd_frames(unsigned long rounds);
extern const unsigned long odd_functions[], odd_functions_end[];
#endif

#endif /* __ASSEMBLER__ */

#endif
