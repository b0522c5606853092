/* SPDX-License-Identifier: GPL-2.0 */
/* For the cases whose pages are reclaimed and read back in. */
#ifndef STACK_CASES_PAGING_H
#define STACK_CASES_PAGING_H

#include <err.h>
#include <sys/mman.h>
#include <unistd.h>

static inline int is_resident(void *addr)
{
	unsigned char resident;

	if (mincore((void *)((unsigned long)addr & -getpagesize()), 1, &resident))
		err(1, "mincore");
	return resident & 1;
}

/*
 * A guest's clock runs on while a busy host keeps its disk waiting. A read that passes by the
 * page cache brings nothing in, and blocks for about as long as any that was started before it.
 */
static inline void wait_for_disk(int fd)
{
	static char block[4096] __attribute__((__aligned__(4096)));

	if (pread(fd, block, sizeof(block), 0) < 0)
		err(1, "cannot read the disk");
}

#endif
