/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _POWERPC_PERF_SW_BRANCH_H
#define _POWERPC_PERF_SW_BRANCH_H

#include <linux/uaccess.h>
#include <asm/ppc-opcode.h>
#include <asm/ptrace.h>
#include <asm/user_insn.h>

/* The decoding is for 64-bit code in the kernel's byte order. */
static inline bool sw_branch_native(const struct pt_regs *regs)
{
	return (regs->msr & MSR_SF) &&
	       !!(regs->msr & MSR_LE) == IS_ENABLED(CONFIG_CPU_LITTLE_ENDIAN);
}

unsigned int sw_branch_type(u32 insn);

#endif /* _POWERPC_PERF_SW_BRANCH_H */
