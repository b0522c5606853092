/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TARGETS_H
#define TARGETS_H

/* A target keeps its own tally, which is the truth that probes are compared with. */
struct tally {
	long calls;
	long arguments;
	long results;
};

typedef long target_fn(long x, struct tally *tally);

target_fn with_toc, without_toc;
target_fn tail_to_with_toc, tail_to_without_toc;

/* Calls from the targets' own binary */
void call_from_inside(struct tally *with, struct tally *without);

#define DIRECT_CALLS	64
#define POINTER_CALLS	16
#define PLT_CALLS	4
#define TAIL_CALLS	1

#endif
