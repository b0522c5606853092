/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Seeded choices. Those of a round depend on the seed, the member and the
 * round's number alone, provided that nothing is drawn on account of timing.
 */
#ifndef STRESS_CHOICE_H
#define STRESS_CHOICE_H

#include <stdbool.h>

void choices_start(unsigned long seed, unsigned int member, unsigned long round);
unsigned long choices_digest(void);

unsigned long choose_word(void);
unsigned long choose_below(unsigned long limit);
bool one_in(unsigned long odds);

#define CHOOSE(array)	((array)[choose_below(sizeof(array) / sizeof((array)[0]))])

#endif
