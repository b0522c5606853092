// SPDX-License-Identifier: GPL-2.0
/*
 * sleeper MEMORY.RECLAIM [rest]: works in short spells, and between them has reclaim take all the
 * anonymous memory of its cgroup that it can. It never touches its outer frames again.
 * With "rest", it ends early unless their page is held for about a minute, and no longer.
 *
 *	leaf < hot < middle < outer < main
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <time.h>

#include "case.h"
#include "paging.h"

#define RECLAIM	"64M swappiness=max"

static int disk, reclaimer, wants_rest;

FUNCTION void leaf(void)
{
	burn(20);
}

static void reclaim(void)
{
	if (write(reclaimer, RECLAIM, strlen(RECLAIM)) < 0 && errno != EAGAIN)
		err(1, "write");
}

static void evict(void *addr)
{
	for (int tries = 0; is_resident(addr); tries++) {
		if (tries == 100)
			errx(1, "the page stays in memory");
		wait_for_disk(disk);
		usleep(20000);
		reclaim();
	}
}

/* The page was read in at some time between @evicted and now. */
static void rest(void *addr, time_t evicted)
{
	for (int seconds = 0; is_resident(addr); seconds++) {
		if (seconds == 70)
			errx(1, "the page is still held");
		sleep(1);
		reclaim();
	}
	if (time(NULL) - evicted < 59)
		errx(1, "the page was given up too soon");
	wants_rest = 0;
}

FUNCTION void hot(void *outer_frame)
{
	time_t evicted;

	/* Minutes can pass in a guest that waits for its disk, so let no other page come and go. */
	if (mlockall(MCL_CURRENT) || munlock(outer_frame, 1))
		err(1, "cannot lock the other pages");
	evict(outer_frame);
	evicted = time(NULL);
	ready();
	while (sink != -1) {
		for (int round = 0; round < 1000; round++)
			leaf();
		if (!is_resident(outer_frame))
			wait_for_disk(disk);
		else if (wants_rest)
			rest(outer_frame, evicted);
		reclaim();
		usleep(20000);
	}
}

FUNCTION void middle(void *outer_frame)
{
	volatile char gap[3 * PAGE];

	gap[0] = 0;
	hot(outer_frame);
	sink += gap[0];
}

FUNCTION void outer(void)
{
	middle(__builtin_frame_address(0));
	sink++;
}

int main(int argc, char **argv)
{
	reclaimer = open(argv[1], O_WRONLY);
	if (reclaimer < 0)
		err(1, "%s", argv[1]);
	disk = open("/proc/self/exe", O_RDONLY | O_DIRECT);
	wants_rest = argc > 2;
	outer();
	return 0;
}
