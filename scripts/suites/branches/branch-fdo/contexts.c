// SPDX-License-Identifier: GPL-2.0
/* What choose() calls depends on its caller: west() leads only to left(), and east() to right(). */

#include <stdio.h>

#define FUNCTION __attribute__((noinline, disable_tail_calls))

unsigned long sum;

FUNCTION void left(unsigned long x)
{
	sum += x;
}

FUNCTION void right(unsigned long x)
{
	sum ^= x;
}

FUNCTION void choose(unsigned long x, int go_left)
{
	if (go_left)
		left(x);
	else
		right(x);
}

FUNCTION void west(unsigned long x)
{
	choose(x, 1);
}

FUNCTION void east(unsigned long x)
{
	choose(x, 0);
}

int main(void)
{
	unsigned long x = 1;

	for (int i = 0; i < 1000000; i++) {
		x = x * 0x5851f42d4c957f2d + 1;
		if (x >> 63)
			west(x);
		else
			east(x);
	}
	printf("%lx\n", sum);
	return 0;
}
