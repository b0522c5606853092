/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Building blocks for walking the user stack of the current task. Page faults
 * must be disabled around all of them.
 */
#ifndef _S390_KERNEL_USER_WALK_H
#define _S390_KERNEL_USER_WALK_H

#include <linux/minmax.h>
#include <linux/sched.h>
#include <linux/security.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>
#include <asm/stacktrace.h>
#include <asm/vdso.h>
#include <asm/vdso-symbols.h>

/**
 * struct user_walk - how far a walk has come
 * @ip:		an address in the current function
 * @sp:		the stack pointer at @ip
 * @floor:	the lowest stack pointer so far
 * @ceiling:	the first address that the walk may not climb to
 * @text_start:	the lowest address that can hold code
 * @text_size:	the distance from there to the end of the address space
 * @vdso:	the start of the vDSO's text
 *
 * A walk climbs, except where a signal frame leads from an alternate stack to
 * a lower one. From then on it stays below all that it has seen, so it cannot
 * reach a frame twice.
 */
struct user_walk {
	unsigned long ip;
	unsigned long sp;
	unsigned long floor;
	unsigned long ceiling;
	unsigned long text_start;
	unsigned long text_size;
	unsigned long vdso;
};

static inline void user_walk_start(struct user_walk *walk, const struct pt_regs *regs)
{
	walk->ip = regs->psw.addr;
	walk->sp = regs->gprs[15];
	walk->floor = walk->sp;
	walk->ceiling = current->mm->context.asce_limit;
	walk->text_start = clamp(mmap_min_addr, 1UL, walk->ceiling);
	walk->text_size = walk->ceiling - walk->text_start;
	walk->vdso = current->mm->context.vdso_base;
}

static __always_inline bool user_walk_read(unsigned long *val, unsigned long addr)
{
	/* User space is an address space of its own: no address reaches the kernel. */
	return !__get_user(*val, (unsigned long __user *)addr);
}

static inline bool user_walk_ip_ok(const struct user_walk *walk, unsigned long ip)
{
	return IS_ALIGNED(ip, 2) && ip - walk->text_start < walk->text_size;
}

/* Could @sp be the frame of a caller that lies at least @distance bytes up? */
static inline bool user_walk_sp_ok(const struct user_walk *walk, unsigned long sp,
				   unsigned long distance)
{
	return IS_ALIGNED(sp, 8) && sp < walk->ceiling && sp >= walk->sp &&
	       sp - walk->sp >= distance;
}

_sigregs __user *user_walk_find_sigregs(const struct user_walk *walk, unsigned long ip);
bool user_walk_cross_signal(struct user_walk *walk, _sigregs __user *sregs);
void user_walk_backchain(stack_trace_consume_fn consume, void *cookie,
			 const struct pt_regs *regs);

#endif /* _S390_KERNEL_USER_WALK_H */
