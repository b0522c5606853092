// SPDX-License-Identifier: GPL-2.0
/*
 * idle-callers fork|pageout|cold|swap: the callers' code is in pages of its own, which the task
 * does not run while it is sampled. A fork leaves them unmapped, and reclaim evicts or ages them.
 * With "swap", it is their frames that reclaim takes.
 *
 *	leaf < hot < middle < outer < main
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "case.h"
#include "paging.h"

/* A fault maps the pages around its own too. */
#define APART __attribute__((__aligned__(2 * PAGE)))

static const char *mode;

void outer(void);

FUNCTION APART void leaf(void)
{
	burn(20);
}

/* A page stays in the swap cache until it is reclaimed for a second time, when it is clean. */
static void *evict(void *addr)
{
	void *page = (void *)((unsigned long)addr & -getpagesize());

	for (int tries = 0; tries < 1000; tries++) {
		sink += *(volatile char *)page & 0;
		if (madvise(page, 1, MADV_PAGEOUT))
			err(1, "cannot page out");
		if (!is_resident(page))
			return page;
		usleep(1000);
	}
	errx(1, "the page stays in memory");
}

FUNCTION APART void hot(void *outer_frame)
{
	int disk = open("/proc/self/exe", O_RDONLY | O_DIRECT);
	void *evicted = NULL;

	if (!strcmp(mode, "fork")) {
		if (fork())
			exit(wait(NULL) < 0);
	} else if (!strcmp(mode, "pageout")) {
		evicted = evict(outer);
	} else if (!strcmp(mode, "swap")) {
		evicted = evict(outer_frame);
	} else if (madvise((void *)((unsigned long)outer & -PAGE), PAGE, MADV_COLD)) {
		err(1, "madvise");
	}
	ready();
	for (long round = 1; sink != -1; round++) {
		leaf();
		burn(20);
		if (evicted && round < 6000 && round % 200 == 0 && !is_resident(evicted))
			wait_for_disk(disk);
	}
}

FUNCTION APART void middle(void *outer_frame)
{
	volatile char gap[2 * PAGE];

	gap[0] = 0;
	hot(outer_frame);
	sink += gap[0];
}

FUNCTION APART void outer(void)
{
	middle(__builtin_frame_address(0));
	sink++;
}

APART int main(int argc, char **argv)
{
	mode = argv[1];
	outer();
	return 0;
}
