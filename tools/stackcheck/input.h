/* SPDX-License-Identifier: GPL-2.0 */
/* Feeds the parser from a text file, standard input, or perf reading a perf.data file. */
#ifndef STACKCHECK_INPUT_H
#define STACKCHECK_INPUT_H

#include "script.h"

/* Returns true for perf.data, of which no field can have been left out. */
bool input_read(struct script *script, const char *path, const char *perf);

#endif
