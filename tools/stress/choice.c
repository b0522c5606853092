// SPDX-License-Identifier: GPL-2.0
#include "choice.h"

static unsigned long state, digest;

/* The SplitMix64 generator */
unsigned long choose_word(void)
{
	unsigned long word = state += 0x9e3779b97f4a7c15;

	word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
	word = (word ^ word >> 27) * 0x94d049bb133111eb;
	word ^= word >> 31;
	digest = digest * 31 + word;
	return word;
}

void choices_start(unsigned long seed, unsigned int member, unsigned long round)
{
	state = seed;
	state = choose_word() + member;
	state = choose_word() + round;
	state = choose_word();
	digest = 0;
}

unsigned long choices_digest(void)
{
	return digest;
}

unsigned long choose_below(unsigned long limit)
{
	return choose_word() % limit;
}

bool one_in(unsigned long odds)
{
	return !choose_below(odds);
}
