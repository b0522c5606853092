// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util.h"

void die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	fputs("stackcheck: ", stderr);
	vfprintf(stderr, fmt, args);
	fputc('\n', stderr);
	va_end(args);
	exit(STATUS_CANNOT_JUDGE);
}

static void *allocated(void *p)
{
	if (!p)
		die("out of memory");
	return p;
}

void *zalloc(size_t size)
{
	return allocated(calloc(1, size ?: 1));
}

char *copy_string(const char *s)
{
	return allocated(strdup(s));
}

char *format(const char *fmt, ...)
{
	va_list args;
	char *s;

	va_start(args, fmt);
	if (vasprintf(&s, fmt, args) < 0)
		s = NULL;
	va_end(args);
	return allocated(s);
}

/* Makes room for one more element in an array that only this function has allocated. */
void *grow(void *array, size_t count, size_t size)
{
	if (count & (count - 1))
		return array;
	return allocated(reallocarray(array, count ? 2 * count : 1, size));
}

/* In an array sorted by a leading u64, how many elements have one of at most @key? */
size_t count_up_to(const void *array, size_t count, size_t size, u64 key)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (*(const u64 *)(array + middle * size) <= key)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}
