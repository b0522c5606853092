/* SPDX-License-Identifier: GPL-2.0 */
/* The little that the walker takes from the kernel's headers, for user space. */
#ifndef WALKCHECK_KERNEL_H
#define WALKCHECK_KERNEL_H

#include <string.h>

#include "util.h"

#define BIT_ULL(nr)	(1ULL << (nr))
#define SZ_1M		0x100000
#define SZ_2M		0x200000
#define noinline	__attribute__((__noinline__))
#define min(a, b)	((a) < (b) ? (a) : (b))
#define max(a, b)	((a) > (b) ? (a) : (b))

typedef uint16_t u16;
typedef int16_t s16;
typedef int32_t s32;

#define THREAD_SIZE	(16 * SZ_1M)
#define __uninitialized
#define is_kernel_addr(addr)	((addr) != 0)
#define is_vmalloc_or_module_addr(addr)	(!(addr))
#define is_kprobe_insn_slot(addr)	((addr) == 0)
#define is_kprobe_optinsn_slot(addr)	((addr) == 0)
/* Files share addresses here, so no answer may be kept. */
#define is_kernel_text(addr)	((addr) == 0)
#define DEFINE_PER_CPU(type, name)	type name
#define raw_cpu_ptr(ptr)	(ptr)
#define READ_ONCE(x)		(x)
#define WRITE_ONCE(x, value)	((x) = (value))
#define rcu_read_lock()
#define rcu_read_unlock()
#define get_kprobe(addr)	((void)(addr), NULL)
#define kprobe_ftrace(probe)	(!(probe))
#define kprobe_gone(probe)	(!(probe))
#define pagefault_disable()
#define pagefault_enable()
#define __get_kernel_nofault(to, from, type, label) \
	do { if (!read_kernel_word(from, to)) goto label; } while (0)
#define get_kernel_nofault(to, from)	(!read_kernel_word((unsigned long)(from), &(to)))

struct kprobe {
	u32 opcode;
};

bool read_kernel_word(unsigned long addr, u32 *word);
int kernel_text_address(unsigned long addr);
int kallsyms_lookup_size_offset(unsigned long addr, unsigned long *size, unsigned long *offset);

#define sign_extend64(value, top)	sign_extend(value, (top) + 1)

#define get_op(insn)	((insn) >> 26)
#define get_xop(insn)	((insn) >> 1 & 1023)
#define get_rt(insn)	((insn) >> 21 & 31)
#define get_rs(insn)	get_rt(insn)
#define get_ra(insn)	((insn) >> 16 & 31)
#define get_rb(insn)	((insn) >> 11 & 31)

enum { _R0, _R1, _R2, _R11 = 11, _R12, _R30 = 30, _R31 };

#define OP_PREFIX	1
#define OP_SC		17
#define OP_LFD		50
#define OP_STFD		54
#define OP_LD		58
#define OP_STD		62
#define OP_31_XOP_LVX	103
#define OP_31_XOP_STDUX	181
#define OP_31_XOP_STVX	231

#define D_FORM(op, rt, ra, d)		((u32)(op) << 26 | (rt) << 21 | (ra) << 16 | (u16)(d))
#define PPC_RAW_ADDI(rt, ra, i)		D_FORM(14, rt, ra, i)
#define PPC_RAW_ADDIS(rt, ra, i)	D_FORM(15, rt, ra, i)
#define PPC_RAW_LI(rt, i)		PPC_RAW_ADDI(rt, 0, i)
#define PPC_RAW_NOP()			D_FORM(24, 0, 0, 0)
#define PPC_RAW_LD(rt, ra, d)		D_FORM(OP_LD, rt, ra, d)
#define PPC_RAW_MR(ra, rs)		D_FORM(31, rs, ra, (rs) << 11 | 444 << 1)
#define PPC_RAW_XOR(ra, rs, rb)		D_FORM(31, rs, ra, (rb) << 11 | 316 << 1)
#define PPC_RAW_MFLR(rt)		D_FORM(31, rt, 8, 339 << 1)
#define PPC_RAW_MTLR(rs)		D_FORM(31, rs, 8, 467 << 1)
#define PPC_RAW_MTCTR(rs)		D_FORM(31, rs, 9, 467 << 1)
#define PPC_RAW_BCTRL()			D_FORM(19, 20, 0, 528 << 1 | 1)
#define PPC_RAW_BLR()			D_FORM(19, 20, 0, 16 << 1)

#endif
