/* SPDX-License-Identifier: GPL-2.0 */
/* x86-64. ../arch.h describes each name. */
#ifndef SELFTESTS_PERF_EVENTS_ARCH_X86_64_H
#define SELFTESTS_PERF_EVENTS_ARCH_X86_64_H

#define HAS_EXACT_CHAINS	0
#define HAS_RESERVATIONS	0
#define LOOKS_AHEAD		1
#define REPORTS_TRAMPOLINE	1
#define HAS_OWN_RESTORER	0
#define HAS_LOOKALIKE_CALL	0
#define HAS_ODD_FRAMES		0

#define USER_MARKERS		1

#define TRAP_FLAG		0x100
#define RESUME_FLAG		0x10000

#define CONTEXT_IP(uc)		((uc)->uc_mcontext.gregs[REG_RIP])
#define CONTEXT_IS_STEPPING(uc)	((uc)->uc_mcontext.gregs[REG_EFL] & TRAP_FLAG)
#define SAMPLE_REG_IP		8
#define SAMPLE_REG_SP		7
/* Only the first three are in this order. */
#define SAMPLE_REG_ARGUMENT(n)	(5 - (n))
#define GET_THREAD_POINTER(p)	asm volatile("mov %%fs:0,%0" : "=r" (p))

#define LOCAL_ENTRY_OFFSET	0
#define BREAKPOINT_LENGTH	8

#define NOTE_1F		"lea 1f(%%rip),%%rax; mov %%rax,(%0);"

#define INLINE_STORE(ip, addr)							\
	asm volatile(NOTE_1F "1: movb $1,(%1)" : : "r" (ip), "r" (addr) : "rax", "memory")

#define INLINE_SYSCALL(ip, nr, a, b, c)						\
do {										\
	unsigned long args_[] = { nr, a, b, c };				\
										\
	asm volatile(NOTE_1F "mov (%1),%%rax; mov 8(%1),%%rdi; mov 16(%1),%%rsi;"	\
		     "mov 24(%1),%%rdx; syscall; 1:"				\
		     : : "r" (ip), "r" (args_)					\
		     : "rax", "rcx", "rdx", "rsi", "rdi", "r11", "memory");	\
} while (0)

#endif
