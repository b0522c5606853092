// SPDX-License-Identifier: GPL-2.0
/* Spins in a leaf under small frames: 16 entries, with main() and libc's three. */

#define FUNCTION(name, callee)						\
	static __attribute__((__noipa__)) long name(long x)		\
	{								\
		return callee(x + 1) ^ x;				\
	}

static __attribute__((__noipa__)) long spin(long x)
{
	for (long i = 0; i < 10000000; i++)
		x = x * 33 + (x >> 7);
	return x;
}

FUNCTION(f1, spin)
FUNCTION(f2, f1)
FUNCTION(f3, f2)
FUNCTION(f4, f3)
FUNCTION(f5, f4)
FUNCTION(f6, f5)
FUNCTION(f7, f6)
FUNCTION(f8, f7)
FUNCTION(f9, f8)
FUNCTION(f10, f9)
FUNCTION(f11, f10)

int main(void)
{
	return f11(0) == 42;
}
