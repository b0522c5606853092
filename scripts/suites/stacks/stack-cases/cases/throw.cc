// SPDX-License-Identifier: GPL-2.0
/*
 * Exceptions pass through a frame that has a destructor to run. To resume that frame, libgcc
 * overwrites the registers that its own function saved, and the return address among them.
 *
 *	thrower* < cleaner* < catcher* < main
 *	clean_up < cleaner* < catcher* < main
 */
#define FUNCTION extern "C" __attribute__((__noipa__))

extern "C" long write(int fd, const void *bytes, unsigned long size);

static volatile long sink;

FUNCTION void clean_up()
{
	sink++;
}

struct Guard {
	__attribute__((__always_inline__)) ~Guard()
	{
		clean_up();
	}
};

FUNCTION void thrower()
{
	throw 1;
}

FUNCTION void cleaner()
{
	Guard guard;

	thrower();
}

FUNCTION void catcher()
{
	try {
		cleaner();
	} catch (int value) {
		sink += value;
	}
}

int main()
{
	catcher();
	write(1, "\n", 1);
	for (unsigned int seed = 1;; seed = seed * 1664525 + 1013904223) {
		catcher();
		/* A steady clock would lock on to a steady loop, and sample the same few places. */
		for (unsigned int i = seed >> 23; i; i--)
			sink++;
	}
}
