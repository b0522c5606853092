// SPDX-License-Identifier: GPL-2.0
/*
 * deep LIBRARY...: calls each copy of deep-library.c in turn. No sample has met any of their
 * functions before. The code settles the calls between those, since all are direct.
 *
 *	leaf < spin < f00
 *	f99 < descend < main
 */
#include <dlfcn.h>

#include "case.h"

int main(int argc, char **argv)
{
	long (*descend[argc])(void);

	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);

		if (!library)
			errx(1, "%s", dlerror());
		descend[i] = dlsym(library, "descend");
	}
	ready();
	for (;;) {
		for (int i = 1; i < argc; i++)
			sink += descend[i]();
	}
}
