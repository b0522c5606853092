// SPDX-License-Identifier: GPL-2.0
/*
 * Most of this function is thousands of instructions from both its prologue and its return. For a
 * reader of code that is too far, but a back chain knows its caller.
 *
 *	leaf < vast < outer < main
 */
#include "case.h"

#ifdef __s390x__
#define STRETCH() asm volatile(".rept 20000; aghi %%r1,1; .endr" : : : "r1", "cc")
#elif defined(__powerpc64__)
#define STRETCH() asm volatile(".rept 20000; addi 9,9,1; .endr" : : : "r9")
#endif

FUNCTION void leaf(void)
{
	sink++;
}

FUNCTION void vast(void)
{
	leaf();
	STRETCH();
	leaf();
	sink++;
}

FUNCTION void outer(void)
{
	vast();
	sink++;
}

int main(void)
{
	ready();
	for (;;)
		outer();
}
