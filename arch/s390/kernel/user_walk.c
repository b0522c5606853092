// SPDX-License-Identifier: GPL-2.0
/*
 * User stack unwinding by back chain
 *
 * Everything read here is under the control of user space, and is read from
 * any context. The walk ends at the first thing that does not look like a
 * frame, since a short stack misleads less than a false one.
 */

#include <linux/err.h>
#include <asm/asm-offsets.h>
#include <asm/unistd.h>
#include "entry.h"
#include "user_walk.h"

#define SVC_INSN(nr)	(0x0a00 | (nr))
#define SVC_SIZE	2

/* Where a function leaves %r14, in the frame of its caller */
#define SAVED_R14	offsetof(struct stack_frame_user, gprs[14 - 6])

static bool in_vdso(const struct user_walk *walk, unsigned long ip)
{
	return in_range(ip, walk->vdso, vdso_text_size());
}

static _sigregs __user *vdso_sigregs(const struct user_walk *walk, unsigned long ip)
{
	if (ip - walk->vdso == vdso_offset_rt_sigreturn)
		return sigframe_sigregs(walk->sp, true);
	if (ip - walk->vdso == vdso_offset_sigreturn)
		return sigframe_sigregs(walk->sp, false);
	return NULL;
}

/* The kernel stores the interrupted %r15 twice: as the back chain, and in @sregs. */
static bool is_signal_frame(const struct user_walk *walk, _sigregs __user *sregs)
{
	unsigned long chain, sp;

	return user_walk_read(&chain, walk->sp) && !__get_user(sp, &sregs->regs.gprs[15]) &&
	       chain == sp;
}

/**
 * user_walk_find_sigregs() - see whether a return leads out of a signal handler
 * @walk:	supplies the stack pointer
 * @ip:		the address returned to
 *
 * Return: the interrupted registers if the code at @ip is a sigreturn, NULL if
 * it is not, and an error if it may be one but is not in memory.
 */
_sigregs __user *user_walk_find_sigregs(const struct user_walk *walk, unsigned long ip)
{
	/* By address, since the vDSO's page is not mapped in until a handler returns. */
	_sigregs __user *sregs = vdso_sigregs(walk, ip);
	u16 insn;

	if (sregs)
		return sregs;

	/* With SA_RESTORER, the trampoline is the program's own. */
	if (__get_user(insn, (u16 __user *)ip)) {
		if (is_signal_frame(walk, sigframe_sigregs(walk->sp, true)) ||
		    is_signal_frame(walk, sigframe_sigregs(walk->sp, false)))
			return (_sigregs __force __user *)ERR_PTR(-EFAULT);
		return NULL;
	}
	if (insn == SVC_INSN(__NR_rt_sigreturn) || insn == SVC_INSN(__NR_sigreturn))
		return sigframe_sigregs(walk->sp, insn == SVC_INSN(__NR_rt_sigreturn));
	return NULL;
}

/**
 * user_walk_cross_signal() - move to the code that a signal interrupted
 * @walk:	stands at a signal frame
 * @sregs:	the registers in that frame
 *
 * Return: false, with @walk unchanged, if they are not plausible.
 */
bool user_walk_cross_signal(struct user_walk *walk, _sigregs __user *sregs)
{
	unsigned long ip, sp;

	if (__get_user(ip, &sregs->regs.psw.addr) || __get_user(sp, &sregs->regs.gprs[15]))
		return false;
	if (!user_walk_ip_ok(walk, ip) || !IS_ALIGNED(sp, 8))
		return false;
	if (sp < walk->floor) {
		walk->ceiling = walk->floor;
		walk->floor = sp;
	} else if (!user_walk_sp_ok(walk, sp, STACK_FRAME_USER_OVERHEAD + sizeof(*sregs))) {
		return false;
	}
	walk->ip = ip;
	walk->sp = sp;
	return true;
}

/* A frame that is too small to be a signal frame, which saves looking at the code */
static bool is_ordinary_link(unsigned long sp, unsigned long chain)
{
	return chain - sp - STACK_FRAME_USER_OVERHEAD < sizeof(_sigregs);
}

/*
 * Follow ordinary links for as long as they last. Nearly all of the time goes
 * here. Returns false if the walk is over, or else the next link in @chain.
 */
