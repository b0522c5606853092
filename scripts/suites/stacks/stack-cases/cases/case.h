/* SPDX-License-Identifier: GPL-2.0 */
/* What the cases share. Each works for ever, and lists its calls as tools/callcheck reads them. */
#ifndef STACK_CASES_CASE_H
#define STACK_CASES_CASE_H

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __clang__
#define FUNCTION __attribute__((__noinline__))
#else
#define FUNCTION __attribute__((__noipa__))
#endif

/* The largest page of any architecture */
#define PAGE 65536

/* After a call, "sink++" keeps it from being a tail call. */
static volatile long sink;

static inline __attribute__((__always_inline__)) void burn(long rounds)
{
	while (rounds--)
		sink += rounds;
}

/* Sampling starts here. */
static inline __attribute__((__always_inline__)) void ready(void)
{
	if (write(STDOUT_FILENO, "\n", 1) != 1)
		err(1, "write");
}

#endif
