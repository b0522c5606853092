// SPDX-License-Identifier: GPL-2.0
/*
 * Read a page back in for a stack walker that cannot wait for it.
 *
 * A program may not touch its outer frames, or their code, for hours. Once
 * reclaim has taken such a page, every stack would end there. So the task starts
 * read-ahead on its way back to user space. Its page tables stay as they are, and
 * the read is given up if memory is hard to come by.
 */
#include <linux/fadvise.h>
#include <linux/file.h>
#include <linux/irq_work.h>
#include <linux/irqflags.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/sched/clock.h>
#include <linux/sched/task.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/task_work.h>
#include <linux/user_peek.h>
#include <linux/workqueue.h>

#include "user_peek_swap.h"

/* The rest of a function, or the next frames, are likely to be needed too. */
#define FILE_BLOCK	ALIGN(SZ_64K, PAGE_SIZE)
#define STACK_AHEAD	SZ_16K

/* Unlike MADV_WILLNEED, this must not call on the OOM killer. */
#define SWAP_GFP	(GFP_HIGHUSER_MOVABLE | __GFP_NORETRY | __GFP_NOWARN)

#define NR_HELD		(SZ_512K / PAGE_SIZE)
#define HOLD_TIME	(60 * HZ)

#define MIN_INTERVAL	NSEC_PER_MSEC
#define MAX_INTERVAL	NSEC_PER_SEC

/*
 * Nothing maps a page that was read from swap, and a task that is mostly idle may be
 * sampled only once in many seconds. Reclaim would take the page back before every
 * sample, so a reference to each of the last few is held for a while.
 */
static struct held_folio {
	struct folio *folio;
	unsigned long until;
} held[NR_HELD];

static DEFINE_MUTEX(held_lock);

static void release_held(struct work_struct *work);
static DECLARE_DELAYED_WORK(release_work, release_held);

/* Once the task has the page back, or has freed it, a reference only gets in the way. */
static bool is_worth_holding(struct folio *folio)
{
	return folio_test_swapcache(folio) && !folio_mapped(folio);
}

static void release_held(struct work_struct *work)
{
	struct held_folio *slot;

	guard(mutex)(&held_lock);
	for (slot = held; slot < held + NR_HELD; slot++) {
		if (!slot->folio)
			continue;
		if (time_before(jiffies, slot->until) && is_worth_holding(slot->folio)) {
			queue_delayed_work(system_power_efficient_wq, &release_work, HZ);
		} else {
			folio_put(slot->folio);
			slot->folio = NULL;
		}
	}
}

/* The slot that has @folio, or else a free one, or else the oldest */
static struct held_folio *slot_for(const struct folio *folio)
{
	struct held_folio *slot, *best = held;

	for (slot = held; slot < held + NR_HELD; slot++) {
		if (slot->folio == folio)
			return slot;
		if (best->folio && (!slot->folio || time_before(slot->until, best->until)))
			best = slot;
	}
	return best;
}

static void hold(struct folio *folio)
{
	struct held_folio *slot;

	if (folio_test_large(folio) || !folio_is_longterm_pinnable(folio) ||
	    !is_worth_holding(folio))
		return;

	guard(mutex)(&held_lock);
	slot = slot_for(folio);
	folio_get(folio);
	if (slot->folio)
		folio_put(slot->folio);
	slot->folio = folio;
	slot->until = jiffies + HOLD_TIME;
	queue_delayed_work(system_power_efficient_wq, &release_work, HZ);
}

static void read_swap(struct vm_area_struct *vma, unsigned long addr)
{
	unsigned long end = min(addr + STACK_AHEAD, vma->vm_end);
	struct folio *folio;
	swp_entry_t entry;

	for (; addr < end; addr += PAGE_SIZE) {
		if (!user_peek_swapped(vma, addr, &entry))
			continue;
		folio = peek_swap_read(entry, SWAP_GFP, vma, addr);
		if (!folio)
			break;
		/* Unless it is held, only the active list keeps it until the next sample. */
		folio_set_referenced(folio);
		folio_mark_accessed(folio);
		hold(folio);
		folio_put(folio);
	}
}

static void start_reading(struct mm_struct *mm, unsigned long addr)
{
	struct vm_area_struct *vma;
	struct file *file = NULL;
	loff_t offset;

	if (!mmap_read_trylock(mm))
		return;
	vma = vma_lookup(mm, addr);
	if (vma && vma_is_anonymous(vma)) {
		read_swap(vma, addr);
	} else if (vma && vma->vm_file && vma->vm_ops->map_pages) {
		file = get_file(vma->vm_file);
		offset = ((loff_t)vma->vm_pgoff << PAGE_SHIFT) + (addr - vma->vm_start);
	}
	mmap_read_unlock(mm);
	if (!file)
		return;
	vfs_fadvise(file, ALIGN_DOWN(offset, FILE_BLOCK), FILE_BLOCK, POSIX_FADV_WILLNEED);
	fput(file);
}

struct fetch {
	struct callback_head work;
	unsigned long page;
};

static void run_fetch(struct callback_head *work)
{
	struct fetch *fetch = container_of(work, struct fetch, work);

	if (current->mm)
		start_reading(current->mm, fetch->page);
	kfree(fetch);
}

/**
 * struct wish - a CPU's last request, which may come from where nothing can be allocated
 * @work:	passes it on to the task
 * @task:	holds a reference until then, and is NULL afterwards
 * @pid:	the task's
 * @page:	the address
 * @when:	by local_clock()
 * @interval:	how long the same request is ignored, in case the page does not stay
 */
struct wish {
	struct irq_work work;
	struct task_struct *task;
	pid_t pid;
	unsigned long page;
	u64 when, interval;
};

/* A request that is dropped, here or later, is made again by another walk. */
static void pass_on(struct irq_work *work)
{
	struct wish *wish = container_of(work, struct wish, work);
	struct fetch *fetch = kmalloc(sizeof(*fetch), GFP_NOWAIT | __GFP_NOWARN);
	struct task_struct *task = wish->task;

	if (fetch) {
		fetch->page = wish->page;
		init_task_work(&fetch->work, run_fetch);
		if (task_work_add(task, &fetch->work, TWA_RESUME))
			kfree(fetch);
	}
	barrier();
	WRITE_ONCE(wish->task, NULL);
	put_task_struct(task);
}

static DEFINE_PER_CPU(struct wish, wishes) = {
	.work = IRQ_WORK_INIT(pass_on),
};

/**
 * user_fetch() - have a page of the current task's read in for a later user_peek()
 * @addr: from user_peek_absent()
 *
 * Even starting a read can block, so nothing is done for a real-time task.
 *
 * Context: Any.
 */
void user_fetch(unsigned long addr)
{
	unsigned long page = addr & PAGE_MASK;
	struct wish *wish;
	bool again;
	u64 now;

	if (current->prio < MAX_RT_PRIO || current->flags & PF_EXITING ||
	    task_work_pending(current))
		return;

	guard(irqsave)();
	wish = this_cpu_ptr(&wishes);
	now = local_clock();
	again = wish->pid == current->pid && wish->page == page &&
		now - wish->when < 2 * MAX_INTERVAL;
	if (now - wish->when < (again ? wish->interval : MIN_INTERVAL) ||
	    cmpxchg_local(&wish->task, NULL, current))
		return;

	get_task_struct(current);
	wish->pid = current->pid;
	wish->page = page;
	wish->when = now;
	wish->interval = again ? min_t(u64, 2 * wish->interval, MAX_INTERVAL) : MIN_INTERVAL;
	irq_work_queue(&wish->work);
}
