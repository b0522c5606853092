// SPDX-License-Identifier: GPL-2.0
/*
 * Look at the current task's mappings and memory from any context.
 *
 * A stack walker runs in interrupts, NMIs and tracepoints, so it may have
 * interrupted the holder of any lock, and the writer of anything that it reads.
 * Unless the caller allows page faults, nothing here waits, wakes a task or
 * frees memory. What cannot be had at once is not had.
 */
#include <linux/fs.h>
#include <linux/hash.h>
#include <linux/init.h>
#include <linux/irq_work.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/mmu_context.h>
#include <linux/pagemap.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/secretmem.h>
#include <linux/shmem_fs.h>
#include <linux/siphash.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>
#include <linux/user_peek.h>
#include <linux/userfaultfd_k.h>

#include "user_peek_swap.h"

/* Stands in a slot of struct leftovers while the slot's user is at work. */
#define CLAIMED		((void *)1)

#define MAX_RETAKES	15
#define MAX_LOOK_UPS	3

/* What this CPU has to let go of once it holds no lock, and so may wake or free. */
struct leftovers {
	struct irq_work work;
	struct mm_struct *locked_mm;
	struct folio *folio;
	bool work_ran;		/* in the current interrupt */
	unsigned int retakes;	/* of the lock in a row, after the work and in its interrupt */
};

static void release_leftovers(struct irq_work *work)
{
	struct leftovers *left = container_of(work, struct leftovers, work);
	struct mm_struct *mm = xchg(&left->locked_mm, NULL);
	struct folio *folio = xchg(&left->folio, NULL);

	left->work_ran = true;
	if (mm)
		mmap_read_unlock_non_owner(mm);
	if (folio)
		folio_put(folio);
}

/* Slots are claimed with interrupts disabled, so the work never finds one so. */
static DEFINE_PER_CPU(struct leftovers, leftovers) = {
	.work = IRQ_WORK_INIT(release_leftovers),
};

/*
 * fork() keeps every mapping locked for as long as it takes to copy them all,
 * but changes none. These tasks are doing so. If two share a slot, one is lost.
 */
#define FORKER_BITS	6

static struct task_struct *forkers[1 << FORKER_BITS];

static struct task_struct **forker_of(const struct mm_struct *mm)
{
	return &forkers[hash_ptr(mm, FORKER_BITS)];
}

/* The mmap lock is held for writing from before this until after user_peek_fork_end(). */
void user_peek_fork_begin(struct mm_struct *mm)
{
	WRITE_ONCE(*forker_of(mm), current);
}

void user_peek_fork_end(struct mm_struct *mm)
{
	cmpxchg(forker_of(mm), current, NULL);
}

/*
 * A copy of what matters about a VMA. The inode and the operations stay valid
 * until the RCU read-side critical section ends in which the copy was made.
 */
struct mapping {
	unsigned long start;
	unsigned long end;
	pgoff_t pgoff;
	vm_flags_t flags;
	const struct vm_operations_struct *ops;
	const struct vm_special_mapping *special;
	const struct anon_vma *anon_vma;
	struct inode *inode;
	unsigned int generation;
	bool may_read;
};

static __always_inline void note_vma(struct mapping *map, struct vm_area_struct *vma, bool to_read)
{
	struct file *file = READ_ONCE(vma->vm_file);
	void *private = READ_ONCE(vma->vm_private_data);

	map->start = READ_ONCE(vma->vm_start);
	map->end = READ_ONCE(vma->vm_end);
	map->pgoff = READ_ONCE(vma->vm_pgoff);
	map->flags = READ_ONCE(vma->vm_flags);
	map->ops = READ_ONCE(vma->vm_ops);
	map->anon_vma = READ_ONCE(vma->anon_vma);
	map->inode = file ? READ_ONCE(file->f_inode) : NULL;
	map->special = !file && vma_is_special_mapping(vma, private) ? private : NULL;
	/* User space has a say in what a mapping with minor faults will hold. */
	map->may_read = to_read && !userfaultfd_minor(vma) && !vma_is_secretmem(vma) &&
			arch_vma_access_permitted(vma, false, false, false);
}

#ifdef CONFIG_PER_VMA_LOCK

