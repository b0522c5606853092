// SPDX-License-Identifier: GPL-2.0
/*
 * With -Os, ppc64's functions call a helper to save many registers, and jump to one that restores
 * them and returns.
 *
 *	leaf < inner < outer < main
 *	_save* < inner
 *	_save* < outer
 *	_rest* < outer
 *	_rest* < main
 */
#include "case.h"

/* Keeps eight values in registers across each call */
#define CROWDED(name, callee)						\
FUNCTION long name(long a, long b, long c, long d)			\
{									\
	long e = sink, f = sink, g = sink, h = sink;			\
									\
	return ((((callee(b, c, d, a) ^ a) * b + c) ^ d) * e + f) ^ (g * h); \
}

FUNCTION long leaf(long a, long b, long c, long d)
{
	return a + b + c + d;
}

CROWDED(inner, leaf)
CROWDED(outer, inner)

int main(void)
{
	ready();
	for (;;)
		sink = outer(1, 2, 3, 4);
}
