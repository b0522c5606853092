/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _POWERPC_PERF_SW_BRANCH_H
#define _POWERPC_PERF_SW_BRANCH_H

#include <linux/perf_event.h>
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

static __always_inline unsigned int sw_branch_type(u32 insn)
{
	bool conditional = branch_is_conditional(insn);

	if (branch_is_call(insn)) {
		if (conditional)
			return PERF_BR_COND_CALL;
		return is_direct_branch(insn) ? PERF_BR_CALL : PERF_BR_IND_CALL;
	}
	if (is_xl(insn, XL_BCLR))
		return conditional ? PERF_BR_COND_RET : PERF_BR_RET;
	if (conditional)
		return PERF_BR_COND;
	return is_direct_branch(insn) ? PERF_BR_UNCOND : PERF_BR_IND;
}

#define CCR_CR0		0xf0000000
#define CCR_CR0_EQ	0x20000000
#define CCR_CR0_SO	0x10000000

#define OP_X		31

/* The extended opcodes of load-and-reserve and store-conditional */
#define X_LWARX		20
#define X_LBARX		52
#define X_LDARX		84
#define X_LHARX		116
#define X_LQARX		276
#define X_STWCX		150
#define X_STQCX		182
#define X_STDCX		214
#define X_STBCX		694
#define X_STHCX		726

/**
 * struct sw_branch_cas - a compare-and-swap, whose branch will lose its reservation
 * @load:	the load-and-reserve
 * @subf:	the subtraction that has replaced the loaded value, or 0
 * @store:	the store-conditional
 * @load_addr:	the address of @load
 * @branch_addr: the address of the branch between them
 * @store_addr:	the address of @store
 * @late:	the store has to wait for the trap after the branch that follows it
 * @old:	what was loaded, once the inner branch has trapped
 */
struct sw_branch_cas {
	u32 load;
	u32 subf;
	u32 store;
	unsigned long load_addr;
	unsigned long branch_addr;
	unsigned long store_addr;
	bool late;
	unsigned long old;
};

bool sw_branch_match_cas(struct sw_branch_cas *cas, unsigned long load_addr,
			 unsigned long branch_addr);
void sw_branch_note_loaded(struct sw_branch_cas *cas, const struct pt_regs *regs);
bool sw_branch_finish_cas(const struct sw_branch_cas *cas, struct pt_regs *regs);

#endif /* _POWERPC_PERF_SW_BRANCH_H */
