/* SPDX-License-Identifier: GPL-2.0 */
/* Assembly routines that may fault. A handler makes any of them return by going to escape. */
#ifndef SELFTESTS_LOOK_AHEAD_FAULTS_H
#define SELFTESTS_LOOK_AHEAD_FAULTS_H

extern const char escape[];

/*
 * Loads the byte at @guarded, and stores 1 there. Then it adds 1 to *@canary,
 * loads from @spare, and takes the branch at past_the_guard if the byte was not 0.
 */
void touch(char *guarded, unsigned long *canary, const char *spare);
extern const char past_the_guard[];

/* Each goes to the address at @cell, by a branch that lies before leaps_end. */
void leap_by_jump(const unsigned long *cell);
void leap_by_call(const unsigned long *cell);
void leap_by_return(const unsigned long *cell);
extern const char leaps_end[];

#ifdef __aarch64__
/* Returns to the address at @cell, with one bit of its signature wrong. */
void leap_by_forged_return(const unsigned long *cell);

/* Goes to escape. It is alone in its page, and does not start with a landing pad. */
extern const char no_landing_pad[];
#endif

#endif
