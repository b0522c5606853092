// SPDX-License-Identifier: GPL-2.0
/* Spends a second of CPU time in a leaf, in a function with a frame, and in system calls. */
#include <time.h>
#include <unistd.h>

static __attribute__((noipa)) void leaf(void)
{
	for (int i = 0; i < 20000; i++)
		asm volatile("");
}

static __attribute__((noipa)) void middle(void)
{
	leaf();
	for (int i = 0; i < 20000; i++)
		asm volatile("");
	for (int i = 0; i < 50; i++)
		getppid();
}

static __attribute__((noipa)) void outer(void)
{
	for (int i = 0; i < 20; i++)
		middle();
}

int main(void)
{
	while (clock() < CLOCKS_PER_SEC)
		outer();
	return 0;
}
