// SPDX-License-Identifier: GPL-2.0
/* Preloaded, reports how many bytes a program has not freed when it exits. */
#include <malloc.h>
#include <stdio.h>

static void __attribute__((destructor)) report(void)
{
	struct mallinfo2 info = mallinfo2();

	fprintf(stderr, "heap %zu\n", info.uordblks + info.hblkhd);
}
