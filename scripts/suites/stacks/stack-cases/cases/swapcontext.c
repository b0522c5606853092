// SPDX-License-Identifier: GPL-2.0
/*
 * Fibers whose stacks start out full of rubbish. One ends at its entry, or at the code of
 * makecontext() that the entry would return to.
 *
 *	spin < step < body < (root)
 *	spin < step < body < *makecontext* < (root)
 *	spin < step < body < libc.so.6 < (root)
 *	swapcontext < step
 *	swapcontext < schedule < main
 */
#include <ucontext.h>

#include "case.h"

#define FIBERS		4
#define STACK_SIZE	32768

static ucontext_t scheduler, fibers[FIBERS];

FUNCTION void spin(void)
{
	burn(100);
}

FUNCTION void step(int fiber)
{
	spin();
	swapcontext(&fibers[fiber], &scheduler);
	sink++;
}

FUNCTION void body(int fiber)
{
	for (;;)
		step(fiber);
}

FUNCTION void schedule(void)
{
	for (int i = 0; i < FIBERS; i++)
		swapcontext(&scheduler, &fibers[i]);
}

int main(void)
{
	for (int i = 0; i < FIBERS; i++) {
		getcontext(&fibers[i]);
		fibers[i].uc_stack.ss_sp = memset(malloc(STACK_SIZE), 0x5a, STACK_SIZE);
		fibers[i].uc_stack.ss_size = STACK_SIZE;
		makecontext(&fibers[i], (void (*)(void))body, 1, i);
	}
	ready();
	for (;;)
		schedule();
}
