/* SPDX-License-Identifier: GPL-2.0 */
/* What workload.c needs to know of ppc64le. */

/* The DWARF number of the return address */
#define RETURN_COLUMN "65"

/* Loops @count times, with a stack pointer of 0 meanwhile. */
static inline void loop_without_stack(unsigned long count)
{
	__asm__ __volatile__("mtctr %0; mr 11,1; li 1,0; 0: bdnz 0b; mr 1,11"
			     : : "r" (count) : "r11", "ctr", "memory");
}
