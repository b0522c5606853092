// SPDX-License-Identifier: GPL-2.0
/*
 * Where the program stands while the kernel has changed its addresses: for a
 * uprobe, a uretprobe, a restarted system call or an exception.
 */

#include <linux/sched.h>
#include <linux/uprobes.h>

#include "insn.h"
#include "task.h"

#define LAST_BREAKPOINT	0x0002	/* a uprobe's; 0x0001 is a debugger's, and 0 a plain trap */
#define STORE_SIZE	6
#define CODE_OPERATION	(2 << 16 | 0x01)	/* with the instruction length */
#define CODE_PROTECTION	(STORE_SIZE << 16 | 0x04)

static bool entered_by(const struct pt_regs *regs, unsigned int code)
{
	return (regs->int_code & ~PGM_INT_CODE_PER) == code;
}

/* A breakpoint or a trap leaves the PSW inside an instruction, or past its function's end. */
static bool after_breakpoint(struct uscan_task *task)
{
	u16 insn;

	return entered_by(task->regs, CODE_OPERATION) &&
	       uscan_read(&task->scan, &insn, task->regs->psw.addr - sizeof(insn), sizeof(insn)) &&
	       insn <= LAST_BREAKPOINT;
}

/*
 * Until its handler winds the PSW back, a protection exception leaves it past
 * a store that has not happened, and the save area holds stale values. To start
 * from a store that has happened does no harm, as it changes no register.
 */
static unsigned long before_failed_store(struct uscan_task *task, unsigned long ip)
{
	u8 insn[sizeof(u64)] = {};
	enum uinsn_kind kind;

	if (!entered_by(task->regs, CODE_PROTECTION) ||
	    !uscan_read(&task->scan, insn, ip - STORE_SIZE, STORE_SIZE))
		return ip;
	kind = uinsn_kind(uinsn_op(insn));
	return kind == UINSN_STMG || kind == UINSN_STG ? ip - STORE_SIZE : ip;
}

/*
 * The child of clone() has its parent's %r14 on a stack of its own, and leaves by
 * the branch in "svc; ltgr %r2,%r2; je". Only that way shows that it has no caller.
 */
static unsigned long past_clone(struct uscan_task *task, unsigned long ip)
{
	unsigned long test;
	u8 code[14];

	if (task->regs->gprs[2] || !uscan_read(&task->scan, code, ip - 6, sizeof(code)))
		return ip;
	for (test = 2; test <= 6; test += 4) {
		u64 bits = uinsn_bits(code + test);

		if (code[test - SVC_SIZE] == SVC_OPCODE && bits >> 16 == 0xb9020022a784ULL)
			return ip - 6 + test + 4 + 2 * (s16)bits;
	}
	return ip;
}

/* Where to start reading, for a task that stands at @ip */
unsigned long uscan_next_address(struct uscan_task *task, unsigned long ip)
{
	return past_clone(task, before_failed_store(task, ip));
}

#ifdef CONFIG_UPROBES

/* A uretprobe has replaced the return address of a function that was called with @sp. */
unsigned long uscan_real_return_address(unsigned long ip, unsigned long sp)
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
static unsigned long outside_uprobe(struct uscan_task *task)
{
	struct uprobe_task *utask = current->utask;
	unsigned long ip = task->regs->psw.addr;

	if (utask && utask->auprobe) {
		task->probe_addr = ip;
		task->probe_insn = utask->auprobe->insn[0];
		return ip;
	}
	/* The PSW enters the slot before active_uprobe is set. */
	if (utask && utask->xol_vaddr) {
		/* Once the copy has run, its results are yet to be relocated. */
		if (ip != utask->xol_vaddr ||
		    !uscan_read(&task->scan, &task->probe_insn, ip, sizeof(task->probe_insn)))
			return 0;
		task->probe_addr = utask->vaddr;
		return utask->vaddr;
	}
	return after_breakpoint(task) || ip == uprobe_get_trampoline_vaddr() ? 0 : ip;
}

#else

unsigned long uscan_real_return_address(unsigned long ip, unsigned long sp)
{
	return ip;
}

static unsigned long outside_uprobe(struct uscan_task *task)
{
	return after_breakpoint(task) ? 0 : task->regs->psw.addr;
}

#endif /* CONFIG_UPROBES */

/*
 * The kernel sends a task through stubs of its own, which do not return by %r14.
 * Return the program's own address, or 0 if that is not known.
 */
unsigned long uscan_program_address(struct uscan_task *task)
{
	unsigned long resume = current->restart_block.arch_data;

	if (task->regs->psw.addr - task->vdso - vdso_offset_restart_syscall <= SVC_SIZE)
		return resume & 1 ? 0 : resume;
	return outside_uprobe(task);
}
