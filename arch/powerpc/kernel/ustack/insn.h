/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions that make, use and give back a stack frame */
#ifndef _POWERPC_USTACK_INSN_H
#define _POWERPC_USTACK_INSN_H

#include <linux/sizes.h>
#include <asm/ppc-opcode.h>
#include <asm/user_insn.h>

#define INSN_SIZE	4

/* The ABI's frame begins with the back chain, and lends this word to its callee. */
#define LR_SAVE		16

#define OP_ADDI		14
#define OP_ADDIS	15
#define OP_ORI		24
#define OP_X		31
#define OP_PLD		57

#define X_TW		4
#define X_MFCR		19
#define X_LDX		21
#define X_SUBF		40
#define X_ADD		266
#define X_OR		444

#define DS_UPDATE	1
#define TO_EQUAL	4
#define TO_ALWAYS	31
#define CR0_SO		3

#define RT_FIELD	(31 << 21)

static inline bool is_x(u32 insn, unsigned int xop)
{
	return get_op(insn) == OP_X && get_xop(insn) == xop;
}

static inline long ds_field(u32 insn)
{
	return (s16)(insn & ~3);
}

static inline bool is_ld(u32 insn)
{
	return get_op(insn) == OP_LD && !(insn & 3);
}

static inline bool is_std(u32 insn)
{
	return get_op(insn) == OP_STD && !(insn & 3);
}

static inline bool is_stdu(u32 insn)
{
	return get_op(insn) == OP_STD && (insn & 3) == DS_UPDATE;
}

static inline bool is_mr(u32 insn)
{
	return is_x(insn, X_OR) && get_rs(insn) == get_rb(insn);
}

static inline bool is_mflr(u32 insn)
{
	return (insn & ~RT_FIELD) == PPC_RAW_MFLR(0);
}

static inline bool is_mtlr(u32 insn)
{
	return (insn & ~RT_FIELD) == PPC_RAW_MTLR(0);
}

static inline bool is_mtctr(u32 insn)
{
	return (insn & ~RT_FIELD) == PPC_RAW_MTCTR(0);
}

static inline bool is_scv(u32 insn)
{
	return get_op(insn) == OP_SC && (insn & 3) == 1;
}

/* Stores a word below the stack pointer, and moves the stack pointer there */
static inline bool is_push(u32 insn)
{
	return (is_stdu(insn) || is_x(insn, OP_31_XOP_STDUX)) && get_ra(insn) == _R1;
}

/* Opcode 0 is a traceback table, a jump table or padding. */
static inline bool always_traps(u32 insn)
{
	if (!is_x(insn, X_TW))
		return !get_op(insn);
	return get_rt(insn) == TO_ALWAYS ||
	       ((get_rt(insn) & TO_EQUAL) && get_ra(insn) == get_rb(insn));
}

/* Is the next instruction reached only from somewhere else? */
static inline bool ends_block(u32 insn)
{
	if (!is_branch(insn))
		return always_traps(insn);
	return !branch_is_conditional(insn) && !(insn & INSN_LK);
}

/* GCC puts a switch's table, of offsets from its start, right after the jump. */
static inline bool is_table_entry(u32 word)
{
	return word && !(word % INSN_SIZE) && word + SZ_1M < SZ_2M;
}

u32 ustack_gprs_written(u32 insn);

#endif /* _POWERPC_USTACK_INSN_H */
