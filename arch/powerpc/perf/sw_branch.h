/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Instruction fields for the software branch stack. The helpers in
 * code-patching.c take the address of kernel text, and these are user words.
 */
#ifndef _POWERPC_PERF_SW_BRANCH_H
#define _POWERPC_PERF_SW_BRANCH_H

#include <linux/bitops.h>
#include <linux/uaccess.h>
#include <asm/disassemble.h>
#include <asm/ppc-opcode.h>
#include <asm/ptrace.h>

#define OP_BC		16
#define OP_B		18
#define OP_XL		19

#define XL_BCLR		16
#define XL_RFEBB	146
#define XL_BCCTR	528
#define XL_BCTAR	560

#define INSN_LK		0x1
#define INSN_AA		0x2

#define BO_IGNORE_CR	0x10
#define BO_CR_SET	0x08
#define BO_IGNORE_CTR	0x04
#define BO_CTR_ZERO	0x02
#define BO_ALWAYS	(BO_IGNORE_CR | BO_IGNORE_CTR)

/* bcl 20,31,$+4 reads the program counter, and is no call. */
#define INSN_GET_PC	0x429f0005

static inline bool is_xl(u32 insn, unsigned int xop)
{
	return get_op(insn) == OP_XL && get_xop(insn) == xop;
}

static inline bool is_direct_branch(u32 insn)
{
	return get_op(insn) == OP_B || get_op(insn) == OP_BC;
}

static inline bool is_branch(u32 insn)
{
	return is_direct_branch(insn) || is_xl(insn, XL_BCLR) || is_xl(insn, XL_BCCTR) ||
	       is_xl(insn, XL_BCTAR);
}

/* The rest take a branch. */
static inline unsigned int branch_options(u32 insn)
{
	return get_op(insn) == OP_B ? BO_ALWAYS : get_rt(insn);
}

static inline bool branch_is_conditional(u32 insn)
{
	return (branch_options(insn) & BO_ALWAYS) != BO_ALWAYS;
}

static inline bool branch_is_call(u32 insn)
{
	return (insn & INSN_LK) && insn != INSN_GET_PC;
}

static inline unsigned long direct_target(u32 insn, unsigned long addr)
{
	long offset = sign_extend64(insn & ~3, get_op(insn) == OP_B ? 25 : 15);

	return insn & INSN_AA ? offset : addr + offset;
}

/* The decoding is for 64-bit code in the kernel's byte order. */
static inline bool sw_branch_native(const struct pt_regs *regs)
{
	return (regs->msr & MSR_SF) &&
	       !!(regs->msr & MSR_LE) == IS_ENABLED(CONFIG_CPU_LITTLE_ENDIAN);
}

unsigned int sw_branch_type(u32 insn);

#endif /* _POWERPC_PERF_SW_BRANCH_H */
