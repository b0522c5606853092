/* SPDX-License-Identifier: GPL-2.0 */
/* What workload.c needs to know of s390x. */

/* The DWARF number of the return address */
#define RETURN_COLUMN "14"

/* Loops @count times, with a stack pointer of 0 meanwhile. */
static inline void loop_without_stack(unsigned long count)
{
	__asm__ __volatile__("lgr %%r1,%%r15; lghi %%r15,0; 0: brctg %0,0b; lgr %%r15,%%r1"
			     : "+d" (count) : : "r1", "memory");
}
