// SPDX-License-Identifier: GPL-2.0
/* Shapes of function that ordinary source has few of. Compiled, never run. */
#include <stdarg.h>

#include "elsewhere.h"

int variable_frame(int n)
{
	char *buffer = __builtin_alloca(n);

	use(buffer);
	if (!*buffer)
		quit(n);
	return buffer[1];
}

int large_frame(int (*callback)(void *))
{
	char buffer[900000];

	return callback(buffer) + buffer[0];
}

int aligned_frame(void)
{
	_Alignas(128) char buffer[256];

	use(buffer);
	return buffer[3];
}

long leaf_with_frame(const int *order, int n)
{
	long counts[64] = {};

	while (n--)
		counts[order[n] & 63] += n;
	return counts[order[0] & 63];
}

long variadic(int n, ...)
{
	long sum = 0;
	va_list args;

	va_start(args, n);
	while (n--)
		sum += va_arg(args, long) + get(n);
	va_end(args);
	return sum;
}

int indirect_tail_call(int (*callback)(int), int n)
{
	if (n < 0)
		return callback(0);
	return callback(get(n));
}

int threaded(const unsigned char *code, int acc)
{
	static const void *const ops[] = { &&add, &&call, &&twice, &&end };

	goto *ops[*code++];
add:
	acc += *code++;
	goto *ops[*code++];
call:
	acc = get(acc);
	goto *ops[*code++];
twice:
	acc *= 2;
	goto *ops[*code++];
end:
	return acc;
}

void never_returns(int n)
{
	for (;;)
		n = get(n);
}
