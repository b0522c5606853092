// SPDX-License-Identifier: GPL-2.0
/*
 * Walk the current task's user stack, for perf, BPF, ftrace and the software
 * branch stack. This file deals with what the kernel has put into the task:
 * signal frames, uprobes and the vDSO.
 */

#include <linux/compat.h>
#include <linux/mm_types.h>
#include <linux/sched.h>
#include <linux/uaccess.h>
#include <linux/uprobes.h>
#include <asm/sigframe_64.h>
#include <asm/ustack.h>
#include <asm/vdso.h>

#include "internal.h"

extern char vdso64_start, vdso64_end;

/* For the few words that a frame needs, copy_from_user_nofault() is mostly set-up. */
static __always_inline bool load(void *to, unsigned long addr, size_t size)
{
	void __user *from = (void __user *)addr;
	bool done = false;

	pagefault_disable();
	if (likely(user_read_access_begin(from, size))) {
		if (size == INSN_SIZE)
			unsafe_get_user(*(u32 *)to, (u32 __user *)from, fault);
		else
			unsafe_copy_from_user(to, from, size, fault);
		done = true;
fault:
		user_read_access_end();
	}
	pagefault_enable();
	return done;
}

static noinline bool peek(struct ustack *walk, void *to, unsigned long addr, size_t size)
{
	if (!walk->may_fault)
		walk->budget -= FAULT_COST;
	if (user_peek(to, addr, size, walk->may_fault))
		return true;
	if (!walk->may_fault && !walk->absent)
		walk->absent = user_peek_absent(addr, size);
	return false;
}

/* An ordinary access is far cheaper, where it works. The usual sizes need no loop. */
bool ustack_copy(struct ustack *walk, void *to, unsigned long addr, size_t size)
{
	bool done;

	if (size == HEADER_SIZE)
		done = load(to, addr, HEADER_SIZE);
	else if (size == INSN_SIZE)
		done = load(to, addr, INSN_SIZE);
	else
		done = !copy_from_user_nofault(to, (void __user *)addr, size);
	return done || peek(walk, to, addr, size);
}

/* The signal frame that goes with the handler's dummy caller frame at @sp */
static struct rt_sigframe __user *signal_frame(unsigned long sp)
{
	return (struct rt_sigframe __user *)(sp + __SIGNAL_FRAMESIZE);
}

/* Is @ip this far into the vDSO's trampoline, or the one in the signal frame? */
static bool is_trampoline(unsigned long ip, unsigned long sp, unsigned long offset)
{
	void __user *vdso = current->mm->context.vdso;

	if (ip == (unsigned long)signal_frame(sp)->tramp + offset)
		return true;
	return vdso && ip == VDSO64_SYMBOL(vdso, sigtramp_rt64) + offset;
}

/* If the function is a signal trampoline, return its dummy caller frame, else 0. */
static unsigned long trampoline_frame(const struct ustack_frame *frame)
{
	unsigned long sp = frame_sp(frame);

	if (frame->kind != FRAME_INTERRUPTED)
		return is_trampoline(frame->ip, sp, TRAMP_HANDLER_RETURN) ? sp : 0;

	for (unsigned long offset = 0; offset <= TRAMP_END; offset += INSN_SIZE) {
		if (offset == TRAMP_HANDLER_RETURN + INSN_SIZE)
			sp -= __SIGNAL_FRAMESIZE;
		if (is_trampoline(frame->ip, sp, offset))
			return sp;
	}
	return 0;
}

/* There is none at r1 while the kernel is replacing the task's registers. */
static bool has_signal_frame(struct ustack *walk, unsigned long sp)
{
	struct rt_sigframe __user *sf = signal_frame(sp);
	unsigned long pinfo, puc;

	return ustack_word(walk, (unsigned long)&sf->pinfo, &pinfo) &&
	       ustack_word(walk, (unsigned long)&sf->puc, &puc) &&
	       pinfo == (unsigned long)&sf->info && puc == (unsigned long)&sf->uc;
}

/*
 * The dummy frame's back chain is the r1 that was interrupted. A handler that has
 * replaced that may be halfway through making up a context, unless it is Go's
 * and has got as far as the address.
 */
static bool is_whole_context(struct ustack *walk, unsigned long sp)
{
	unsigned long chain;

	return ustack_word(walk, sp, &chain) &&
	       (chain == frame_sp(&walk->frame) || ustack_is_preemption(walk, walk->frame.ip));
}

