// SPDX-License-Identifier: GPL-2.0
/*
 * User stack unwinding by reading the code
 *
 * The scanner says where a function keeps its caller's registers. This file
 * fetches them, and reports a frame only if the stack bears the scanner out.
 */

#include <linux/err.h>
#include <linux/fpu.h>
#include <linux/init.h>
#include <linux/nospec.h>
#include <linux/sysctl.h>
#include <linux/uprobes.h>
#include <asm/asm-offsets.h>
#include "unwind_user.h"
#include "unwind_user_cache.h"
#include "unwind_user_exact.h"
#include "unwind_user_insn.h"
#include "unwind_user_scan.h"

/* In the scanner's units. See Documentation/arch/s390/unwind-user-scan.rst. */
#define WALK_BUDGET	(2 * USCAN_FRAME_BUDGET)
#define COST_FRAME	12

#define SVC_OPCODE	0x0a
#define SVC_SIZE	2
#define LAST_BREAKPOINT	0x0002	/* a uprobe's; 0x0001 is a debugger's, and 0 a plain trap */
#define TRAP_INSN	0xa7f40001	/* "j .+2", which is __builtin_trap() */
#define STORE_SIZE	6
#define CODE_OPERATION	(2 << 16 | 0x01)	/* with the instruction length */
#define CODE_PROTECTION	(STORE_SIZE << 16 | 0x04)
#define LEAF_FPRS	8	/* the call-clobbered ones, in which GCC saves registers */
#define SAVED(gpr)	offsetof(struct stack_frame_user, gprs[(gpr) - 6])

int sysctl_unwind_user_scan __read_mostly = UNWIND_SCAN_ALWAYS;

/**
 * struct exact_walk - a walk, with the registers that a back chain does not need
 * @walk:	the address and the stack pointer
 * @fp:		%r11
 * @ra:		%r14, if @interrupted
 * @callee_sp:	the frame below the current one, or 0
 * @interrupted: the function was stopped anywhere, rather than at a call
 * @scan_callers: read the code of functions that are not @interrupted, too
 * @sregs:	the signal frame that the registers came from, or NULL
 * @probe_addr:	where a uprobe's breakpoint is known to stand, or 0
 * @probe_insn:	the halfword that it replaced
 * @key:	for the cache
 * @scan:	the scanner, and the budget
 */
struct exact_walk {
	struct user_walk walk;
	unsigned long fp;
	unsigned long ra;
	unsigned long callee_sp;
	bool interrupted;
	bool scan_callers;
	_sigregs __user *sregs;
	unsigned long probe_addr;
	u16 probe_insn;
	struct uscan_key key;
	struct uscan scan;
};

bool uscan_read_text(struct uscan *scan, void *to, unsigned long addr, unsigned int size)
{
	struct exact_walk *w = container_of(scan, struct exact_walk, scan);
	unsigned long probe = w->probe_addr - addr;

	if (size > USCAN_WINDOW || raw_copy_from_user(to, (void __user *)addr, size))
		return false;
	if (unlikely(probe < size) && w->probe_addr)
		memcpy(to + probe, &w->probe_insn, sizeof(w->probe_insn));
	return true;
}

/* The walk can go on after a failed read, so each has to be paid for. */
static bool faulted(struct exact_walk *w)
{
	w->scan.budget -= USCAN_COST_FAULT;
	return false;
}

static __always_inline bool read_word(struct exact_walk *w, unsigned long *val, unsigned long addr)
{
	return user_walk_read(val, addr) || faulted(w);
}

static bool entered_by(const struct pt_regs *regs, unsigned int code)
{
	return (regs->int_code & ~PGM_INT_CODE_PER) == code;
}

/* A breakpoint or a trap leaves the PSW inside an instruction, or past its function's end. */
static bool after_breakpoint(const struct pt_regs *regs)
{
	u16 insn;

	return entered_by(regs, CODE_OPERATION) &&
	       !__get_user(insn, (u16 __user *)regs->psw.addr - 1) && insn <= LAST_BREAKPOINT;
}

