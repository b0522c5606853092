// SPDX-License-Identifier: GPL-2.0
/*
 * Give the scanner the current task's memory and registers.
 */

#include <linux/fpu.h>
#include <linux/nospec.h>
#include <linux/sched.h>
#include <linux/uprobes.h>

#include "task.h"

#define NR_GPRS		16
#define LEAF_FPRS	8	/* the call-clobbered ones, in which GCC saves registers */

static struct uscan_task *task_of(struct uscan *scan)
{
	return container_of(scan, struct uscan_task, scan);
}

/*
 * An access faults on more than absent pages: also on those that reclaim has
 * only aged, and on all of them at the end of a context switch. The walk can go
 * on afterwards, so each fault has to be paid for.
 */
static noinline bool read_slowly(struct uscan_task *task, void *to, unsigned long addr,
				 unsigned int size)
{
	bool done;

	task->scan.budget -= USCAN_COST_FAULT;
	if (task->may_fault)
		pagefault_enable();
	done = user_peek(to, addr, size, task->may_fault);
	if (task->may_fault)
		pagefault_disable();
	if (done) {
		uscan_note_reference(addr);
	} else if (!task->may_fault && !task->absent) {
		task->scan.budget -= USCAN_COST_FAULT;
		task->absent = user_peek_absent(addr, size);
	}
	return done;
}

/* User space is an address space of its own: no address reaches the kernel. */
bool uscan_read(struct uscan *scan, void *to, unsigned long addr, unsigned int size)
{
	struct uscan_task *task = task_of(scan);
	unsigned long probe = task->probe_addr - addr;

	if (unlikely(raw_copy_from_user(to, (void __user *)addr, size)) &&
	    !read_slowly(task, to, addr, size))
		return false;
	if (unlikely(task->probe_addr) && probe < size && size - probe >= sizeof(task->probe_insn))
		memcpy(to + probe, &task->probe_insn, sizeof(task->probe_insn));
	return true;
}

bool uscan_read_word(struct uscan *scan, unsigned long *word, unsigned long addr)
{
	return likely(!__get_user(*word, (unsigned long __user *)addr)) ||
	       read_slowly(task_of(scan), word, addr, sizeof(*word));
}

static unsigned long current_user_fpr(unsigned int fpr)
{
	freg_t fprs[LEAF_FPRS];

	/* Or they could be saved and reused between the test and the stores. */
	guard(irqsave)();
	if (READ_ONCE(current->thread.ufpu_flags) & KERNEL_VXR_V0V7)
		return current->thread.ufpu.vxrs[fpr].high;
	fpu_std(0, &fprs[0]);
	fpu_std(1, &fprs[1]);
	fpu_std(2, &fprs[2]);
	fpu_std(3, &fprs[3]);
	fpu_std(4, &fprs[4]);
	fpu_std(5, &fprs[5]);
	fpu_std(6, &fprs[6]);
	fpu_std(7, &fprs[7]);
	return fprs[fpr].ui;
}

bool uscan_register(struct uscan *scan, unsigned int reg, unsigned long *value)
{
	struct uscan_task *task = task_of(scan);
	_sigregs __user *sregs = task->sregs;

	if (reg >= USCAN_FPR(LEAF_FPRS))
		return false;
	reg = array_index_nospec(reg, USCAN_FPR(LEAF_FPRS));
	if (sregs)
		return uscan_read_word(scan, value, reg < NR_GPRS ?
				       (unsigned long)&sregs->regs.gprs[reg] :
				       (unsigned long)&sregs->fpregs.fprs[reg - NR_GPRS]);
	*value = reg < NR_GPRS ? task->regs->gprs[reg % NR_GPRS] :
				 current_user_fpr(reg % LEAF_FPRS);
	return true;
}

bool uscan_is_trampoline(struct uscan *scan, unsigned long addr)
{
	return uscan_is_vdso_sigreturn(task_of(scan), addr) ||
	       uscan_real_return_address(addr, 0) != addr;
}
