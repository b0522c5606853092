/* SPDX-License-Identifier: GPL-2.0 */
/* Judges a stack by the calls that its program is known to make. */
#ifndef CALLCHECK_CALLS_H
#define CALLCHECK_CALLS_H

#include "site.h"

enum column { WHOLE, SHORT, WRONG, UNJUDGED, NR_COLUMNS };

struct ruling {
	enum column column;
	const char *why;
};

void calls_read(const char *source);
struct ruling calls_rule(const struct process *process, const struct site *sites, size_t count,
			 bool in_child);

#endif
