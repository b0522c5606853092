/* SPDX-License-Identifier: GPL-2.0 */
/* For workloads that repeat themselves for a given time, under a clock that counts instructions */
#ifndef PACE_H
#define PACE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define OUT_OF_LINE __attribute__((noipa))

static inline uint64_t scramble(uint64_t x)
{
	x = x * 0x9e3779b97f4a7c15 + 1;
	return x ^ x >> 32;
}

static inline uint64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/*
 * Such a clock has no jitter, so its ticks would keep to a few places in a loop
 * of fixed length. This takes a random number of instructions, about 100.
 */
static inline void dither(void)
{
	static uint64_t state;

	state = scramble(state);
	for (unsigned int bits = state >> 32 >> state % 32; bits; bits >>= 1)
		if (bits & 1)
			asm volatile("nop");
}

/* Call this between batches of work. */
static OUT_OF_LINE __attribute__((unused)) bool goes_on_until(uint64_t end_ms)
{
	dither();
	return now_ms() < end_ms;
}

#endif /* PACE_H */
