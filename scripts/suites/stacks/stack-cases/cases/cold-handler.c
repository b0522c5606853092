// SPDX-License-Identifier: GPL-2.0
/*
 * A threaded interpreter has a handler in its cold part, which is laid out like a leaf function.
 * The link register there is left over from another handler's call. With LATE_SAVE, GCC for ppc64le
 * makes the frame first, and leaves it to each handler to save that register. With NO_CALL, the
 * cold handler makes no call.
 *
 *	helper < run < main
 *	complain < run* < main
 *	run* < main
 */
#include "case.h"

enum { CALL, RARE, END };

#define LENGTH 200

FUNCTION long helper(long x)
{
	return x + 1;
}

#ifdef NO_CALL
/* GCC moves the call to a cold part, and only then inlines a function that has one caller. */
static
#else
FUNCTION
#endif
__attribute__((__cold__)) void complain(long x)
{
	volatile long seen[4];

	seen[x & 3] = x;
	sink = seen[x & 3];
}

long (*volatile native)(long) = helper;

/* With no program, it gives the labels. */
FUNCTION void **run(void **pc, long x)
{
	static void *labels[] = { [CALL] = &&call, [RARE] = &&rare, [END] = &&end };
	volatile long registers[16];

	if (!pc)
		return labels;
	registers[x & 15] = x;
	goto **pc++;
call:
#ifdef LATE_SAVE
	registers[x & 15] = helper(x);
#else
	x = native(x);
#endif
	goto **pc++;
rare:
	if (x > 0) {
		sink += x;
		sink ^= x;
		sink *= x;
		complain(x);
	}
	goto **pc++;
end:
	sink = registers[1];
	return NULL;
}

int main(void)
{
	void **labels = run(NULL, 0), *program[LENGTH + 1];

	for (int i = 0; i < LENGTH; i++)
		program[i] = labels[i % 2 ? RARE : CALL];
	program[LENGTH] = labels[END];
	ready();
	for (;;)
		run(program, 1);
}
