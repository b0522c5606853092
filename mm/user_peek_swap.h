/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What user_peek() and user_fetch() need from swap. The usual look-up in the swap
 * cache would spin on a folio whose freezer was interrupted.
 */
#ifndef _MM_USER_PEEK_SWAP_H
#define _MM_USER_PEEK_SWAP_H

#include <linux/mm.h>
#include <linux/swap.h>
#include <linux/swapops.h>

#include "swap.h"

bool user_peek_swapped(struct vm_area_struct *vma, unsigned long addr, swp_entry_t *entry);

#ifdef CONFIG_SWAP

#include <linux/leafops.h>
#include <linux/swap_ops.h>

#include "swap_table.h"

/* Does @pte, which is neither empty nor present, stand for a page in swap? */
static inline bool peek_swap_entry(pte_t pte, unsigned long *value)
{
	softleaf_t entry = softleaf_from_pte(pte);

	*value = entry.val;
	return softleaf_is_swap(entry);
}

/*
 * No reference is taken. @entry must have been in a page table during this RCU
 * read-side critical section, which holds off the end of swapoff().
 */
static inline struct folio *peek_swap_cache(swp_entry_t entry)
{
	unsigned long slot = swap_table_get(__swap_entry_to_cluster(entry),
					    swp_cluster_offset(entry));

	return swp_tb_is_folio(slot) ? swp_tb_to_folio(slot) : NULL;
}

/* Start reading @entry into the swap cache. This may sleep, and takes a reference. */
static inline struct folio *peek_swap_read(swp_entry_t entry, gfp_t gfp,
					   struct vm_area_struct *vma, unsigned long addr)
{
	struct swap_io_ctx ctx = {};
	struct folio *folio = read_swap_cache_async(&ctx, entry, gfp, vma, addr);

	swap_read_submit(&ctx);
	return folio;
}

#else

static inline bool peek_swap_entry(pte_t pte, unsigned long *value) { return false; }
static inline struct folio *peek_swap_cache(swp_entry_t entry) { return NULL; }

static inline struct folio *peek_swap_read(swp_entry_t entry, gfp_t gfp,
					   struct vm_area_struct *vma, unsigned long addr)
{
	return NULL;
}

#endif /* CONFIG_SWAP */

#endif /* _MM_USER_PEEK_SWAP_H */
