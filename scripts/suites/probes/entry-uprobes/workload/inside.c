// SPDX-License-Identifier: GPL-2.0
#include "targets.h"

/* Not const, so that the compiler has to call through them */
target_fn *pointers[] = { with_toc, without_toc };

void call_from_inside(struct tally *with, struct tally *without)
{
	for (long i = 0; i < DIRECT_CALLS; i++) {
		with_toc(i, with);
		without_toc(i, without);
	}
	for (long i = 0; i < POINTER_CALLS; i++) {
		pointers[0](100 + i, with);
		pointers[1](100 + i, without);
	}
	for (long i = 0; i < TAIL_CALLS; i++) {
		tail_to_with_toc(200 + i, with);
		tail_to_without_toc(200 + i, without);
	}
}
