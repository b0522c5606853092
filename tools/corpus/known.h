/* SPDX-License-Identifier: GPL-2.0 */
/* The calls of the Java and JavaScript programs, which their functions' names spell out. */
#ifndef CORPUS_KNOWN_H
#define CORPUS_KNOWN_H

#include "site.h"

/* Starts as zeros, and follows one stack from its first entry */
struct known_calls {
	const char *name;
	size_t due;		/* the length of the part of @name that names the next caller */
	bool in_jit;
};

struct finding known_step(struct known_calls *calls, const struct tick *tick,
			  const struct site *site);

#endif
