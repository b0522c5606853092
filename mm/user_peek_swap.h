/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Look into the swap cache from any context. swap_cache_get_folio() would spin on
 * a folio whose freezer was interrupted.
 */
#ifndef _MM_USER_PEEK_SWAP_H
#define _MM_USER_PEEK_SWAP_H

#include <linux/mm.h>
#include <linux/swap.h>
#include <linux/swapops.h>

#include "swap.h"

#ifdef CONFIG_SWAP

#include <linux/leafops.h>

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

#else

static inline bool peek_swap_entry(pte_t pte, unsigned long *value) { return false; }
static inline struct folio *peek_swap_cache(swp_entry_t entry) { return NULL; }

#endif /* CONFIG_SWAP */

#endif /* _MM_USER_PEEK_SWAP_H */
