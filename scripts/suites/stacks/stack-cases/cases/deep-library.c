// SPDX-License-Identifier: GPL-2.0
/* For deep.c: a hundred functions, each with a frame of its own size and work after its call. */
#include "case.h"

#define LINK(name, callee)					\
static FUNCTION long name(long x)				\
{								\
	volatile long words[1 + __COUNTER__ % 7];		\
								\
	words[0] = x;						\
	x = callee(x + 1);					\
	_Pragma("GCC unroll 30")					\
	for (int i = 0; i < 30; i++) {				\
		if (words[0] & (1 << i))			\
			sink = x * 31 + sink;			\
	}							\
	return x;						\
}

#define TEN_LINKS(name, callee)					\
	LINK(name##0, callee) LINK(name##1, name##0)		\
	LINK(name##2, name##1) LINK(name##3, name##2)		\
	LINK(name##4, name##3) LINK(name##5, name##4)		\
	LINK(name##6, name##5) LINK(name##7, name##6)		\
	LINK(name##8, name##7) LINK(name##9, name##8)

static FUNCTION long leaf(long x)
{
	return x;
}

static FUNCTION long spin(long x)
{
	x = leaf(x);
	burn(20000);
	return x;
}

TEN_LINKS(f0, spin)
TEN_LINKS(f1, f09)
TEN_LINKS(f2, f19)
TEN_LINKS(f3, f29)
TEN_LINKS(f4, f39)
#ifdef PAST_BUDGET
/* With these, one walk of the s390 scanner cannot read all of the functions. */
TEN_LINKS(g0, f49)
TEN_LINKS(g1, g09)
TEN_LINKS(f5, g19)
#else
TEN_LINKS(f5, f49)
#endif
TEN_LINKS(f6, f59)
TEN_LINKS(f7, f69)
TEN_LINKS(f8, f79)
TEN_LINKS(f9, f89)

long descend(void)
{
	return f99(0) + 1;
}
