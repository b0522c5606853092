// SPDX-License-Identifier: GPL-2.0
/*
 * Let a walk's reads count as references, as they do on other architectures.
 *
 * A program may not touch its outer frames for hours. Where the hardware notes
 * each access, sampling keeps their page in memory. s390 notes one only in the
 * fault handler, which a walk does not enter. Reclaim would swap the page out,
 * and every later stack would end there.
 */

#include <linux/mm.h>
#include <linux/pgtable.h>

#include "task.h"

/* The entry for @addr's page table, if the upper tables have one */
static pmd_t *find_pmd(struct mm_struct *mm, unsigned long addr)
{
	pgd_t *pgdp = pgd_offset(mm, addr), pgd = READ_ONCE(*pgdp);
	p4d_t *p4dp, p4d;
	pud_t *pudp, pud;

	if (pgd_none(pgd))
		return NULL;
	p4dp = p4d_offset_lockless(pgdp, pgd, addr);
	p4d = READ_ONCE(*p4dp);
	if (p4d_none(p4d))
		return NULL;
	pudp = pud_offset_lockless(p4dp, p4d, addr);
	pud = READ_ONCE(*pudp);
	if (!pud_present(pud) || pud_leaf(pud))
		return NULL;
	return pmd_offset_lockless(pudp, pud, addr);
}

static void make_young(struct mm_struct *mm, pmd_t *pmdp, unsigned long addr)
{
	pmd_t pmd = READ_ONCE(*pmdp);
	spinlock_t *ptl;	/* of the page table */
	pte_t *ptep, pte;

	if (pmd_none(pmd) || pmd_leaf(pmd) || pmd_val(pmd) & _SEGMENT_ENTRY_INVALID)
		return;
	/* The walk may have interrupted the lock's holder. */
	ptl = pte_lockptr(mm, &pmd);
	if (!spin_trylock(ptl))
		return;
	ptep = pte_offset_kernel(&pmd, addr);
	pte = ptep_get(ptep);
	/* An old entry is invalid, and so in no TLB. The cache stands in for a file's code. */
	if (pmd_val(pmd) == pmd_val(READ_ONCE(*pmdp)) && pte_present(pte) && !pte_young(pte) &&
	    pte_val(pte) & _PAGE_INVALID && !pte_special(pte) && PageAnon(pte_page(pte)))
		set_pte(ptep, pte_mkyoung(pte));
	spin_unlock(ptl);
}

/* Note a reference to the current task's page at @addr, if it is anonymous and has been aged. */
void uscan_note_reference(unsigned long addr)
{
	struct mm_struct *mm = current->mm;
	unsigned long flags;
	pmd_t *pmdp;

	if (addr >= mm->context.asce_limit)
		return;
	/* As for GUP-fast, this keeps the tables from being freed. */
	local_irq_save(flags);
	pmdp = find_pmd(mm, addr);
	if (pmdp)
		make_young(mm, pmdp, addr);
	local_irq_restore(flags);
}