/* A signal frame does not say what the exception was, but a compiler's trap is plain to see. */
static bool after_trap(struct exact_walk *w)
{
	u32 insn;

	return __get_user(insn, (u32 __user *)w->walk.ip - 1) ? faulted(w) : insn == TRAP_INSN;
}

/*
 * Until its handler winds the PSW back, a protection exception leaves it past
 * a store that has not happened, and the save area holds stale values. To start
 * from a store that has happened does no harm, as it changes no register.
 */
static unsigned long before_failed_store(const struct pt_regs *regs, unsigned long ip)
{
	u8 insn[sizeof(u64)] = {};
	enum uinsn_kind kind;

	if (!entered_by(regs, CODE_PROTECTION) ||
	    raw_copy_from_user(insn, (void __user *)ip - STORE_SIZE, STORE_SIZE))
		return ip;
	kind = uinsn_kind(uinsn_op(insn));
	return kind == UINSN_STMG || kind == UINSN_STG ? ip - STORE_SIZE : ip;
}

#ifdef CONFIG_UPROBES

/* A uretprobe has replaced the return address of a function that was called with @sp. */
static unsigned long real_return_address(unsigned long ip, unsigned long sp)
{
	struct uprobe_task *utask = current->utask;
	struct return_instance *ri;

	if (likely(!utask) || ip != uprobe_get_trampoline_vaddr())
		return ip;
	/* The list is at most MAX_URETPROBE_DEPTH long. */
	for (ri = utask->return_instances; ri; ri = ri->next) {
		if (ri->stack == sp)
			return ri->orig_ret_vaddr;
	}
	return 0;
}

/* Where the program stands if it is in the middle of a uprobe, or 0 if that is not known. */
static unsigned long outside_uprobe(struct exact_walk *w, const struct pt_regs *regs)
{
	struct uprobe_task *utask = current->utask;
	unsigned long ip = w->walk.ip;

	if (utask && utask->auprobe) {
		w->probe_addr = ip;
		w->probe_insn = utask->auprobe->insn[0];
		return ip;
	}
	/* The PSW enters the slot before active_uprobe is set. */
	if (utask && utask->xol_vaddr) {
		/* Once the copy has run, its results are yet to be relocated. */
		if (ip != utask->xol_vaddr || __get_user(w->probe_insn, (u16 __user *)ip))
			return 0;
		w->probe_addr = utask->vaddr;
		return utask->vaddr;
	}
	return after_breakpoint(regs) || ip == uprobe_get_trampoline_vaddr() ? 0 : ip;
}

#else

static unsigned long real_return_address(unsigned long ip, unsigned long sp)
{
	return ip;
}

static unsigned long outside_uprobe(struct exact_walk *w, const struct pt_regs *regs)
{
	return after_breakpoint(regs) ? 0 : w->walk.ip;
}

#endif /* CONFIG_UPROBES */

