// SPDX-License-Identifier: GPL-2.0
/*
 * Walk the current task's user stack with the scanner, and through the frames
 * that the kernel has put on it for signals.
 */

#include <linux/init.h>
#include <linux/signal.h>
#include <linux/sysctl.h>
#include <asm/ucontext.h>
#include <asm/unistd.h>

#include "../entry.h"
#include "task.h"
#include "walk.h"

#define SVC_INSN(nr)	(SVC_OPCODE << 8 | (nr))
#define MAX_DESCENTS	8
#define COST_SIGNAL	64

int sysctl_unwind_user_scan __read_mostly = UNWIND_SCAN_ALWAYS;

/**
 * struct walk - how far a walk has come
 * @task:	the scanner, and the budget
 * @frame:	the function that was last reported
 * @signal:	the interrupted registers, if @frame is a signal trampoline
 * @after_illegal: @frame was interrupted by SIGILL, or by the SIGTRAP that a traced task gets
 * @scan_callers: read the code of functions that were not interrupted, too
 * @nr_descents: how often the walk has gone down to another stack
 * @descents:	where it did so. A walk that goes round in circles must repeat one.
 */
struct walk {
	struct uscan_task task;
	struct uscan_frame frame;
	_sigregs __user *signal;
	bool after_illegal;
	bool scan_callers;
	unsigned int nr_descents;
	unsigned long descents[MAX_DESCENTS];
};

static noinline bool may_descend(struct walk *w)
{
	unsigned int i;

	for (i = 0; i < w->nr_descents; i++) {
		if (w->descents[i] == w->frame.sp)
			return false;
	}
	if (w->nr_descents == MAX_DESCENTS)
		return false;
	w->descents[w->nr_descents++] = w->frame.sp;
	return true;
}

static bool read_field(struct walk *w, unsigned long *value, const void __user *field)
{
	return uscan_read_word(&w->task.scan, value, (unsigned long)field);
}

/* Does the walk stand on a signal frame, with the sigreturn at @ip? */
static _sigregs __user *signal_frame(struct walk *w, unsigned long ip)
{
	bool rt = ip - w->task.vdso == vdso_offset_rt_sigreturn;
	_sigregs __user *sregs;
	unsigned long chain, sp;
	u16 insn;

	/* The vDSO's page is not mapped in until a handler returns. SA_RESTORER has its own. */
	if (!uscan_is_vdso_sigreturn(&w->task, ip)) {
		if (!uscan_read(&w->task.scan, &insn, ip, sizeof(insn)))
			return NULL;
		rt = insn == SVC_INSN(__NR_rt_sigreturn);
		if (!rt && insn != SVC_INSN(__NR_sigreturn))
			return NULL;
	}
	/* The kernel stores the interrupted %r15 twice: as the back chain, and in the registers. */
	sregs = sigframe_sigregs(w->frame.sp, rt);
	if (!uscan_read_word(&w->task.scan, &chain, w->frame.sp) ||
	    !read_field(w, &sp, &sregs->regs.gprs[15]) || sp != chain)
		return NULL;
	return sregs;
}

/* True also if the code cannot be read at once */
static bool is_at_svc(struct walk *w)
{
	u8 code[2 * SVC_SIZE];

	return raw_copy_from_user(code, (void __user *)w->frame.ip - SVC_SIZE, sizeof(code)) ||
	       code[0] == SVC_OPCODE || code[SVC_SIZE] == SVC_OPCODE;
}

/* The signal's number is in the siginfo before an rt frame's context, or after the registers. */
static bool read_signal_number(struct walk *w, int *signo)
{
	unsigned long addr = (unsigned long)w->signal;

	if (w->signal == sigframe_sigregs(w->frame.sp, true))
		addr -= offsetof(struct ucontext_extended, uc_mcontext) + sizeof(siginfo_t);
	else
		addr += sizeof(*w->signal);
	return uscan_read(&w->task.scan, signo, addr, sizeof(*signo));
}

static noinline bool cross_signal(struct walk *w)
{
	struct uscan_frame frame = { .interrupted = true };
	_sigregs __user *sregs = w->signal;
	int signo;

	w->task.scan.budget -= COST_SIGNAL;
	if (w->task.scan.budget <= 0 || !read_field(w, &frame.ip, &sregs->regs.psw.addr) ||
	    !read_field(w, &frame.sp, &sregs->regs.gprs[15]) ||
	    !read_field(w, &frame.fp, &sregs->regs.gprs[11]) || !read_signal_number(w, &signo))
		return false;
	if (!IS_ALIGNED(frame.ip, 2) || !frame.ip || frame.ip >= current->mm->context.asce_limit ||
	    !IS_ALIGNED(frame.sp, 8) || frame.sp - w->frame.sp < sizeof(*sregs))
		return false;
	w->frame = frame;
	w->task.sregs = sregs;
	w->signal = NULL;
	w->after_illegal = signo == SIGILL || signo == SIGTRAP;
	return true;
}

