// SPDX-License-Identifier: GPL-2.0
/* The probed functions. Built PC-relative, neither has a TOC prologue. */
#include "targets.h"

long bias = 1000;

long with_toc(long x, struct tally *tally)
{
	long result = x + bias;

	tally->calls++;
	tally->arguments += x;
	tally->results += result;
	return result;
}

long without_toc(long x, struct tally *tally)
{
	long result = 3 * x;

	tally->calls++;
	tally->arguments += x;
	tally->results += result;
	return result;
}
