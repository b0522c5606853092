/* SPDX-License-Identifier: GPL-2.0 */
/* What workload.c needs to know of s390x. */

/* The DWARF number of the return address */
#define RETURN_COLUMN "14"

/* Loops @count times, with the stack pointer ANDed with @mask meanwhile. */
static inline void count_down(unsigned long count, unsigned long mask)
{
	__asm__ __volatile__("lgr %%r1,%%r15; ngr %%r15,%1; 0: brctg %0,0b; lgr %%r15,%%r1"
			     : "+&d" (count) : "d" (mask) : "r1", "cc", "memory");
}
