// SPDX-License-Identifier: GPL-2.0
/*
 * A direct-threaded interpreter: its program is a list of the addresses of labels, so no table
 * shows where a jump may lead.
 *
 *	helper < run < main
 */
#include "case.h"

enum { CALL, SKIP, END };

#define LENGTH 300

FUNCTION void **helper(void **pc)
{
	sink++;
	return pc + 1;
}

/* With no program, it gives the labels. */
FUNCTION void **run(void **pc)
{
	static void *labels[] = { [CALL] = &&call, [SKIP] = &&skip, [END] = &&end };

	if (!pc)
		return labels;
	goto **pc;
call:
	pc = helper(pc);
	goto **pc;
skip:
	pc++;
	goto **pc;
end:
	return NULL;
}

int main(void)
{
	void **labels = run(NULL), *program[LENGTH + 1];

	for (int i = 0; i < LENGTH; i++)
		program[i] = labels[i % 5 ? SKIP : CALL];
	program[LENGTH] = labels[END];
	ready();
	for (;;)
		run(program);
}
