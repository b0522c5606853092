/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_POWERPC_USTACK_H
#define _ASM_POWERPC_USTACK_H

#include <linux/bits.h>
#include <linux/types.h>

struct pt_regs;

#define USTACK_MAY_FAULT	BIT(0)
#define USTACK_CALLS_ONLY	BIT(1)	/* stop where a signal interrupted the program */

void ustack_walk(bool (*consume)(void *cookie, unsigned long ip), void *cookie,
		 const struct pt_regs *regs, unsigned int flags);
bool ustack_call_before(unsigned long ret, u32 *insn);

#endif /* _ASM_POWERPC_USTACK_H */
