// SPDX-License-Identifier: GPL-2.0
/*
 * Read a page back in for a stack walker that cannot wait for it.
 *
 * A program may not touch its outer frames, or their code, for hours. Once
 * reclaim has taken such a page, every stack would end there. So the task starts
 * a read on its way back to user space, as if it had used MADV_WILLNEED. It does
 * not wait for the result, and its page tables stay as they are.
 */
#include <linux/irq_work.h>
#include <linux/irqflags.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/sched/clock.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/task_work.h>
#include <linux/user_peek.h>

/* The next frame, or the rest of a function, is likely to be needed too. */
#define FETCH_SIZE	ALIGN(SZ_64K, PAGE_SIZE)
/* This also keeps a stack that is taken in the irq_work's interrupt from raising another. */
#define MIN_INTERVAL	NSEC_PER_MSEC

struct fetch {
	struct callback_head work;
	unsigned long addr;
};

static void start_reading(struct callback_head *work)
{
	struct fetch *fetch = container_of(work, struct fetch, work);

	if (current->mm)
		do_madvise(current->mm, ALIGN_DOWN(fetch->addr, FETCH_SIZE), FETCH_SIZE,
			   MADV_WILLNEED);
	kfree(fetch);
}

/**
 * struct wish - a CPU's last request, which may come from where nothing can be allocated
 * @work:	passes it on to the task
 * @task:	only for comparison with current
 * @addr:	in the page
 * @when:	by local_clock()
 */
struct wish {
	struct irq_work work;
	struct task_struct *task;
	unsigned long addr;
	u64 when;
};

/* A request that is dropped here is made again by the next walk. */
static void pass_on(struct irq_work *work)
{
	struct wish *wish = container_of(work, struct wish, work);
	struct fetch *fetch;

	if (wish->task != current || task_work_pending(current))
		return;
	fetch = kmalloc(sizeof(*fetch), GFP_NOWAIT | __GFP_NOWARN);
	if (!fetch)
		return;
	fetch->addr = wish->addr;
	init_task_work(&fetch->work, start_reading);
	if (task_work_add(current, &fetch->work, TWA_RESUME))
		kfree(fetch);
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
	struct wish *wish;
	u64 now;

	if (!IS_ENABLED(CONFIG_ADVISE_SYSCALLS) || current->prio < MAX_RT_PRIO)
		return;

	guard(irqsave)();
	wish = this_cpu_ptr(&wishes);
	now = local_clock();
	if (now - wish->when < MIN_INTERVAL)
		return;
	wish->when = now;
	wish->task = current;
	wish->addr = addr;
	irq_work_queue(&wish->work);
}
