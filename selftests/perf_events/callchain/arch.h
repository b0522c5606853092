/* SPDX-License-Identifier: GPL-2.0 */
/* What the call chain tests need to know about each architecture */
#ifndef SELFTESTS_CALLCHAIN_ARCH_H
#define SELFTESTS_CALLCHAIN_ARCH_H

#include <ucontext.h>

#if defined(__s390x__)

#define HAS_LINK_REGISTER_SLOT	0
#define REPORTS_TRAMPOLINE	1
#define CONTEXT_IP(uc)		((uc)->uc_mcontext.psw.addr)
#define CONTEXT_SP(uc)		((uc)->uc_mcontext.gregs[15])
#define GET_SP(sp)		asm volatile("lgr %0,%%r15" : "=d" (sp))

/* A system call from the caller's own frame. *@next gets the address after it. */
#define INLINE_SYSCALL(next, nr, a, b, c)					\
do {										\
	unsigned long args_[] = { nr, a, b, c };				\
										\
	asm volatile("larl %%r1,1f; stg %%r1,0(%0); lmg %%r1,%%r4,0(%1); svc 0; 1:"	\
		     : : "a" (next), "a" (args_) : "1", "2", "3", "4", "cc", "memory");	\
} while (0)

/* A store to @addr. *@ip gets its address. */
#define INLINE_STORE(ip, addr)							\
	asm volatile("larl %%r1,1f; stg %%r1,0(%0); 1: mvi 0(%1),1"		\
		     : : "a" (ip), "a" (addr) : "1", "memory")

#define SA_RESTORER		0x04000000

/* In signals_s390.S. The handler stores to frameless_page from its second instruction. */
void own_restorer(void);
void frameless_handler(int sig);
extern char *frameless_page;

#elif defined(__powerpc64__)

/* The entry after an interrupted address is the link register, stale or not. */
#define HAS_LINK_REGISTER_SLOT	1
#define REPORTS_TRAMPOLINE	1
#define CONTEXT_IP(uc)		((uc)->uc_mcontext.gp_regs[32])
#define CONTEXT_SP(uc)		((uc)->uc_mcontext.gp_regs[1])
#define GET_SP(sp)		asm volatile("mr %0,1" : "=r" (sp))

#define ADDRESS_OF_1F		"bcl 20,31,0f; 0: mflr 9; addi 9,9,1f-0b; std 9,0(%0);"

#define INLINE_SYSCALL(next, nr, a, b, c)					\
do {										\
	unsigned long args_[] = { nr, a, b, c };				\
										\
	asm volatile(ADDRESS_OF_1F						\
		     "ld 0,0(%1); ld 3,8(%1); ld 4,16(%1); ld 5,24(%1); sc; 1:"	\
		     : : "b" (next), "b" (args_)				\
		     : "r0", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11",	\
		       "r12", "cr0", "ctr", "xer", "lr", "memory");		\
} while (0)

#define INLINE_STORE(ip, addr)							\
	asm volatile(ADDRESS_OF_1F "1: stb 9,0(%1)"				\
		     : : "b" (ip), "b" (addr) : "r9", "lr", "memory")

#else
#error "The call chain tests do not know this architecture"
#endif

#endif
