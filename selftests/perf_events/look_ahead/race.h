/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A loop that logs its own path, while something else changes what it branches on
 *
 * Each round starts with a jump from one table of stubs to another. That entry is
 * its ticket: the two addresses spell the round's number, which tells the judge
 * where in the log to look. The choices that follow leave no trace in any
 * register, so that the kernel cannot notice a wrong guess by comparing them.
 */
#ifndef SELFTESTS_LOOK_AHEAD_RACE_H
#define SELFTESTS_LOOK_AHEAD_RACE_H

#define TICKET_BITS	10
#define TICKETS		(1 << TICKET_BITS)
#define TICKET_SIZE	8

/* The rounds that have different tickets, and those of one call */
#define RACE_ROUNDS	(TICKETS * TICKETS)
#define RACE_LAP	4096

/* The bytes of a round's log. The loop sets one to 1 if it makes that choice. */
#define FLAG_SET	0
#define POINTER_SET	1
#define FUNCTION_SET	2
#define CODE_PATCHED	3
#define RSEQ_ABORTED	4
#define NEVER_SET	5
#define LOG_SIZE	8

/* The bit of the flag that counts */
#define FLAG_BIT	2

#ifdef __ASSEMBLER__

#include "workload.h"

/* A round takes this branch if the byte @choice of its log is @value. */
.macro TURN from, to, type, choice, value
	EDGE	\from, \to, \type
	.quad	\choice, \value
.endm

#else

#include "branches.h"

struct race_cells {
	const __u8 *pointer;		/* to one of race_bytes */
	const void *function;		/* one of race_functions */
	__u8 flag;
};

struct race {
	struct race_cells *cells;
	const __u8 *flag;		/* the one in @cells, or any other byte */
	unsigned long rounds;
	__u8 log[RACE_ROUNDS][LOG_SIZE];
};

struct race_tally {
	unsigned long entries;		/* that were compared with the log */
	unsigned long unplaced;		/* the loop's, in runs too short to hold a ticket */
	unsigned long wrong;
};

struct turn {
	struct edge edge;
	unsigned long choice, value;
};

/* In assembly. The turns are what follows the ticket, and the last is the way back. */
void race_loop(unsigned long round, __u8 *log, const __u8 *flag, struct race_cells *cells,
	       void *rseq_cs);
extern const struct turn race_turns[], race_turns_end[];
extern const char race_dispatch[], race_choices[], race_return[], race_end[];
extern const char race_low_tickets[][TICKET_SIZE], race_high_tickets[][TICKET_SIZE];

extern const __u8 race_bytes[2];
extern const void *const race_functions[2];

/* The instruction that may be patched, alone in its page, and its two forms */
extern __u32 race_patch_site[];
extern const __u32 race_patches[2];

/* Give @cells the values that these three bits choose. */
void race_set_cells(struct race_cells *cells, unsigned int bits);

/*
 * Run RACE_LAP more rounds, or return false if the log is full. The caller may
 * then set the rounds to 0, but must not keep the event.
 */
bool race_run_lap(struct race *race);

#define RACE_MAX_PATH	16

/* The branches of a round that has run. One from 0 is an abort, which no run may cross. */
int race_path(const struct race *race, unsigned long round, struct edge path[RACE_MAX_PATH]);

/* The event must save types, and filter nothing. The first wrong sample is printed. */
void race_judge(const struct race *race, const struct sample *sample, struct race_tally *tally);

#endif /* __ASSEMBLER__ */

#endif
