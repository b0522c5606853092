/* SPDX-License-Identifier: GPL-2.0 */
/* 64-bit powerpc with the ELFv2 ABI. ../arch.h describes each name. */
#ifndef SELFTESTS_PERF_EVENTS_ARCH_PPC64_H
#define SELFTESTS_PERF_EVENTS_ARCH_PPC64_H

#define HAS_EXACT_CHAINS	1
#define HAS_RESERVATIONS	1
#define LOOKS_AHEAD		0
#define REPORTS_TRAMPOLINE	1
#define CONFIRMS_TRAMPOLINE	0
#define HAS_OWN_RESTORER	0
#define HAS_LOOKALIKE_CALL	0
#define HAS_ODD_FRAMES		1

#define USER_MARKERS		2

#define MSR_SE_AND_BE		0x600

#define CONTEXT_IP(uc)		((uc)->uc_mcontext.gp_regs[32])
#define CONTEXT_SP(uc)		((uc)->uc_mcontext.gp_regs[1])
#define CONTEXT_LINK(uc)	((uc)->uc_mcontext.gp_regs[36])
#define CONTEXT_IS_STEPPING(uc)	((uc)->uc_mcontext.gp_regs[33] & MSR_SE_AND_BE)
#define BPF_REGS_IP		nip
#define BPF_REGS_STATUS		msr
#define SAMPLE_REG_IP		32
#define SAMPLE_REG_SP		1
#define SAMPLE_REG_ARGUMENT(n)	(3 + (n))
#define GET_SP(sp)		asm volatile("mr %0,1" : "=r" (sp))
#define GET_THREAD_POINTER(p)	asm volatile("mr %0,13" : "=r" (p))

#define DIRECT_CALL_SIZE	4
#define INDIRECT_CALL_SIZE	4
#define LOCAL_ENTRY_OFFSET	8
#define VDSO_CLOCK_GETTIME	"__kernel_clock_gettime"

#define NOTE_1F		"bcl 20,31,0f; 0: mflr 9; addi 9,9,1f-0b; std 9,0(%0);"

#define INLINE_STORE(ip, addr)							\
	asm volatile(NOTE_1F "1: stb 9,0(%1)"					\
		     : : "b" (ip), "b" (addr) : "r9", "lr", "memory")

#define INLINE_SYSCALL(ip, nr, a, b, c)						\
do {										\
	unsigned long args_[] = { nr, a, b, c };				\
										\
	asm volatile(NOTE_1F							\
		     "ld 0,0(%1); ld 3,8(%1); ld 4,16(%1); ld 5,24(%1); sc; 1:"	\
		     : : "b" (ip), "b" (args_)					\
		     : "r0", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11",	\
		       "r12", "cr0", "ctr", "xer", "lr", "memory");		\
} while (0)

#endif
