// SPDX-License-Identifier: GPL-2.0
/*
 * An interpreter that has a frame, and whose only call is that of a check which never fails. At
 * -O1 for ppc64le, it saves the link register there alone, and other handlers follow the call.
 *
 *	interpret < run < main
 */
#include <stdlib.h>

#include "case.h"

enum { PUSH, ADD, POP, LOOP, END };

static const unsigned char program[] = { PUSH, ADD, PUSH, POP, LOOP, END };

FUNCTION long interpret(const unsigned char *pc, long rounds)
{
	static void *const labels[] = { &&push, &&add, &&pop, &&loop, &&end };
	long stack[64], *top = stack;

	*top = 0;
	goto *labels[*pc++];
push:
	*++top = sink;
	goto *labels[*pc++];
add:
	top[-1] += *top;
	top--;
	goto *labels[*pc++];
pop:
	if (top == stack)
		abort();
	sink = *top--;
	goto *labels[*pc++];
loop:
	if (--rounds)
		pc = program;
	goto *labels[*pc++];
end:
	return *top;
}

FUNCTION long run(void)
{
	return interpret(program, 100000) + 1;
}

int main(void)
{
	ready();
	for (;;)
		sink = run();
}