static bool enter_interrupted_context(struct ustack *walk, unsigned long sp)
{
	unsigned long __user *uregs = signal_frame(sp)->uc.uc_mcontext.gp_regs;
	struct ustack_frame *frame = &walk->frame;

	/* A context at the same r1 would be this one again. */
	return ustack_copy(walk, frame->reg, (unsigned long)uregs, 32 * sizeof(long)) &&
	       frame_sp(frame) - sp > __SIGNAL_FRAMESIZE &&
	       ustack_word(walk, (unsigned long)&uregs[PT_NIP], &frame->ip) &&
	       ustack_word(walk, (unsigned long)&uregs[PT_LNK], &frame->reg[REG_LR]) &&
	       ustack_word(walk, (unsigned long)&uregs[PT_CTR], &frame->reg[REG_CTR]) &&
	       frame->ip < TASK_SIZE && ustack_resume(walk) && is_whole_context(walk, sp);
}

#ifdef CONFIG_UPROBES

/* Undo a uretprobe on the function that returns to @ret with @sp. Returns 0 if that fails. */
unsigned long ustack_real_return(unsigned long ret, unsigned long sp)
{
	struct uprobe_task *utask = current->utask;

	if (likely(!utask) || ret != uprobe_get_trampoline_vaddr())
		return ret;
	/* The list is at most MAX_URETPROBE_DEPTH long. */
	for (struct return_instance *ri = utask->return_instances; ri; ri = ri->next) {
		if (ri->stack == sp)
			return ri->orig_ret_vaddr;
	}
	return 0;
}

/* Move the frame to where the program would be if it were not in the middle of a probe. */
static void look_through_uprobe(struct ustack *walk)
{
	struct uprobe_task *utask = current->utask;
	struct ustack_frame *frame = &walk->frame;

	if (likely(!utask))
		return;

	if (utask->xol_vaddr && frame->ip - utask->xol_vaddr <= MAX_UINSN_BYTES) {
		if (ustack_copy(walk, &walk->probe.insn, utask->xol_vaddr, INSN_SIZE))
			walk->probe.addr = utask->vaddr;
		frame->ip += utask->vaddr - utask->xol_vaddr;
	} else if (utask->auprobe) {
		walk->probe.addr = frame->ip;
		walk->probe.insn = utask->auprobe->insn[0];
	} else {
		frame->ip = ustack_real_return(frame->ip, frame_sp(frame)) ?: frame->ip;
	}
}

#else

unsigned long ustack_real_return(unsigned long ret, unsigned long sp)
{
	return ret;
}

static void look_through_uprobe(struct ustack *walk)
{
}

#endif /* CONFIG_UPROBES */

/* The decoding is for 64-bit code in the kernel's byte order. */
static bool is_native(const struct pt_regs *regs)
{
	return !is_32bit_task() && !!(regs->msr & MSR_LE) == IS_ENABLED(CONFIG_CPU_LITTLE_ENDIAN);
}

static void report(struct ustack *walk, bool (*consume)(void *cookie, unsigned long ip),
		   void *cookie)
{
	for (;;) {
		bool is_interrupted = walk->frame.kind == FRAME_INTERRUPTED;
		unsigned long sp = trampoline_frame(&walk->frame);
		bool is_signal = sp && has_signal_frame(walk, sp);

		/* The link register may still hold the trampoline when the frame is gone. */
		if (sp && !is_signal && !is_interrupted)
			return;
		if (!consume(cookie, walk->frame.ip))
			return;
		if (sp) {
			if (!is_signal || !enter_interrupted_context(walk, sp))
				return;
		} else if (!ustack_follow_usual(walk, consume, cookie) || !ustack_step(walk)) {
			return;
		}
	}
}

/* As ustack_walk(). Returns what is left of @budget. */
int ustack_walk_task(bool (*consume)(void *cookie, unsigned long ip), void *cookie,
		     const struct pt_regs *regs, bool may_fault, int budget)
{
	struct ustack walk = {
		.frame.ip = regs->nip,
		.frame.reg[REG_LR] = regs->link,
		.frame.reg[REG_CTR] = regs->ctr,
		.may_fault = may_fault,
	};

	if (!current->mm || !is_native(regs)) {
		consume(cookie, regs->nip);
		return budget;
	}
	walk.vdso.start = (unsigned long)current->mm->context.vdso;
	if (walk.vdso.start)
		walk.vdso.end = walk.vdso.start + (&vdso64_end - &vdso64_start);
	memcpy(walk.frame.reg, regs->gpr, sizeof(regs->gpr));
	look_through_uprobe(&walk);
	ustack_start(&walk, budget);
	/* An instruction that runs out of line is shown as called from its own place. */
	if (walk.probe.addr && walk.frame.ip != regs->nip && !consume(cookie, regs->nip))
		return budget;

	report(&walk, consume, cookie);
	if (walk.absent)
		user_fetch(walk.absent);
	return walk.budget;
}

/* Fetch the call that returns to @ret, if there is one. */
bool ustack_call_before(unsigned long ret, u32 *insn)
{
	unsigned long call = ret - INSN_SIZE;

	return (load(insn, call, INSN_SIZE) || user_peek(insn, call, INSN_SIZE, false)) &&
	       is_call(*insn);
}
