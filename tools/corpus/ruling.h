/* SPDX-License-Identifier: GPL-2.0 */
/* Puts a printed stack in its column. */
#ifndef CORPUS_RULING_H
#define CORPUS_RULING_H

#include "truth.h"

enum column { WHOLE, SHORT, WRONG, UNJUDGED, STACKLESS };

struct ruling {
	enum column column;
	const char *why;
	struct site site;	/* the last entry that stands */
};

struct ruling rule_on(const struct tick *tick, const struct truth *truth, const u64 *ips,
		      size_t count);

#endif