static __always_inline bool walk_ordinary_links(struct user_walk *walk, unsigned long *chain,
						stack_trace_consume_fn consume, void *cookie)
{
	unsigned long frame[SAVED_R14 / sizeof(long) + 1] __uninitialized;
	unsigned long ip = walk->ip, sp = walk->sp, next;

	if (!user_walk_read(&next, sp))
		return false;
	while (likely(is_ordinary_link(sp, next))) {
		sp = next;
		/* One access for this frame's return address and the next one's link */
		if (!IS_ALIGNED(sp, 8) || sp >= walk->ceiling ||
		    __copy_from_user_inatomic(frame, (void __user *)sp, sizeof(frame)))
			return false;
		ip = frame[SAVED_R14 / sizeof(long)];
		if (!user_walk_ip_ok(walk, ip) || !consume(cookie, ip))
			return false;
		next = frame[0];
	}
	walk->ip = ip;
	walk->sp = sp;
	*chain = next;
	return true;
}

/*
 * Report the callers of the function at walk->ip. Returns the registers in the
 * signal frame that ends the run, if one does.
 */
static _sigregs __user *walk_calls(struct user_walk *walk, stack_trace_consume_fn consume,
				   void *cookie)
{
	_sigregs __user *sregs;
	unsigned long ip, sp, slot;

	while (walk_ordinary_links(walk, &sp, consume, cookie)) {
		if (sp) {
			sregs = user_walk_find_sigregs(walk, walk->ip);
			if (sregs)
				return IS_ERR(sregs) ? NULL : sregs;
			slot = sp + SAVED_R14;
		} else if (in_vdso(walk, walk->ip) && !vdso_sigregs(walk, walk->ip)) {
			/* vdso_user_wrapper.S ends the chain, and keeps %r14 in its own frame. */
			slot = walk->sp + __SFVDSO_RETURN_ADDRESS;
			sp = walk->sp + STACK_FRAME_VDSO_OVERHEAD;
		} else {
			break;
		}

		if (!user_walk_sp_ok(walk, sp, STACK_FRAME_USER_OVERHEAD) ||
		    !user_walk_read(&ip, slot) || !user_walk_ip_ok(walk, ip) ||
		    !consume(cookie, ip))
			break;
		walk->ip = ip;
		walk->sp = sp;
	}
	return NULL;
}

/*
 * As walk_calls(), for code that was interrupted anywhere. If it stands
 * directly on a signal frame, the back chain would lead past the function that
 * the signal interrupted, to a stale return address.
 */
static _sigregs __user *walk_interrupted(struct user_walk *walk, unsigned long r14,
					 stack_trace_consume_fn consume, void *cookie)
{
	_sigregs __user *sregs;
	unsigned long chain;

	if (!IS_ALIGNED(walk->sp, 8) || !user_walk_read(&chain, walk->sp))
		return NULL;
	if (likely(is_ordinary_link(walk->sp, chain)))
		return walk_calls(walk, consume, cookie);

	/* The vDSO wrapper's frame is only complete while its call is under way. */
	if (!chain && in_vdso(walk, walk->ip) && !in_vdso(walk, r14))
		return NULL;

	/* In the sigreturn system call */
	sregs = user_walk_find_sigregs(walk, walk->ip - SVC_SIZE);
	if (sregs)
		return !IS_ERR(sregs) && is_signal_frame(walk, sregs) ? sregs : NULL;

	/* In a handler that has no frame at the moment */
	if (walk->ip != r14 && user_walk_ip_ok(walk, r14)) {
		sregs = user_walk_find_sigregs(walk, r14);
		if (IS_ERR(sregs))
			return NULL;
		if (sregs && is_signal_frame(walk, sregs))
			return consume(cookie, r14) ? sregs : NULL;
	}

	return walk_calls(walk, consume, cookie);
}

/**
 * user_walk_backchain() - walk the current task's user stack
 * @consume:	gets each address, innermost first, until it returns false
 * @cookie:	passed to @consume
 * @regs:	the user registers
 *
 * The first address is the one in @regs and the others are return addresses,
 * except that the interrupted address follows that of a signal trampoline.
 *
 * Context: Any. The task must have an mm. Neither sleeps nor faults pages in.
 */
void user_walk_backchain(stack_trace_consume_fn consume, void *cookie,
			 const struct pt_regs *regs)
{
	unsigned long r14 = regs->gprs[14];
	_sigregs __user *sregs;
	struct user_walk walk;

	user_walk_start(&walk, regs);
	pagefault_disable();
	while (consume(cookie, walk.ip)) {
		sregs = walk_interrupted(&walk, r14, consume, cookie);
		if (!sregs || __get_user(r14, &sregs->regs.gprs[14]) ||
		    !user_walk_cross_signal(&walk, sregs))
			break;
	}
	pagefault_enable();
}