/*
 * While the mmap lock is held for writing, its sequence count is odd, and a VMA
 * is stamped with that count before it is changed or removed. The stamp is lost
 * if the VMA is freed and reused, so see also that it is still in the tree.
 */
static bool vma_is_untouched(struct mm_struct *mm, struct vm_area_struct *vma,
			     unsigned long addr, unsigned int seq)
{
	if (smp_load_acquire(&vma->vm_lock_seq) == seq)	/* ordered before the look-up */
		return false;
	if (vma_lookup(mm, addr) != vma)
		return false;
	smp_rmb(); /* a reused VMA is stamped before it enters the tree */
	return READ_ONCE(vma->vm_lock_seq) != seq;
}

/* The answer holds if the mmap lock's sequence count is the same before and after. */
static bool is_being_forked(const struct mm_struct *mm)
{
	struct task_struct *forker = READ_ONCE(*forker_of(mm));

	return forker && READ_ONCE(forker->mm) == mm;
}

/*
 * Return: 0, -ENOENT if nothing is mapped at @addr, or -EAGAIN.
 *
 * VMAs and files are type-safe under RCU, so they can be read first and doubted
 * later. Even the VMA's read lock is too much, as dropping it may wake a writer.
 */
static __always_inline int find_mapping(struct mapping *map, struct mm_struct *mm,
					unsigned long addr, bool to_read)
{
	unsigned int seq = raw_read_seqcount(&mm->mm_lock_seq);
	struct vm_area_struct *vma = vma_lookup(mm, addr);

	if (vma) {
		note_vma(map, vma, to_read);
		map->generation = READ_ONCE(vma->vm_lock_seq);
	}
	if (unlikely(seq & 1) && !is_being_forked(mm)) {
		smp_rmb(); /* the copy, then the stamp that a writer stores first */
		if (!vma || !vma_is_untouched(mm, vma, addr, seq))
			return -EAGAIN;
	}
	if (read_seqcount_retry(&mm->mm_lock_seq, seq))
		return -EAGAIN;
	return vma ? 0 : -ENOENT;
}

#else /* !CONFIG_PER_VMA_LOCK */

void user_peek_irq_enter(void)
{
	__this_cpu_write(leftovers.work_ran, false);
}

/*
 * Take the mmap lock until interrupts are enabled again, unless this CPU has it.
 *
 * The interrupt that drops the lock passes tracepoints, whose stacks may be
 * wanted too. If each took the lock anew, the task would never run again. Some
 * may, since a timer's sample can share that interrupt.
 */
