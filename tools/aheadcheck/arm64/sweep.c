// SPDX-License-Identifier: GPL-2.0
/*
 * The interpreter passes all of SIMD, floating point and SVE, most of it by rows that
 * assume that nothing but a vector is written. This writes out each such word, with
 * register 1 as its destination, so that a disassembler can check that assumption.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "arch.h"

#define REGISTERS	(2 << 5 | 1)

static struct arch_leg leg;
static u32 word;

static bool read_word(struct look_ahead *la, void *to, u64 addr, unsigned int size,
		      enum look_ahead_access access)
{
	memset(to, 0, size);
	*(u32 *)to = htole32(word);
	return !addr;
}

static bool is_taken_to_be_harmless(void)
{
	u64 regs[NR_REGS] = { [1] = 0x1234 };
	struct look_ahead *la = &leg.la;

	return look_ahead_is_straight(la, 0, regs, 0) && !la->last && !la->nr_stores &&
	       look_ahead_is_known(la->reg[1]) && la->reg[1].bits == regs[1] &&
	       look_ahead_is_known(la->reg[FLAGS_REG]);
}

int main(void)
{
	leg.la.arch = &INTERPRETER;
	leg.la.read = read_word;
	for (u32 high = 0; high < BIT(22); high++) {
		unsigned int group = high >> 15 & 15;

		word = high << 10 | REGISTERS;
		if ((group == 2 || group % 8 == 7) && is_taken_to_be_harmless()) {
			word = htole32(word);
			fwrite(&word, sizeof(word), 1, stdout);
		}
	}
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write");
	return 0;
}
