// SPDX-License-Identifier: GPL-2.0
/*
 * frames MILLIONS: spins that often in a leaf under small frames: 16 entries,
 * with main() and libc's three.
 */
#include <stdlib.h>

static long spins;

static __attribute__((__noipa__)) long spin(long x)
{
	for (long i = spins; i > 0; i--)
		x = x * 33 + (x >> 7);
	return x;
}

static __attribute__((__noipa__)) long f1(long x) { return spin(x + 1) ^ x; }
static __attribute__((__noipa__)) long f2(long x) { return f1(x + 1) ^ x; }
static __attribute__((__noipa__)) long f3(long x) { return f2(x + 1) ^ x; }
static __attribute__((__noipa__)) long f4(long x) { return f3(x + 1) ^ x; }
static __attribute__((__noipa__)) long f5(long x) { return f4(x + 1) ^ x; }
static __attribute__((__noipa__)) long f6(long x) { return f5(x + 1) ^ x; }
static __attribute__((__noipa__)) long f7(long x) { return f6(x + 1) ^ x; }
static __attribute__((__noipa__)) long f8(long x) { return f7(x + 1) ^ x; }
static __attribute__((__noipa__)) long f9(long x) { return f8(x + 1) ^ x; }
static __attribute__((__noipa__)) long f10(long x) { return f9(x + 1) ^ x; }
static __attribute__((__noipa__)) long f11(long x) { return f10(x + 1) ^ x; }

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	spins = atol(argv[1]) * 1000000;
	return f11(0) == 42;
}
