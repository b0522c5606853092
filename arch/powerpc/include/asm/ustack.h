/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_POWERPC_USTACK_H
#define _ASM_POWERPC_USTACK_H

#include <linux/percpu.h>
#include <linux/types.h>

struct pt_regs;

void ustack_walk(bool (*consume)(void *cookie, unsigned long ip), void *cookie,
		 const struct pt_regs *regs, bool may_fault);
unsigned int ustack_copy_shared(u64 *ips, unsigned int size, const struct pt_regs *regs);
bool ustack_call_before(unsigned long ret, u32 *insn);

enum ustack_tick { USTACK_NO_TICK, USTACK_NEW_TICK, USTACK_SAME_TICK };

DECLARE_PER_CPU(enum ustack_tick, ustack_tick);

/* Between these two, the user stack does not change, and one walk serves every caller. */
static inline void ustack_tick_begin(void)
{
	if (IS_ENABLED(CONFIG_USER_STACKTRACE_SUPPORT))
		__this_cpu_write(ustack_tick, USTACK_NEW_TICK);
}

static inline void ustack_tick_end(void)
{
	if (IS_ENABLED(CONFIG_USER_STACKTRACE_SUPPORT))
		__this_cpu_write(ustack_tick, USTACK_NO_TICK);
}

#endif /* _ASM_POWERPC_USTACK_H */
