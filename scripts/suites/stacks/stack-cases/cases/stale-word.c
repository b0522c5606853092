// SPDX-License-Identifier: GPL-2.0
/*
 * stale-word VALUE: leaf() has a frame but never saves its return address, so the word for that
 * holds what fill() left there. Small negative values are also perf's context markers.
 *
 *	leaf < inner < outer < main
 *	fill < main
 */
#include "case.h"

FUNCTION void fill(long value)
{
	volatile long words[200];

	for (int i = 0; i < 200; i++)
		words[i] = value;
	sink += words[0];
}

FUNCTION void leaf(void)
{
	volatile long words[100];

	for (int i = 0; i < 20000; i++)
		words[i & 63] = i;
	sink += words[0];
}

FUNCTION void inner(void)
{
	leaf();
	sink++;
}

FUNCTION void outer(void)
{
	inner();
	sink++;
}

int main(int argc, char **argv)
{
	long value = atol(argv[1]);

	ready();
	for (;;) {
		fill(value);
		outer();
	}
}
