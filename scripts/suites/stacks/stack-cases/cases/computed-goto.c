// SPDX-License-Identifier: GPL-2.0
/*
 * An interpreter that jumps through a table of labels, and calls a helper now and then. With
 * expolines, each jump and return goes through a thunk, which nothing calls.
 *
 *	helper < interpret < main
 *	__s390_indirect_jump_r14 < interpret < main
 *	__s390_indirect_jump_* < main
 */
#include "case.h"

enum { ADD, CALL, END };

static const unsigned char program[200] = { CALL, ADD, CALL, CALL, [199] = END };

FUNCTION void helper(void)
{
	burn(50);
}

FUNCTION long interpret(const unsigned char *pc, long value)
{
	static void *const labels[] = { [ADD] = &&add, [CALL] = &&call, [END] = &&end };

	goto *labels[*pc++];
add:
	value += 3;
	goto *labels[*pc++];
call:
	helper();
	goto *labels[*pc++];
end:
	return value;
}

int main(void)
{
	ready();
	for (;;)
		sink += interpret(program, 0);
}
