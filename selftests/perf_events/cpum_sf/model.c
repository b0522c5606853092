// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "model.h"

static FILE *model_open(const char *name, const char *mode)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), MODEL_DIR "/%s", name);
	return fopen(path, mode);
}

bool model_present(void)
{
	return !access(MODEL_DIR, X_OK);
}

int model_set(const char *name, bool on)
{
	FILE *file = model_open(name, "w");

	if (!file)
		return -1;
	fprintf(file, "%d", on);
	return fclose(file);
}

/* Returns -1 on error. */
long model_count(const char *name)
{
	FILE *file = model_open(name, "r");
	long count;

	if (!file)
		return -1;
	if (fscanf(file, "%ld", &count) != 1)
		count = -1;
	fclose(file);
	return count;
}
