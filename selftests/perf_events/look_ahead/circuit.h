/* SPDX-License-Identifier: GPL-2.0 */
/* Loops that take the same branches in each round, between instructions that are hard to foresee */
#ifndef SELFTESTS_LOOK_AHEAD_CIRCUIT_H
#define SELFTESTS_LOOK_AHEAD_CIRCUIT_H

/* The memory that a circuit may use. It starts as zeroes, and is aligned to a page. */
#define CIRCUIT_MEMORY	4096

/* More instructions than the kernel looks ahead at once */
#define LONG_BLOCK	2500

#ifndef __ASSEMBLER__

#include "branches.h"

struct circuit {
	/* The result depends on what the loop's instructions have done. */
	unsigned long (*run)(unsigned long rounds, void *memory);
	unsigned long last_instruction;
	/* In order. The way back is the last, and zeroes follow it. */
	struct edge edges[];
};

/* Has two instructions. */
extern const struct circuit a_tight_loop;
/* Loads the first word of the memory, branches on it, and stores it again. */
extern const struct circuit over_a_word;
extern const struct circuit over_a_long_block, over_floating_point, over_rare_instructions;
/* Calls and jumps through pointers in the memory. */
extern const struct circuit over_pointers;

#ifdef __x86_64__
extern const struct circuit over_x87, over_strings, over_counted_branches, over_avx2;
/* Has a LOOP instruction that is its own target. */
extern const struct circuit over_a_branch_to_itself;
/* As over_pointers. Returns every flag that pushf or a system call has shown. */
extern const struct circuit over_copies_of_the_flags;
/* Sets the trap flag for SELF_STEPS instructions, and then runs int3 and int1. */
extern const struct circuit over_its_own_traps;
#define SELF_STEPS	7
#endif

#ifdef __aarch64__
extern const struct circuit over_exclusives, over_lse, over_mops, over_sve, over_signed_pointers;
/* Is alone in its page, and has a landing pad wherever one is needed. */
extern const struct circuit over_landing_pads;
#endif

struct circuit_tally {
	unsigned long samples, empty;
	unsigned long runs, entries;	/* that lie wholly in the loop */
	unsigned long wrong;
};

int circuit_length(const struct circuit *circuit);

/* The event must save types, and filter nothing. The first wrong sample is printed. */
void circuit_judge(const struct circuit *circuit, const struct sample *sample,
		   struct circuit_tally *tally);
void circuit_drain(const struct circuit *circuit, struct sampler *sampler,
		   struct circuit_tally *tally);

#endif /* __ASSEMBLER__ */

#endif
