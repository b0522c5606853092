// SPDX-License-Identifier: GPL-2.0
/*
 * uretprobes ROUNDS: return probes replace the return addresses of several of these at once.
 *
 *	spin < target < middle < outer < main
 */
#include "case.h"

static long rounds;

FUNCTION void spin(void)
{
	burn(rounds);
}

FUNCTION void target(void)
{
	spin();
	sink++;
}

FUNCTION void middle(void)
{
	target();
	sink++;
}

FUNCTION void outer(void)
{
	middle();
	sink++;
}

int main(int argc, char **argv)
{
	rounds = atol(argv[1]);
	ready();
	for (;;)
		outer();
}
