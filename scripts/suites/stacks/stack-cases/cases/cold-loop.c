// SPDX-License-Identifier: GPL-2.0
/*
 * cold-loop MODE: an endless loop with no call lies in a cold part, far from the code that made
 * its frame. The mode says what that function has done by then:
 *
 * bare:   nothing, so it has no frame
 * framed: made a frame, but no call
 * called: made a call from its hot part
 * warned: made a call from its cold part
 *
 *	bare* < start < main
 *	framed* < start < main
 *	called* < start < main
 *	warned* < start < main
 */
#include "case.h"

/* GCC moves the call to a cold part, and only then inlines a function that has one caller. */
#define COLD_LOOP(name)						\
	static __attribute__((__cold__)) void name(void)	\
	{							\
		for (;;) {					\
			sink += sink >> 3;			\
			sink ^= sink << 5;			\
			sink *= sink >> 7;			\
		}						\
	}

COLD_LOOP(spin_bare)
COLD_LOOP(spin_framed)
COLD_LOOP(spin_called)
COLD_LOOP(spin_warned)

FUNCTION long helper(long x)
{
	return x + 1;
}

FUNCTION __attribute__((__cold__)) void complain(long x)
{
	sink = x;
}

FUNCTION long bare(long x)
{
	if (x)
		spin_bare();
	return sink;
}

FUNCTION long framed(long x)
{
	volatile long counts[64];

	counts[x & 63] = x;
	if (x)
		spin_framed();
	return counts[1];
}

FUNCTION long called(long x)
{
	long y = helper(x);

	if (x)
		spin_called();
	return x + y;
}

FUNCTION long warned(long x)
{
	long y = helper(x);

	if (x) {
		complain(y);
		spin_warned();
	}
	return x + y;
}

/* It leaves return addresses on the stack below it. */
FUNCTION void start(const char *mode)
{
	sink = called(0);
	ready();
	sink = bare(!strcmp(mode, "bare"));
	sink = framed(!strcmp(mode, "framed"));
	sink = called(!strcmp(mode, "called"));
	sink = warned(!strcmp(mode, "warned"));
}

int main(int argc, char **argv)
{
	start(argv[1]);
	return sink;
}
