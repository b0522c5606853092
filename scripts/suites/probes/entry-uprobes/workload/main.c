// SPDX-License-Identifier: GPL-2.0
/* Prints, for each target: its name, its calls, and the sums of its arguments and results. */
#include <stdio.h>
#include "targets.h"

int main(void)
{
	struct tally with = {}, without = {};

	call_from_inside(&with, &without);
	/* These are direct calls too if the targets are linked into the program. */
	for (long i = 0; i < PLT_CALLS; i++) {
		with_toc(300 + i, &with);
		without_toc(300 + i, &without);
	}
	printf("with_toc %ld %ld %ld\n", with.calls, with.arguments, with.results);
	printf("without_toc %ld %ld %ld\n", without.calls, without.arguments, without.results);
	return 0;
}
