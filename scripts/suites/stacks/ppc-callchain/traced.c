// SPDX-License-Identifier: GPL-2.0
/* Makes a system call with a stale link register, and prints the return addresses that are true. */
#include <stdio.h>
#include <sys/syscall.h>

#define OPAQUE __attribute__((__noipa__))

static OPAQUE void note(void *address)
{
	printf("%016lx\n", (unsigned long)address);
}

static OPAQUE void inner(void)
{
	note(__builtin_return_address(0));
	asm volatile("li 0,%0; sc" : : "i" (SYS_getppid)
		     : "r0", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "cr0",
		       "ctr", "xer", "memory");
}

static OPAQUE void outer(void)
{
	inner();
	note(__builtin_return_address(0));
	asm volatile("# no tail call");
}

int main(void)
{
	outer();
	note(__builtin_return_address(0));
	return 0;
}
