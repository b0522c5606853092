/* SPDX-License-Identifier: GPL-2.0 */
#include <sys/param.h>

#define min(a, b)		MIN(a, b)
#define max(a, b)		MAX(a, b)
#define min3(a, b, c)		MIN(MIN(a, b), c)
