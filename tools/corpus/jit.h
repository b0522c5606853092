/* SPDX-License-Identifier: GPL-2.0 */
/* The names that a runtime gives its compiled code, in perf-PID.map. */
#ifndef CORPUS_JIT_H
#define CORPUS_JIT_H

#include "util.h"

struct jit_code {
	u64 start, size;
	char *name;
	char *known;		/* the "known_..." in the name, if there is one */
	bool is_interpreter;
};

extern const char *jit_directory;	/* holds the maps */

const struct jit_code *jit_code(int pid, u64 ip);

#endif
