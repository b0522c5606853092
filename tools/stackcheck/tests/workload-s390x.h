/* SPDX-License-Identifier: GPL-2.0 */
/* What workload.c needs to know of s390x. */

/* The DWARF number of the return address */
#define RETURN_COLUMN "14"

/* Loops @count times, with the stack pointer negated, which no reader of the code undoes. */
static inline void loop_without_stack(unsigned long count)
{
	__asm__ __volatile__("lcgr %%r15,%%r15; 0: brctg %0,0b; lcgr %%r15,%%r15"
			     : "+d" (count) : : "cc", "memory");
}
