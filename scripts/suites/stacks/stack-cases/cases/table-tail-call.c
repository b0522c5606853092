// SPDX-License-Identifier: GPL-2.0
/*
 * An interpreter whose operations are functions, each ending in a tail call through a table. With
 * -pg, each first calls a profiling hook, in a way that no other call is made.
 *
 *	op_* < interpret < main
 *	*mcount < op_*
 *	*mcount < interpret
 *	__fentry__ < op_*
 *	__fentry__ < interpret
 */
#include "case.h"

enum { ADD, XOR, END, OPERATIONS };

static long (*const operations[OPERATIONS])(const unsigned char *pc, long value);
static const unsigned char program[200] = { XOR, ADD, XOR, XOR, [199] = END };

FUNCTION long op_add(const unsigned char *pc, long value)
{
	return operations[*pc](pc + 1, value + 3);
}

FUNCTION long op_xor(const unsigned char *pc, long value)
{
	return operations[*pc](pc + 1, value ^ 5);
}

FUNCTION long op_end(const unsigned char *pc, long value)
{
	return value;
}

static long (*const operations[])(const unsigned char *pc, long value) = {
	[ADD] = op_add, [XOR] = op_xor, [END] = op_end,
};

FUNCTION void interpret(void)
{
	sink += op_add(program, 0);
}

int main(void)
{
	ready();
	for (;;)
		interpret();
}