/* Is the current frame one that the mode leaves to the scanner, rather than the back chain? */
static bool reads_code(const struct walk *w)
{
	return w->scan_callers || w->frame.interrupted || w->frame.hooked_ra ||
	       w->frame.ip - w->task.vdso < vdso_text_size();
}

static noinline bool step(struct walk *w)
{
	struct uscan_frame *frame = &w->frame;
	struct uscan *scan = &w->task.scan;

	/* The PSW is past the instruction. If that was a trap, this may be another function. */
	if (w->after_illegal)
		return false;

	/* Just before the sigreturn system call, or in it */
	if (frame->interrupted && is_at_svc(w))
		w->signal = signal_frame(w, frame->ip) ?: signal_frame(w, frame->ip - SVC_SIZE);
	if (w->signal)
		return cross_signal(w);

	if (!(reads_code(w) ? uscan_step(scan, frame) : uscan_step_by_chain(scan, frame)))
		return false;

	w->task.absent = 0;
	frame->ip = uscan_real_return_address(frame->ip, frame->sp);
	if (!uscan_is_vdso_sigreturn(&w->task, frame->ip) &&
	    (reads_code(w) ? uscan_arrive(scan, frame) : uscan_follows_call(scan, frame->ip)))
		return true;
	frame->rule = (struct uscan_rule){};
	w->signal = signal_frame(w, frame->ip);
	return w->signal;
}

static void walk_from(struct walk *w, stack_trace_consume_fn consume, void *cookie)
{
	do {
		unsigned long sp = w->frame.sp;

		if (!step(w) || (w->frame.sp < sp && !may_descend(w)) ||
		    !consume(cookie, w->frame.ip))
			break;
	} while (!w->scan_callers || uscan_follow_usual(&w->task.scan, &w->frame, consume, cookie));
}

/**
 * uscan_walk() - walk the current task's user stack by reading its code
 * @consume:	gets each address, innermost first, until it returns false
 * @cookie:	passed to @consume
 * @regs:	the user registers
 * @mappings:	those that are already known, or NULL
 * @budget:	for the scanner
 * @may_fault:	bring in pages that are not in memory
 *
 * The addresses are as from user_walk_backchain(). If the first is in a stub
 * for a uprobe or a restarted system call, the program's own address follows.
 *
 * Context: Any, unless @may_fault. The task must have an mm.
 * Return: what is left of @budget, which may be less than nothing.
 */
int uscan_walk(stack_trace_consume_fn consume, void *cookie, const struct pt_regs *regs,
	       struct uscan_mappings *mappings, int budget, bool may_fault)
{
	struct uscan_mappings own __uninitialized;
	struct walk w __uninitialized;
	unsigned long ip = regs->psw.addr;

	if (!consume(cookie, ip) || psw_bits(regs->psw).eaba != PSW_BITS_AMODE_64BIT)
		return budget;
	own.nr = 0;
	uscan_init(&w.task.scan, mappings ?: &own, budget);
	w.task.regs = regs;
	w.task.sregs = NULL;
	w.task.vdso = current->mm->context.vdso_base;
	w.task.absent = 0;
	w.task.probe_addr = 0;
	w.task.may_fault = may_fault;
	w.signal = NULL;
	w.after_illegal = false;
	w.scan_callers = READ_ONCE(sysctl_unwind_user_scan) == UNWIND_SCAN_ALWAYS;
	w.nr_descents = 0;

	pagefault_disable();
	ip = uscan_program_address(&w.task);
	if (ip && IS_ALIGNED(ip, 2) && (ip == regs->psw.addr || consume(cookie, ip))) {
		w.frame = (struct uscan_frame){
			.ip = uscan_next_address(&w.task, ip),
			.sp = regs->gprs[15],
			.fp = regs->gprs[11],
			.interrupted = true,
		};
		walk_from(&w, consume, cookie);
	}
	pagefault_enable();
	if (w.task.absent)
		user_fetch(w.task.absent);
	return w.task.scan.budget;
}

static const struct ctl_table unwind_user_sysctls[] = {
	{
		.procname	= "unwind_user_scan",
		.data		= &sysctl_unwind_user_scan,
		.maxlen		= sizeof(sysctl_unwind_user_scan),
		.mode		= 0644,
		.proc_handler	= proc_dointvec_minmax,
		.extra1		= SYSCTL_ZERO,
		.extra2		= SYSCTL_TWO,
	},
};

static int __init unwind_user_sysctl_init(void)
{
	register_sysctl_init("kernel", unwind_user_sysctls);
	return 0;
}
arch_initcall(unwind_user_sysctl_init);
