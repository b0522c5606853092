// SPDX-License-Identifier: GPL-2.0
/*
 * Each page fault is for an instruction: the first of a function, or the one after a call.
 *
 *	madvise < unmap < returned_to < outer < main
 *	madvise < unmap < outer < main
 *	called < outer < main
 */
#include <sys/mman.h>

#include "case.h"

#define APART __attribute__((__aligned__(2 * PAGE)))

FUNCTION APART void unmap(void (*function)(void))
{
	if (madvise((void *)((unsigned long)function & -PAGE), PAGE, MADV_DONTNEED))
		err(1, "madvise");
}

FUNCTION APART void called(void)
{
	sink++;
}

FUNCTION APART void returned_to(void)
{
	unmap(returned_to);
	sink++;
}

FUNCTION APART void outer(void)
{
	unmap(called);
	called();
	returned_to();
	sink++;
}

APART int main(void)
{
	outer();
	ready();
	for (;;)
		outer();
}
