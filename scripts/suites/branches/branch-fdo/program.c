// SPDX-License-Identifier: GPL-2.0
/* One branch that goes one way seven times in eight, which no compiler could guess */

#include <stdio.h>

static unsigned long sum;

static __attribute__((noinline)) void often(unsigned long x)
{
	sum += x;
}

static __attribute__((noinline)) void seldom(unsigned long x)
{
	sum ^= x;
}

int main(void)
{
	unsigned long x = 1;

	for (int i = 0; i < 5000000; i++) {
		x = x * 0x5851f42d4c957f2d + 1;
		if (x >> 61)
			often(x);
		else
			seldom(x);
	}
	printf("%lx\n", sum);
	return 0;
}
