/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Branches in user code. The helpers in code-patching.c take the address of
 * kernel text, and these take a word that has been copied.
 */
#ifndef _ASM_POWERPC_USER_INSN_H
#define _ASM_POWERPC_USER_INSN_H

#include <linux/bitops.h>
#include <linux/types.h>
#include <asm/disassemble.h>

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

/* bcl 20,31 and bl $+4 read the program counter, and are no calls. */
#define INSN_BCL_20_31	0x429f0001
#define INSN_BD_FIELD	0xfffc
#define INSN_BL_NEXT	0x48000005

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
	return (insn & INSN_LK) && (insn & ~INSN_BD_FIELD) != INSN_BCL_20_31 &&
	       insn != INSN_BL_NEXT;
}

static inline unsigned long direct_target(u32 insn, unsigned long addr)
{
	long offset = sign_extend64(insn & ~3, get_op(insn) == OP_B ? 25 : 15);

	return insn & INSN_AA ? offset : addr + offset;
}

static inline bool is_call(u32 insn)
{
	return is_branch(insn) && branch_is_call(insn);
}

#endif /* _ASM_POWERPC_USER_INSN_H */
