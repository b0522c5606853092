/* SPDX-License-Identifier: GPL-2.0 */
/* What workload.c needs to know of ppc64le. */

/* The DWARF number of the return address */
#define RETURN_COLUMN "65"

/* Loops @count times, with the stack pointer ANDed with @mask meanwhile. */
static inline void count_down(unsigned long count, unsigned long mask)
{
	__asm__ __volatile__("mtctr %0; mr 11,1; and 1,1,%1; 0: bdnz 0b; mr 1,11"
			     : : "r" (count), "r" (mask) : "r11", "ctr", "memory");
}
