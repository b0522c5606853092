/* SPDX-License-Identifier: GPL-2.0 */
/* Assembly routines whose branches are known */
#ifndef SELFTESTS_BRANCH_STACK_WORKLOAD_H
#define SELFTESTS_BRANCH_STACK_WORKLOAD_H

#include "arch.h"

/* In a frame of stairs() or ramp(), from the stack pointer */
#define MARK_OFFSET	160

#define STAIRS_STEPS	64

/* A run that crosses the ramp eight times must fit the allowance, even if it is interpreted. */
#if LOOKS_AHEAD
#define RAMP_STEPS	50
#else
#define RAMP_STEPS	1000
#endif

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

/* Describe the routine that has just ended as a struct crossing. */
.macro CROSSING_DATA name
	.pushsection .data
	.balign	8
	LABEL	\name
	.quad	.L\name\()_start, .L\name\()_return
	EDGE	.L\name\()_jump, .L\name\()_back, UNCOND
	EDGE	.L\name\()_back, .L\name\()_top, COND
	.popsection
.endm

#else

struct edge {
	unsigned long from, to, type;
};

/* Each round takes the branches in known_edges, in that order. The last is the way back. */
void known_loop(unsigned long rounds);
extern const struct edge known_edges[], known_way_back[], known_edges_end[];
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

/*
 * These two set up a frame, store @mark in it, and then take steps of equal size.
 * The first instruction of a step, 4 bytes long, adds 1 to @count. In stairs()
 * a branch to the next step follows it; ramp() has none. They return their
 * return address.
 */
unsigned long stairs(unsigned long mark, unsigned long count);
unsigned long ramp(unsigned long mark, unsigned long count);
extern const char stairs_first[], stairs_end[], ramp_first[], ramp_end[];

#if HAS_EXACT_CHAINS
/* Sets up a frame, and takes the indirect jump at jump_site in each round. */
void jump_loop(unsigned long rounds);
extern const char jump_site[];

/* Jumps to stairs(), which returns to the caller. */
void tail_call(void);
#endif

/* A loop that meets an obstacle in each round, and then takes two branches */
struct crossing {
	void (*run)(unsigned long rounds, void *memory, unsigned long stride);
	unsigned long last_instruction;
	struct edge edges[2];
};

/* Makes the system call whose number and first two arguments are at @memory. */
extern const struct crossing across_a_system_call;
/* Loads from @memory, stores there, and moves on by @stride. */
extern const struct crossing across_memory;
/* These add 1 to the 64 bits at @memory, and retry with a branch of their own. */
extern const struct crossing across_an_atomic_add, across_a_compare_and_swap;
/*
 * Only with HAS_RESERVATIONS: the same, comparing by subtraction as glibc does, and computing
 * the new value after the test
 */
extern const struct crossing across_a_subtract_and_swap, across_a_conditional_add;
/* Has RAMP_STEPS instructions with no branch. */
extern const struct crossing across_straight_code;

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
