// SPDX-License-Identifier: GPL-2.0
/* Counts its runs, as a single uprobe and as a multi-uprobe. */
#include <linux/types.h>
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include "multi.h"

/* libbpf's test for global variables needs networking, which the guest lacks. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, unsigned long);
} hits SEC(".maps");

static __always_inline int count(void)
{
	int key = 0;
	unsigned long *value = bpf_map_lookup_elem(&hits, &key);

	if (value)
		__sync_fetch_and_add(value, 1);
	return 0;
}

SEC("uprobe")
int single(void *ctx)
{
	return count();
}

#if HAVE_MULTI_UPROBES
SEC("uprobe.multi")
int multi(void *ctx)
{
	return count();
}
#endif

char _license[] SEC("license") = "GPL";
