/* SPDX-License-Identifier: GPL-2.0 */
#include <sys/cdefs.h>

#define likely(x)	__builtin_expect(!!(x), 1)
#define unlikely(x)	__builtin_expect(!!(x), 0)
#define noinline	__attribute_noinline__
#define fallthrough	__attribute__((__fallthrough__))
#define __aligned(n)	__attribute__((__aligned__(n)))
#define __uninitialized
#define READ_ONCE(x)	(x)
#define WRITE_ONCE(x, value)	((x) = (value))
