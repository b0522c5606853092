/* SPDX-License-Identifier: GPL-2.0 */
/* What a program writes to /sys/kernel/debug/lab_peek, and finds filled in afterwards */
#ifndef LAB_PEEK_REQUEST_H
#define LAB_PEEK_REQUEST_H

#include <linux/types.h>

struct peek_request {
	__u64 addr;
	__u32 size;
	__u32 may_fault;

	__u32 was_read;
	__u32 kind;
	__u64 start;
	__u64 length;
	__u64 key;
	__u64 generation;
	__u32 has_key;
	__u32 has_vma_locks;
	char bytes[64];
};

#endif
