// SPDX-License-Identifier: GPL-2.0
/*
 * A call that never returns ends one function's cold part, and another function's begins after it.
 * That one's frame is as large as those of checked() and its caller together. With -DBUFFER=SIZE,
 * checked() has a buffer too, which is full of the frames of calls that are over.
 *
 *	spin < fail < checked* < outer < main
 */
#include "case.h"

#define COLD		__attribute__((__cold__))
#define NORETURN	__attribute__((__noreturn__))

FUNCTION long use(void *buffer)
{
	return buffer ? 1 : -1;
}

FUNCTION void spin(void)
{
	burn(20);
}

FUNCTION void fail(void)
{
	ready();
	while (sink != -1) {
		spin();
		burn(20);
	}
}

/* Only its caller is told that fail() does not return. */
COLD NORETURN __typeof__(fail) die asm("fail");

FUNCTION COLD void complain(void)
{
	sink++;
}

FUNCTION long checked(long x)
{
#ifdef BUFFER
	char buffer[BUFFER];
	long result = -use(buffer);
#else
	long result = use(NULL);
#endif

	if (result < 0)
		die();
	return result + x;
}

FUNCTION long neighbour(long x)
{
	char buffer[160];
	long result = use(buffer);

	if (result < 0)
		complain();
	return result + x;
}

FUNCTION long outer(long x)
{
	return checked(x) + 1;
}

int main(void)
{
	return neighbour(1) + outer(1);
}
