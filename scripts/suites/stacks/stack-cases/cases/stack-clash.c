// SPDX-License-Identifier: GPL-2.0
/*
 * With -fstack-clash-protection, big() makes its frame in a loop, a page at a time.
 *
 *	use < big < main
 */
#include "case.h"

FUNCTION void use(char *buffer)
{
	*buffer = 1;
}

FUNCTION int big(void)
{
	char buffer[40000];

	use(buffer);
	return *buffer;
}

int main(void)
{
	ready();
	for (;;)
		sink += big();
}
