/* SPDX-License-Identifier: GPL-2.0 */
/* Random instructions. Each architecture has its own generate.c. */
#ifndef AHEADCHECK_GENERATE_H
#define AHEADCHECK_GENERATE_H

#include <stdlib.h>

#include "arch.h"

#define PICK(...)	({ const u64 of[] = { __VA_ARGS__ }; of[below(ARRAY_SIZE(of))]; })

static inline u64 random_bits(void)
{
	return (u64)mrand48() << 32 | (u32)mrand48();
}

static inline unsigned int below(unsigned int limit)
{
	return lrand48() % limit;
}

/**
 * generate() - make up an instruction, perhaps with another that it needs
 * @ip:		an aligned address with 256 bytes of room, which may be moved on
 * @regs:	random values and pointers, to be made fit for the CPU
 *
 * Return: how many instructions there are.
 */
unsigned int generate(u8 **ip, u64 regs[NR_REGS]);

#endif
