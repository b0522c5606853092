/* SPDX-License-Identifier: GPL-2.0 */
/* Exit statuses, fatal errors and allocation. */
#ifndef STACKCHECK_UTIL_H
#define STACKCHECK_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <linux/types.h>

typedef __u8 u8;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;

#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))
#define BIT(n) (1ULL << (n))
#define __printf(f, a) __attribute__((__format__(__printf__, f, a)))
#define __noreturn __attribute__((__noreturn__))

enum status { STATUS_HOLDS, STATUS_FAILS, STATUS_CANNOT_JUDGE };

void __noreturn __printf(1, 2) die(const char *fmt, ...);
void *zalloc(size_t size);
char *copy_string(const char *s);
__printf(1, 2) char *format(const char *fmt, ...);
void *grow(void *array, size_t count, size_t size);
size_t count_up_to(const void *array, size_t count, size_t size, u64 key);

static inline u64 mix(u64 hash, u64 value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

static inline u64 hash_string(const char *s)
{
	u64 hash = 0;

	while (*s)
		hash = mix(hash, *s++);
	return hash;
}

static inline s64 sign_extend(u64 value, int bits)
{
	return (s64)(value << (64 - bits)) >> (64 - bits);
}

static inline u64 load(const u8 *p, int size, bool big_endian)
{
	u64 value = 0;

	for (int i = 0; i < size; i++)
		value = value << 8 | p[big_endian ? i : size - 1 - i];
	return value;
}

#endif
