/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _S390_USCAN_TASK_H
#define _S390_USCAN_TASK_H

#include "../user_walk.h"
#include "uscan.h"

#define SVC_OPCODE	0x0a
#define SVC_SIZE	2

/**
 * struct uscan_task - the current task, as the scanner sees it
 * @scan:	the scanner
 * @regs:	the user registers
 * @sregs:	those of a signal frame, which replace @regs once the walk is past it
 * @vdso:	the start of the vDSO's text
 * @absent:	an address that the last frame needed and that is paged out, or 0
 * @probe_addr:	where a uprobe's breakpoint is known to stand, or 0
 * @probe_insn:	the halfword that it replaced
 * @may_fault:	the walk may sleep to bring pages in
 *
 * Page faults are disabled for the whole walk, even with @may_fault.
 */
struct uscan_task {
	struct uscan scan;
	const struct pt_regs *regs;
	_sigregs __user *sregs;
	unsigned long vdso;
	unsigned long absent;
	unsigned long probe_addr;
	u16 probe_insn;
	bool may_fault;
};

static inline bool uscan_is_vdso_sigreturn(const struct uscan_task *task, unsigned long ip)
{
	return ip - task->vdso == vdso_offset_rt_sigreturn ||
	       ip - task->vdso == vdso_offset_sigreturn;
}

void uscan_note_reference(unsigned long addr);
unsigned long uscan_program_address(struct uscan_task *task);
unsigned long uscan_next_address(struct uscan_task *task, unsigned long ip);
unsigned long uscan_real_return_address(unsigned long ip, unsigned long sp);

#endif /* _S390_USCAN_TASK_H */
