// SPDX-License-Identifier: GPL-2.0
/*
 * idle-callers fork|pageout|cold: the callers' code is in pages of its own, which the task does not
 * run while it is sampled. A fork leaves them unmapped, and reclaim evicts or ages them.
 *
 *	leaf < hot < middle < outer < main
 */
#include <sys/mman.h>
#include <sys/wait.h>

#include "case.h"

/* A fault maps the pages around its own too. */
#define APART __attribute__((__aligned__(2 * PAGE)))

static const char *mode;

void outer(void);

FUNCTION APART void leaf(void)
{
	burn(20);
}

FUNCTION APART void hot(void)
{
	void *page = (void *)((unsigned long)outer & -PAGE);

	if (!strcmp(mode, "fork")) {
		if (fork())
			exit(wait(NULL) < 0);
	} else if (madvise(page, PAGE, strcmp(mode, "cold") ? MADV_PAGEOUT : MADV_COLD)) {
		err(1, "madvise");
	}
	ready();
	while (sink != -1) {
		leaf();
		burn(20);
	}
}

FUNCTION APART void middle(void)
{
	hot();
	sink++;
}

FUNCTION APART void outer(void)
{
	middle();
	sink++;
}

APART int main(int argc, char **argv)
{
	mode = argv[1];
	outer();
	return 0;
}
