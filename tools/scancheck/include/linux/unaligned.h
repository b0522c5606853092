/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCANCHECK_LINUX_UNALIGNED_H
#define SCANCHECK_LINUX_UNALIGNED_H

#include <endian.h>
#include <string.h>
#include <linux/types.h>

static inline u64 get_unaligned_be64(const void *from)
{
	u64 value;

	memcpy(&value, from, sizeof(value));
	return be64toh(value);
}

#endif
