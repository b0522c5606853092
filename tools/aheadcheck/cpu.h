/* SPDX-License-Identifier: GPL-2.0 */
/* The tracee's registers, in the interpreter's order. Each architecture has its own cpu.c. */
#ifndef AHEADCHECK_CPU_H
#define AHEADCHECK_CPU_H

#include "arch.h"

/* Tell the interpreter what a back end would about this CPU. */
void cpu_describe(struct arch_leg *leg);

u64 cpu_ip(void);
void cpu_get_regs(u64 regs[NR_REGS]);
void cpu_set_regs(u64 ip, const u64 regs[NR_REGS]);

/* The words of leg_word(). A CPU need not have them all. */
bool cpu_has_word(unsigned int nr);
void cpu_get_words(u64 words[NR_WORDS]);
void cpu_set_words(const u64 words[NR_WORDS]);

/* The kernel is yet to move the task back to its system call. */
bool cpu_will_restart(void);

/* Move the breakpoint from @old to @ip, either of which is 0 for none. */
void cpu_move_breakpoint(u64 old, u64 ip);

#endif