static bool hold_mmap_lock(struct mm_struct *mm)
{
	struct leftovers *left = this_cpu_ptr(&leftovers);
	bool retaking = left->work_ran && in_hardirq() && !in_nmi();
	struct mm_struct *held;

	/* There, not even a trylock is allowed with interrupts disabled. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return false;

	held = cmpxchg(&left->locked_mm, NULL, CLAIMED);
	if (held)
		return held == mm;
	if ((retaking && left->retakes == MAX_RETAKES) || !mmap_read_trylock(mm)) {
		WRITE_ONCE(left->locked_mm, NULL);
		return false;
	}
	rwsem_release(&mm->mmap_lock.dep_map, _RET_IP_);
	left->retakes = retaking ? left->retakes + 1 : 0;
	WRITE_ONCE(left->locked_mm, mm);
	irq_work_queue(&left->work);
	return true;
}

/* Nothing records that a VMA has been replaced, so assume that it has. */
static unsigned int generation_of(const struct mm_struct *mm)
{
	static atomic_t look_ups;

	return atomic_inc_return(&look_ups);
}

/* Return: 0, -ENOENT if nothing is mapped at @addr, or -EAGAIN. */
static int find_mapping(struct mapping *map, struct mm_struct *mm, unsigned long addr, bool to_read)
{
	struct vm_area_struct *vma;
	unsigned long flags;
	int err = -EAGAIN;

	local_irq_save(flags);
	if (READ_ONCE(*forker_of(mm)) == current || hold_mmap_lock(mm)) {
		vma = vma_lookup(mm, addr);
		if (vma)
			note_vma(map, vma, to_read);
		map->generation = generation_of(mm);
		err = vma ? 0 : -ENOENT;
	}
	local_irq_restore(flags);
	return err;
}

#endif /* CONFIG_PER_VMA_LOCK */

/* Is this a file, the kernel's own pages or anonymous memory, rather than a device? */
static bool is_plain_memory(const struct mapping *map)
{
	if (map->flags & (VM_IO | VM_PFNMAP))
		return false;
	return !map->inode || S_ISREG(map->inode->i_mode);
}

/* A memfd has no name, and its descriptor is not counted as a writer. */
static bool may_be_written(struct inode *inode)
{
	return inode_is_open_for_write(inode) || mapping_writably_mapped(&inode->i_data) ||
	       !READ_ONCE(inode->i_nlink);
}

static enum user_area_kind classify_area(const struct mapping *map)
{
	/* The vDSO's data is a mixed mapping, and tagged memory checks how it is addressed. */
	if (!(map->flags & VM_READ) || map->flags & (VM_MIXEDMAP | VM_MTE) || !is_plain_memory(map))
		return USER_AREA_UNREADABLE;
	/* user_peek() cannot read the first, and calls write to the second. */
	if (map->flags & (VM_HUGETLB | VM_SHADOW_STACK))
		return USER_AREA_UNREADABLE;
	if (map->flags & VM_MAYSHARE)
		return USER_AREA_SHARED;
	/* Until a page of a private mapping is written to, it is the file's. */
	if (map->inode && may_be_written(map->inode))
		return USER_AREA_SHARED;
	return map->flags & VM_WRITE ? USER_AREA_PRIVATE : USER_AREA_CONSTANT;
}

/**
 * user_area_find() - describe the current task's mapping at an address
 * @area: the result
 * @addr: any address
 *
 * Context: Any. The task must have an mm.
 */
void user_area_find(struct user_area *area, unsigned long addr)
{
	struct mapping map;

	*area = (struct user_area){ .kind = USER_AREA_UNREADABLE };
	rcu_read_lock();
	if (!find_mapping(&map, current->mm, addr, false))
		*area = (struct user_area){ map.start, map.end - map.start, classify_area(&map) };
	rcu_read_unlock();
}

/* Naming the code in a mapping */

static siphash_key_t key_secret __read_mostly;
static bool have_secret __read_mostly;

/*
 * A file system without ->page_mkwrite(), such as tmpfs, may leave a file's
 * times alone when it is written through a mapping. So count the mappings that
 * could do that. Files share the counters, which costs them a needless new key.
 */
#define WRITE_MAP_BITS	8

static atomic_long_t write_maps[1 << WRITE_MAP_BITS];

static atomic_long_t *write_maps_of(const struct inode *inode)
{
	return &write_maps[hash_ptr(inode, WRITE_MAP_BITS)];
}

/* mmap() has been called with @flags, and has yet to drop the mmap lock. */
void user_text_note_mmap(struct file *file, unsigned long flags)
{
	if (!file || !(flags & MAP_SHARED) || !(file->f_mode & FMODE_WRITE))
		return;
	smp_mb__before_atomic(); /* pairs with the barrier in file_key() */
	atomic_long_inc(write_maps_of(d_real_inode(file->f_path.dentry)));
}

/*
 * Neither an inode's address nor its number is safe from reuse, but the number
 * that futexes give it is. They count up from 1, so count down from the top.
 */
static u64 inode_id(struct inode *inode)
{
	static atomic64_t last_id;
	u64 id = atomic64_read(&inode->i_sequence);

	if (likely(id))
		return id;
	id = atomic64_dec_return(&last_id);
	return atomic64_cmpxchg_relaxed(&inode->i_sequence, 0, id) ?: id;
}

/* Could a write that happened now leave the file with the same ctime? */
static bool ctime_is_fresh(struct timespec64 ctime)
{
	/* The coarsest file systems count in steps of two seconds. */
	if (likely((u64)(ktime_get_real_seconds() - ctime.tv_sec) > 2))
		return false;
	if (!ctime.tv_nsec)
		return true;
	/* The others follow the tick. */
	return ktime_get_real_fast_ns() - timespec64_to_ns(&ctime) < NSEC_PER_SEC / 10;
}

/*
 * Hashing is much of the cost of a look-up, so recent results are kept. CPUs
 * share them with no lock: each word is mixed with the secret key, so words
 * from two different writers match nothing.
 */
static struct known_key {
	u64 key;
	u64 id_check;
	u64 version_check;
} known_keys[128];

static u64 key_for(u64 id, u64 version)
{
	struct known_key *known = &known_keys[id % ARRAY_SIZE(known_keys)];
	u64 key = READ_ONCE(known->key);

	if (likely(READ_ONCE(known->id_check) == (id ^ key) &&
		   READ_ONCE(known->version_check) == (version ^ key)))
		return key;

	key = siphash_2u64(id, version, &key_secret);
	WRITE_ONCE(known->key, key);
	WRITE_ONCE(known->id_check, id ^ key);
	WRITE_ONCE(known->version_check, version ^ key);
	return key;
}

/* Return: false if the file is being written. */
static bool file_key(const struct mapping *map, u64 *key, bool *fresh)
{
	struct inode *inode = map->inode;
	struct timespec64 ctime = inode_get_ctime(inode);
	u64 version = (u64)ctime.tv_sec * NSEC_PER_SEC + ctime.tv_nsec;

	if (!map->ops->page_mkwrite)
		version += atomic_long_read(write_maps_of(inode));

	/* A writer announces itself, then changes the version, then the bytes. */
	smp_rmb();
	if (inode_is_open_for_write(inode) || mapping_writably_mapped(&inode->i_data))
		return false;

	*fresh = ctime_is_fresh(ctime);
	*key = key_for(inode_id(inode), version);
	return true;
}

/* Make @key particular to this mapping's private pages, in this process image. */
static u64 private_key(const struct mapping *map, u64 key)
{
	return siphash_4u64(key, (unsigned long)map->anon_vma, current->group_leader->start_time,
			    current->self_exec_id << 32 | current->tgid, &key_secret);
}

static void name_text(const struct mapping *map, struct user_text *text)
{
	bool fresh = false;
	u64 key = 0;

	text->kind = USER_TEXT_MUTABLE;
	if (map->flags & VM_WRITE || !is_plain_memory(map) || !have_secret)
		return;

	if (map->special)
		key = siphash_2u64(0, (unsigned long)map->special, &key_secret);
	else if (!map->ops && IS_ENABLED(CONFIG_PER_VMA_LOCK))
		fresh = true;	/* anonymous: mprotect() gives it a new generation */
	else if (!map->ops || !map->inode || !file_key(map, &key, &fresh))
		return;

	/* A new file could be rewritten under the same ctime, but is then mapped anew. */
	if (fresh || map->anon_vma)
		key = private_key(map, ~key + map->generation);
	if (map->ops)
		text->kind = fresh || map->anon_vma ? USER_TEXT_PATCHED : USER_TEXT_FILE;
	text->key = key + ((u64)map->pgoff << PAGE_SHIFT) - map->start;
	text->has_key = true;
}

/**
 * user_text_find() - describe the current task's code at an address
 * @text: the result
 * @addr: a user address
 *
 * What was read between two calls that give USER_TEXT_FILE, the same key and
 * the same generation is what every mapping with that key holds. Other kinds
 * can change under the same key, but only as a debugger would change them, or
 * if a file is rewritten while it is mapped.
 *
 * Context: Any.
 */
void user_text_find(struct user_text *text, unsigned long addr)
{
	struct mm_struct *mm = current->mm;
	struct mapping map;
	int err;

	*text = (struct user_text){ .kind = USER_TEXT_NONE };
	if (!mm)
		return;

	/* The caller's reads of the code come before the look that confirms them. */
	smp_rmb();
	rcu_read_lock();
	err = find_mapping(&map, mm, addr, false);
	if (err == -EAGAIN) {
		text->kind = USER_TEXT_UNKNOWN;
	} else if (!err && map.flags & VM_EXEC) {
		text->start = map.start;
		text->size = map.end - map.start;
		text->generation = map.generation;
		name_text(&map, text);
	}
	rcu_read_unlock();
}

static int __init user_text_init(void)
{
	get_random_bytes(&key_secret, sizeof(key_secret));
	have_secret = true;
	return 0;
}
late_initcall(user_text_init);

/* Reading pages */

static bool copy_from_page(void *to, struct page *page, unsigned long addr, size_t size)
{
	if (PageHWPoison(page) || is_zone_device_page(page))
		return false;
	/* On s390 it may be a protected guest's, and reading it would export it. */
	if (IS_ENABLED(CONFIG_S390) && test_bit(PG_arch_1, &page_folio(page)->flags.f))
		return false;
	return !copy_from_kernel_nofault(to, page_address(page) + offset_in_page(addr), size);
}

/* Drop a reference. The last one would take the LRU's and the allocator's locks. */
static void put_folio_later(struct folio *folio)
{
	struct leftovers *left = this_cpu_ptr(&leftovers);

	if (atomic_add_unless(&folio->_refcount, -1, 1))
		return;
	WRITE_ONCE(left->folio, folio);
	irq_work_queue(&left->work);
}

enum slot {
	SLOT_EMPTY,	/* no entry, or no table to hold one */
	SLOT_PAGE,	/* present, even if aged or hidden by NUMA balancing */
	SLOT_SWAPPED,
	SLOT_OTHER,	/* special, or being changed */
};

/*
 * See what maps @addr. For SLOT_SWAPPED, @pfn gets the swap entry. Interrupts
 * must be disabled, so that no table is freed.
 */
static enum slot read_slot(struct mm_struct *mm, unsigned long addr, const struct mapping *map,
			   unsigned long *pfn)
{
	pgd_t *pgdp = pgd_offset(mm, addr), pgd = READ_ONCE(*pgdp);
	bool changing = false, settled = false;
	p4d_t *p4dp, p4d;
	pud_t *pudp, pud;
	pte_t *ptep, pte;
	pmd_t pmd;

	if (pgd_none(pgd))
		return SLOT_EMPTY;

	p4dp = p4d_offset_lockless(pgdp, pgd, addr);
	p4d = READ_ONCE(*p4dp);
	if (p4d_none(p4d))
		return SLOT_EMPTY;

	pudp = pud_offset_lockless(p4dp, p4d, addr);
	pud = READ_ONCE(*pudp);
	if (pud_none(pud))
		return SLOT_EMPTY;
	if (!pud_present(pud) || pud_leaf(pud))
		return SLOT_OTHER;

	pmd = pmdp_get_lockless(pmd_offset_lockless(pudp, pud, addr));
	if (pmd_none(pmd))
		return SLOT_EMPTY;
	if (!pmd_present(pmd))
		return SLOT_OTHER;
	if (pmd_leaf(pmd)) {
		*pfn = pmd_pfn(pmd) + ((addr & ~PMD_MASK) >> PAGE_SHIFT);
		return SLOT_PAGE;
	}

	ptep = pte_offset_map(&pmd, addr);
	if (!ptep)
		return SLOT_OTHER;
	pte = ptep_get_lockless(ptep);
	/*
	 * Under the lock, a private page's entry is cleared for a moment to change
	 * it, and a slot in swap is freed before the entry that names it is gone.
	 */
	if (!pte_present(pte) && map->anon_vma) {
		pte_t before = pte;

		smp_rmb(); /* the entry, then the lock */
		changing = !IS_ENABLED(CONFIG_SMP) || spin_is_locked(pte_lockptr(mm, &pmd));
		smp_rmb(); /* if the lock has been dropped since, see the new entry */
		pte = ptep_get_lockless(ptep);
		settled = !changing && pte_same(pte, before);
	}
	pte_unmap(ptep);
	if (pte_none(pte))
		return changing ? SLOT_OTHER : SLOT_EMPTY;
	if (!pte_present(pte))
		return settled && peek_swap_entry(pte, pfn) ? SLOT_SWAPPED : SLOT_OTHER;
	if (pte_special(pte))
		return SLOT_OTHER;
	*pfn = pte_pfn(pte);
	return SLOT_PAGE;
}

/* The entry may be from a later mapping than @map, such as one of secret memory. */
static bool belongs_to(struct folio *folio, const struct mapping *map)
{
	return folio_test_anon(folio) ||
	       READ_ONCE(folio->mapping) == (map->inode ? &map->inode->i_data : NULL);
}

/* GUP-fast frees the page if it loses a race, and refuses what NUMA balancing hides. */
static struct page *get_mapped_page(struct mm_struct *mm, unsigned long addr,
				    const struct mapping *map, unsigned long pfn)
{
	struct folio *folio;
	struct page *page;
	unsigned long now;

	if (!pfn_valid(pfn))
		return NULL;

	page = pfn_to_page(pfn);
	/* A truncate of a DAX file may be waiting for a wake-up from whoever holds its page. */
	if (is_zone_device_page(page))
		return NULL;
	folio = page_folio(page);
	if (!folio_try_get(folio))
		return NULL;
	if (page_folio(page) == folio && read_slot(mm, addr, map, &now) == SLOT_PAGE &&
	    now == pfn && belongs_to(folio, map))
		return page;
	put_folio_later(folio);
	return NULL;
}

/* In place of a page that is not in memory, and that user_fetch() would read */
#define PAGED_OUT	((struct page *)ERR_PTR(-ENODATA))

/* The entry may pass to another process at any moment, so check both ends of it. */
static struct page *get_swapped_page(struct mm_struct *mm, unsigned long addr,
				     const struct mapping *map, swp_entry_t entry)
{
	struct folio *folio = peek_swap_cache(entry);
	unsigned long now;

	if (!folio)
		return map->inode ? NULL : PAGED_OUT;
	if (!folio_try_get(folio))
		return NULL;
	if (peek_swap_cache(entry) == folio && folio_test_uptodate(folio) &&
	    read_slot(mm, addr, map, &now) == SLOT_SWAPPED && now == entry.val) {
		smp_rmb(); /* the page table's end, and then the cache's again */
		if (peek_swap_cache(entry) == folio)
			return folio_file_page(folio, swp_offset(entry));
	}
	put_folio_later(folio);
	return NULL;
}

/* Get the swap entry at @addr, if there is one. The caller holds the mmap lock. */
bool user_peek_swapped(struct vm_area_struct *vma, unsigned long addr, swp_entry_t *entry)
{
	struct mapping map = { .anon_vma = vma->anon_vma };

	guard(irqsave)();
	return read_slot(vma->vm_mm, addr, &map, &entry->val) == SLOT_SWAPPED;
}

/* filemap_get_folio() would spin on a folio whose freezer was interrupted. */
static struct page *get_cached_page(const struct mapping *map, pgoff_t index)
{
	struct address_space *cache = &map->inode->i_data;
	struct folio *folio;

	/* ->map_pages() says that cached pages may be mapped without asking. */
	if (!map->ops || !map->ops->map_pages || IS_DAX(map->inode) ||
	    index >= DIV_ROUND_UP(i_size_read(map->inode), PAGE_SIZE))
		return NULL;

	folio = xa_load(&cache->i_pages, index);
	if (!folio || xa_is_value(folio))
		return shmem_mapping(cache) ? NULL : PAGED_OUT;
	if (!folio_try_get(folio))
		return NULL;
	if (xa_load(&cache->i_pages, index) == folio && READ_ONCE(folio->mapping) == cache &&
	    folio_test_uptodate(folio))
		return folio_file_page(folio, index);
	put_folio_later(folio);
	return NULL;
}

static struct page *get_special_page(const struct vm_special_mapping *special, pgoff_t index)
{
	struct page **pages = special->pages;

	if (special->fault || !pages)
		return NULL;
	while (*pages && index--)
		pages++;
	if (*pages)
		get_page(*pages);
	return *pages;
}

/* A change to any mapping spoils a look-up as it starts, and again as it ends. */
static bool find_mapping_to_read(struct mapping *map, struct mm_struct *mm, unsigned long addr)
{
	int err = -EAGAIN;

	for (int tries = 0; err == -EAGAIN && tries < MAX_LOOK_UPS; tries++)
		err = find_mapping(map, mm, addr, true);
	return !err && map->may_read && map->flags & VM_READ;
}

/* Get the page that a read of @addr would see, or else return PAGED_OUT or NULL. */
static struct page *get_page_in_memory(struct mm_struct *mm, unsigned long addr)
{
	struct mapping map;
	unsigned long pfn;
	enum slot slot;
	pgoff_t index;

	if (!find_mapping_to_read(&map, mm, addr) || map.flags & VM_HUGETLB ||
	    !is_plain_memory(&map))
		return NULL;

	/* An entry that is not present may stand for a private copy, in swap or on the move. */
	slot = read_slot(mm, addr, &map, &pfn);
	if (slot == SLOT_SWAPPED)
		return get_swapped_page(mm, addr, &map, (swp_entry_t){ pfn });
	if (slot != SLOT_EMPTY)
		return slot == SLOT_PAGE ? get_mapped_page(mm, addr, &map, pfn) : NULL;

	index = map.pgoff + ((addr - map.start) >> PAGE_SHIFT);
	if (map.special)
		return get_special_page(map.special, index);
	return map.inode ? get_cached_page(&map, index) : NULL;
}

/* Return: 0, -ENODATA if the page has been paged out, or -EFAULT. */
static int peek_in_memory(struct mm_struct *mm, void *to, unsigned long addr, size_t size)
{
	struct leftovers *left;
	unsigned long flags;
	struct page *page;
	int err = -EFAULT;

	local_irq_save(flags);
	rcu_read_lock();
	/* Make sure of a place to leave the page, before taking a reference to it. */
	left = this_cpu_ptr(&leftovers);
	if (!cmpxchg(&left->folio, NULL, CLAIMED)) {
		page = get_page_in_memory(mm, addr);
		if (page == PAGED_OUT) {
			err = -ENODATA;
		} else if (page) {
			err = copy_from_page(to, page, addr, size) ? 0 : -EFAULT;
			put_folio_later(page_folio(page));
		}
		cmpxchg(&left->folio, CLAIMED, NULL);
	}
	rcu_read_unlock();
	local_irq_restore(flags);
	return err;
}

/*
 * A real fault would count as the task's own, and on s390 would swallow a single
 * step. Unlike one, this grows no stack, fills in no untouched anonymous memory
 * (FOLL_DUMP), and asks nothing of a driver or of a userfaultfd's handler.
 */
static bool peek_faulting(struct mm_struct *mm, void *to, unsigned long addr, size_t size)
{
	struct vm_area_struct *vma;
	struct mapping map;
	struct page *page;
	bool done = false;

	if (mmap_read_lock_killable(mm))
		return false;
	vma = vma_lookup(mm, addr);
	if (vma && !userfaultfd_armed(vma)) {
		note_vma(&map, vma, true);
		if (is_plain_memory(&map) && get_user_pages(addr, 1, FOLL_DUMP, &page) == 1) {
			done = copy_from_page(to, page, addr, size);
			put_page(page);
		}
	}
	mmap_read_unlock(mm);
	return done;
}

/**
 * user_peek() - read the current task's memory where a direct access has failed
 * @to:		the buffer
 * @addr:	a user address
 * @size:	how many bytes to read
 * @may_fault:	whether to wait for pages that are not in memory
 *
 * This reaches a page that reclaim has aged or the MMU cannot see just now, and
 * one that is only in the page cache or the swap cache. It is far slower than a
 * direct access with page faults disabled, so try that first.
 *
 * Context: Any, unless @may_fault: then it takes the mmap lock and may sleep.
 * Return: true if all of it was read.
 */
bool user_peek(void *to, unsigned long addr, size_t size, bool may_fault)
{
	struct mm_struct *mm = current->mm;

	might_sleep_if(may_fault);
	if (!mm || addr >= TASK_SIZE_MAX)
		return false;

	while (size) {
		size_t part = min_t(size_t, size, PAGE_SIZE - offset_in_page(addr));

		if (peek_in_memory(mm, to, addr, part) &&
		    !(may_fault && peek_faulting(mm, to, addr, part)))
			return false;
		to += part;
		addr += part;
		size -= part;
	}
	return true;
}

/**
 * user_peek_absent() - see whether user_peek() has failed for want of a page
 * @addr:	a user address
 * @size:	how many bytes were wanted, which is no more than a page
 *
 * Context: Any. The task must have an mm.
 * Return: an address among them that user_fetch() could make readable, or 0.
 */
unsigned long user_peek_absent(unsigned long addr, size_t size)
{
	unsigned long last = addr + size - 1;
	u8 byte;

	if (addr >= TASK_SIZE_MAX || last >= TASK_SIZE_MAX)
		return 0;
	if (peek_in_memory(current->mm, &byte, addr, 1) == -ENODATA)
		return addr;
	if ((addr ^ last) & PAGE_MASK && peek_in_memory(current->mm, &byte, last, 1) == -ENODATA)
		return last;
	return 0;
}
