/* SPDX-License-Identifier: GPL-2.0 */
/* arm64. ../arch.h describes each name. */
#ifndef SELFTESTS_PERF_EVENTS_ARCH_ARM64_H
#define SELFTESTS_PERF_EVENTS_ARCH_ARM64_H

#define HAS_EXACT_CHAINS	0
#define HAS_RESERVATIONS	1
#define LOOKS_AHEAD		1
#define REPORTS_TRAMPOLINE	1
#define HAS_OWN_RESTORER	0
#define HAS_LOOKALIKE_CALL	0
#define HAS_ODD_FRAMES		0

#define USER_MARKERS		1

#define PSTATE_SS		0x200000

#define CONTEXT_IP(uc)		((uc)->uc_mcontext.pc)
#define CONTEXT_IS_STEPPING(uc)	((uc)->uc_mcontext.pstate & PSTATE_SS)
#define SAMPLE_REG_IP		32
#define SAMPLE_REG_SP		31
#define SAMPLE_REG_ARGUMENT(n)	(n)
#define GET_THREAD_POINTER(p)	((p) = __builtin_thread_pointer())

#define LOCAL_ENTRY_OFFSET	0
#define BREAKPOINT_LENGTH	4

#define NOTE_1F		"adr x8,1f; str x8,[%0];"

#define INLINE_STORE(ip, addr)							\
	asm volatile(NOTE_1F "1: strb w8,[%1]" : : "r" (ip), "r" (addr) : "x8", "memory")

#define INLINE_SYSCALL(ip, nr, a, b, c)						\
do {										\
	unsigned long args_[] = { nr, a, b, c };				\
										\
	asm volatile(NOTE_1F "ldp x8,x0,[%1]; ldp x1,x2,[%1,16]; svc 0; 1:"	\
		     : : "r" (ip), "r" (args_) : "x0", "x1", "x2", "x8", "memory");	\
} while (0)

#endif
