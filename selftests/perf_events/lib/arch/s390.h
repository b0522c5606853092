/* SPDX-License-Identifier: GPL-2.0 */
/* 64-bit s390. ../arch.h describes each name. */
#ifndef SELFTESTS_PERF_EVENTS_ARCH_S390_H
#define SELFTESTS_PERF_EVENTS_ARCH_S390_H

#define HAS_EXACT_CHAINS	1
#define HAS_RESERVATIONS	0
#define LOOKS_AHEAD		0
#define REPORTS_TRAMPOLINE	1
#define CONFIRMS_TRAMPOLINE	1
#define HAS_OWN_RESTORER	1
#define HAS_LOOKALIKE_CALL	1
#define HAS_ODD_FRAMES		0

#define USER_MARKERS		1

#define SA_RESTORER		0x04000000
#define PSW_PER_BIT		0x4000000000000000UL

#define CONTEXT_IP(uc)		((uc)->uc_mcontext.psw.addr)
#define CONTEXT_SP(uc)		((uc)->uc_mcontext.gregs[15])
#define CONTEXT_LINK(uc)	((uc)->uc_mcontext.gregs[14])
#define CONTEXT_IS_STEPPING(uc)	((uc)->uc_mcontext.psw.mask & PSW_PER_BIT)
#define BPF_REGS_IP		psw.addr
#define BPF_REGS_STATUS		psw.mask
#define SAMPLE_REG_IP		33
#define SAMPLE_REG_SP		15
#define SAMPLE_REG_ARGUMENT(n)	(2 + (n))
#define GET_SP(sp)		asm volatile("lgr %0,%%r15" : "=d" (sp))
#define GET_THREAD_POINTER(p)	((p) = __builtin_thread_pointer())

#define DIRECT_CALL_SIZE	6
#define INDIRECT_CALL_SIZE	2
#define LOCAL_ENTRY_OFFSET	0
#define VDSO_CLOCK_GETTIME	"__kernel_clock_gettime"

#define INLINE_STORE(ip, addr)							\
	asm volatile("larl %%r1,1f; stg %%r1,0(%0); 1: mvi 0(%1),1"		\
		     : : "a" (ip), "a" (addr) : "1", "memory")

#define INLINE_SYSCALL(ip, nr, a, b, c)						\
do {										\
	unsigned long args_[] = { nr, a, b, c };				\
										\
	asm volatile("larl %%r1,1f; stg %%r1,0(%0); lmg %%r1,%%r4,0(%1); svc 0; 1:"	\
		     : : "a" (ip), "a" (args_) : "1", "2", "3", "4", "cc", "memory");	\
} while (0)

#endif