/* The kernel sends a task through stubs of its own, which do not return by %r14. */
static unsigned long outside_stubs(struct exact_walk *w, const struct pt_regs *regs)
{
	unsigned long resume = current->restart_block.arch_data;

	if (w->walk.ip - w->walk.vdso - vdso_offset_restart_syscall <= SVC_SIZE)
		return resume & 1 ? 0 : resume;
	return outside_uprobe(w, regs);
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

static noinline bool read_fpr(struct exact_walk *w, unsigned int fpr, unsigned long *val)
{
	if (!w->interrupted || fpr >= LEAF_FPRS)
		return false;
	fpr = array_index_nospec(fpr, LEAF_FPRS);
	if (w->sregs)
		return read_word(w, val, (unsigned long)&w->sregs->fpregs.fprs[fpr]);
	*val = current_user_fpr(fpr);
	return true;
}

static __always_inline unsigned long sum_of(const struct exact_walk *w, struct uscan_value value)
{
	return value.offset + (value.base == USCAN_SP ? w->walk.sp :
			       value.base == USCAN_FP ? w->fp : w->ra);
}

static __always_inline bool evaluate(struct exact_walk *w, struct uscan_value value,
				     unsigned long *val)
{
	*val = sum_of(w, value);
	if (value.how == USCAN_LOAD)
		return read_word(w, val, *val);
	return value.how == USCAN_SUM || (value.how == USCAN_FPR && read_fpr(w, value.offset, val));
}

static void enter_caller(struct exact_walk *w, unsigned long ip, unsigned long sp, unsigned long fp)
{
	w->callee_sp = sp == w->walk.sp ? 0 : w->walk.sp;
	w->walk.ip = real_return_address(ip, sp);
	w->walk.sp = sp;
	w->fp = fp;
	w->interrupted = false;
}

static bool find_rule(struct exact_walk *w, struct uscan_rule *rule)
{
	if (w->interrupted)
		return uscan_frame(&w->scan, w->walk.ip, false, rule);

	w->key.ip = w->walk.ip;
	w->key.fingerprint = uscan_fingerprint(&w->scan);
	if (uscan_cache_find(&w->key, rule))
		return true;
	if (!uscan_frame(&w->scan, w->walk.ip, true, rule))
		return false;
	/* Only the rules that step_by_code() can confirm. */
	if (rule->reg[USCAN_SP].how == USCAN_LOAD)
		uscan_cache_add(&w->key, rule);
	return true;
}

static bool step_by_code(struct exact_walk *w)
{
	unsigned long ip, sp, fp;
	struct uscan_rule rule;

	if (!find_rule(w, &rule) || !evaluate(w, rule.reg[USCAN_SP], &sp))
		return false;
	/* A saved stack pointer lies in the save area that it points to. */
	if (rule.reg[USCAN_SP].how == USCAN_LOAD &&
	    sum_of(w, rule.reg[USCAN_SP]) - sp >= STACK_FRAME_USER_OVERHEAD)
		return false;
	if (!user_walk_sp_ok(&w->walk, sp, w->interrupted ? 0 : 8) ||
	    !evaluate(w, rule.reg[USCAN_RA], &ip) || !evaluate(w, rule.reg[USCAN_FP], &fp))
		return false;
	enter_caller(w, ip, sp, fp);
	return true;
}

static bool step_by_chain(struct exact_walk *w)
{
	unsigned long ip, sp, saved_sp;

	if (!read_word(w, &sp, w->walk.sp) ||
	    !user_walk_sp_ok(&w->walk, sp, STACK_FRAME_USER_OVERHEAD) ||
	    !read_word(w, &saved_sp, sp + SAVED(15)) || saved_sp != sp ||
	    !read_word(w, &ip, sp + SAVED(14)))
		return false;
	enter_caller(w, ip, sp, 0);
	return true;
}

/* Without -mbackchain the slot holds leftovers, which can look just like a chain. */
static bool callee_keeps_chain(struct exact_walk *w)
{
	unsigned long chain;

	return w->callee_sp && read_word(w, &chain, w->callee_sp) && chain == w->walk.sp;
}

static bool in_vdso(const struct exact_walk *w)
{
	return w->walk.ip - w->walk.vdso < vdso_text_size();
}

static bool step(struct exact_walk *w)
{
	/* The back chain says nothing about a function that may have no frame. */
	if (w->interrupted)
		return !(w->sregs && after_trap(w)) && step_by_code(w);
	if (w->scan_callers || in_vdso(w))
		return step_by_code(w) || (callee_keeps_chain(w) && step_by_chain(w));
	return step_by_chain(w);
}

static bool is_vdso_sigreturn(const struct exact_walk *w, unsigned long ip)
{
	return ip - w->walk.vdso == vdso_offset_rt_sigreturn ||
	       ip - w->walk.vdso == vdso_offset_sigreturn;
}

static bool is_svc(struct exact_walk *w, unsigned long ip)
{
	u8 opcode;

	return __get_user(opcode, (u8 __user *)ip) ? faulted(w) : opcode == SVC_OPCODE;
}

/* Does the walk stand on a signal frame, with the sigreturn at @ip? */
static _sigregs __user *signal_frame(struct exact_walk *w, unsigned long ip)
{
	_sigregs __user *sregs;
	unsigned long chain, sp;

	/* user_walk_find_sigregs() does not tell of every fault that it takes. */
	if (!is_vdso_sigreturn(w, ip) && !is_svc(w, ip))
		return NULL;
	sregs = user_walk_find_sigregs(&w->walk, ip);
	if (IS_ERR((void __force *)sregs)) {
		faulted(w);
		return NULL;
	}
	if (!sregs || !read_word(w, &chain, w->walk.sp) ||
	    !read_word(w, &sp, (unsigned long)&sregs->regs.gprs[15]) || sp != chain)
		return NULL;
	return sregs;
}

static bool cross_signal(struct exact_walk *w, _sigregs __user *sregs)
{
	if (__get_user(w->fp, &sregs->regs.gprs[11]) || __get_user(w->ra, &sregs->regs.gprs[14]))
		return false;
	w->sregs = sregs;
	w->interrupted = true;
	w->callee_sp = 0;
	return user_walk_cross_signal(&w->walk, sregs);
}

/* Move to the next address to report. @sregs carries a signal frame over to the next call. */
static bool next_frame(struct exact_walk *w, _sigregs __user **sregs)
{
	w->scan.budget -= COST_FRAME;
	if (w->scan.budget <= 0)
		return false;

	/* Just before the sigreturn system call, or in it. */
	if (w->interrupted)
		*sregs = signal_frame(w, w->walk.ip) ?: signal_frame(w, w->walk.ip - SVC_SIZE);
	if (*sregs)
		return cross_signal(w, *sregs);

	if (!step(w) || !user_walk_ip_ok(&w->walk, w->walk.ip))
		return false;
	/* The vDSO's sigreturn need not be in memory, and a fault is slow. */
	if (!is_vdso_sigreturn(w, w->walk.ip) && uscan_follows_call(&w->scan, w->walk.ip))
		return true;
	*sregs = signal_frame(w, w->walk.ip);
	return *sregs;
}

/**
 * unwind_user_exact() - walk the current task's user stack by reading its code
 * @consume:	gets each address, innermost first, until it returns false
 * @cookie:	passed to @consume
 * @regs:	the user registers
 *
 * The addresses are as from unwind_user_backchain(). If the first is in a stub
 * for a uprobe or a restarted system call, the program's own address follows.
 *
 * Context: Any. The task must have an mm. Neither sleeps nor faults pages in.
 */
void unwind_user_exact(stack_trace_consume_fn consume, void *cookie, const struct pt_regs *regs)
{
	struct exact_walk w __uninitialized;
	_sigregs __user *sregs = NULL;
	unsigned long ip;

	user_walk_start(&w.walk, regs);
	if (!consume(cookie, w.walk.ip) || !user_walk_ip_ok(&w.walk, w.walk.ip) ||
	    psw_bits(regs->psw).eaba != PSW_BITS_AMODE_64BIT)
		return;
	w.fp = regs->gprs[11];
	w.ra = regs->gprs[14];
	w.callee_sp = 0;
	w.interrupted = true;
	w.scan_callers = READ_ONCE(sysctl_unwind_user_scan) == UNWIND_SCAN_ALWAYS;
	w.sregs = NULL;
	w.probe_addr = 0;
	w.key.program = uscan_current_program();
	uscan_init(&w.scan, WALK_BUDGET);

	pagefault_disable();
	ip = outside_stubs(&w, regs);
	if (ip == w.walk.ip || (user_walk_ip_ok(&w.walk, ip) && consume(cookie, ip))) {
		w.walk.ip = before_failed_store(regs, ip);
		while (next_frame(&w, &sregs) && consume(cookie, w.walk.ip))
			;
	}
	pagefault_enable();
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
