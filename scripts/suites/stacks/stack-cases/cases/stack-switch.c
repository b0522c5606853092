// SPDX-License-Identifier: GPL-2.0
/*
 * A runtime that calls C on another stack and links the frames, as those for coroutines and
 * effects do. The task's stack is lower than main()'s, and the collector's is higher again.
 *
 *	spin < collect < call_on < task < call_on < main
 */
#include "case.h"

#define STACK_SIZE 16384

void call_on(char *top, void (*function)(void));

asm(".pushsection .text\n"
"	.balign	8\n"
"	.type	call_on,@function\n"
"call_on:\n"
#ifdef __s390x__
"	stmg	%r11,%r15,88(%r15)\n"
"	lgr	%r11,%r15\n"
"	lay	%r15,-160(%r2)\n"
"	stg	%r11,0(%r15)\n"
"	basr	%r14,%r3\n"
"	lmg	%r11,%r15,88(%r11)\n"
"	br	%r14\n"
#elif defined(__powerpc64__)
"	mflr	0\n"
"	std	0,16(1)\n"
"	std	1,-32(3)\n"
"	addi	1,3,-32\n"
"	mr	12,4\n"
"	mtctr	12\n"
"	bctrl\n"
"	ld	1,0(1)\n"
"	ld	0,16(1)\n"
"	mtlr	0\n"
"	blr\n"
#endif
"	.size	call_on,.-call_on\n"
".popsection");

static char *home;

FUNCTION void spin(void)
{
	burn(20);
}

FUNCTION void collect(void)
{
	spin();
	burn(20);
}

FUNCTION void task(void)
{
	call_on(home + STACK_SIZE, collect);
	sink++;
}

int main(void)
{
	char system_stack[STACK_SIZE] __attribute__((__aligned__(16)));
	char *heap = malloc(STACK_SIZE);

	home = system_stack;
	ready();
	for (;;)
		call_on(heap + STACK_SIZE, task);
}
