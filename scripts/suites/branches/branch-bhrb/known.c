// SPDX-License-Identifier: GPL-2.0
/* known CALLS: calls counted() that often, to test the counting itself */
#include <stdlib.h>

#include "pace.h"

static OUT_OF_LINE void counted(void)
{
	dither();
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	for (int calls = atoi(argv[1]); calls > 0; calls--)
		counted();
	return 0;
}
