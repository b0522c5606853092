// SPDX-License-Identifier: GPL-2.0
/*
 * variable-frame goto|switch|spin: a leaf with no visible return runs under a caller whose frame
 * only the frame pointer can find.
 *
 *	by_goto < variable < main
 *	by_switch < variable < main
 *	spin < variable < main
 */
#include "case.h"

#define LENGTH 400

static unsigned char program[LENGTH + 1];

/* It has a frame, and leaves the frame pointer alone. */
FUNCTION long by_goto(const unsigned char *pc, long x)
{
	static void *const labels[] = { &&store, &&load, &&scale, &&scale, &&load, &&end };
	volatile long stack[64];

	goto *labels[*pc++];
store:
	stack[x & 63] = x;
	goto *labels[*pc++];
load:
	x += stack[*pc];
	goto *labels[*pc++];
scale:
	x *= 7;
	goto *labels[*pc++];
end:
	return x;
}

/* It needs every register. */
FUNCTION long by_switch(const unsigned char *pc, long a)
{
	long b = sink, c = sink, d = sink, e = sink, f = sink, g = sink, h = sink, i = sink;

	for (;;) {
		switch (*pc++) {
		case 0:
			a += b * c;
			break;
		case 1:
			b ^= d + e;
			break;
		case 2:
			c -= f | g;
			d += h;
			break;
		case 3:
			e += i;
			f ^= a;
			break;
		case 4:
			g += a;
			h ^= b;
			i += c;
			break;
		case 5:
			return a + b + c + d + e + f + g + h + i;
		}
	}
}

FUNCTION void spin(void)
{
	volatile long counts[32];

	for (unsigned long i = 0;; i++)
		counts[i % 32] += sink;
}

FUNCTION void variable(const char *mode)
{
	volatile char copy[strlen(mode) * 16];

	copy[0] = mode[1];
	ready();
	while (copy[0] == 'o')
		sink = by_goto(program, 1);
	while (copy[0] == 'w')
		sink = by_switch(program, 1);
	spin();
	sink++;
}

int main(int argc, char **argv)
{
	for (int i = 0; i < LENGTH; i++)
		program[i] = i * 3 % 5;
	program[LENGTH] = 5;
	variable(argv[1]);
	return sink;
}
