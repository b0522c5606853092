/* SPDX-License-Identifier: GPL-2.0 */
/* The little that the look-ahead takes from the kernel's headers, for user space. */
#ifndef AHEADCHECK_KERNEL_H
#define AHEADCHECK_KERNEL_H

#include <endian.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/param.h>
#include <linux/perf_event.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;
#define u128 unsigned __int128
#define noinline __attribute__((__noinline__))
#define __flatten __attribute__((flatten))
#define __uninitialized __attribute__((uninitialized))

#define SZ_4K				4096
#define BIT(nr)				(1UL << (nr))
#define BIT_ULL(nr)			(1ULL << (nr))
#define GENMASK_ULL(high, low)		(~0ULL >> (63 - (high)) & ~0ULL << (low))
#define ARRAY_SIZE(array)		(sizeof(array) / sizeof(*(array)))
#define container_of(ptr, type, field)	((type *)((char *)(ptr) - offsetof(type, field)))
#define array_index_nospec(index, size)	((void)(size), (index))
#define min(a, b)			MIN(a, b)
#define max3(a, b, c)			MAX(MAX(a, b), c)
#define likely(x)			__builtin_expect(!!(x), 1)
#define unlikely(x)			__builtin_expect(!!(x), 0)
#define swap(a, b)			({ typeof(a) old = (a); (a) = (b); (b) = old; })
#define min_t(type, a, b)		MIN((type)(a), (type)(b))

#define le64_to_cpu(x)			le64toh(x)
#define swab64(x)			__builtin_bswap64(x)
#define hweight8(x)			__builtin_popcount((u8)(x))
#define hweight64(x)			__builtin_popcountll(x)
#define __ffs(x)			__builtin_ctzll(x)
#define __fls(x)			(63 - __builtin_clzll(x))

static inline s64 sign_extend64(u64 value, int top)
{
	return (s64)(value << (63 - top)) >> (63 - top);
}

static inline int fls64(u64 value)
{
	return value ? __fls(value) + 1 : 0;
}

static inline u64 ror64(u64 value, unsigned int by)
{
	return value >> by | value << (-by & 63);
}

static inline u32 get_unaligned_le32(const void *from)
{
	u32 value;

	memcpy(&value, from, sizeof(value));
	return le32toh(value);
}

struct pt_regs;

/* The program that links the interpreter says what the CPU has. */
enum { X86_FEATURE_BMI1, X86_FEATURE_ABM };
bool cpu_feature_enabled(int feature);

#endif
