/* SPDX-License-Identifier: GPL-2.0 */
#include <sys/cdefs.h>

#define likely(x)	__builtin_expect(!!(x), 1)
#define noinline	__attribute_noinline__
#define fallthrough	__attribute__((__fallthrough__))
#define __maybe_unused	__attribute__((__unused__))
