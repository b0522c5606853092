/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The signal frame of a 64-bit task, for the code that writes it and the code
 * that unwinds through it.
 */
#ifndef _ASM_POWERPC_SIGFRAME_64_H
#define _ASM_POWERPC_SIGFRAME_64_H

#include <linux/signal.h>
#include <asm/ptrace.h>
#include <asm/sigcontext.h>
#include <asm/ucontext.h>

/* In words: the trampoline's instructions, and those plus its traceback table */
#define TRAMP_TRACEBACK	4
#define TRAMP_SIZE	7

/*
 * Byte offsets into the trampoline, here or in the vDSO. Its first instruction
 * calls the handler, and its second pops the dummy caller frame. A task that
 * is in rt_sigreturn() has its NIP at the end.
 */
#define TRAMP_HANDLER_RETURN	4
#define TRAMP_END		(TRAMP_TRACEBACK * 4)

/*
 * When we have signals to deliver, we set up on the user stack,
 * going down from the original stack pointer:
 *	1) a rt_sigframe struct which contains the ucontext
 *	2) a gap of __SIGNAL_FRAMESIZE bytes which acts as a dummy caller
 *	   frame for the signal handler.
 */
struct rt_sigframe {
	/* sys_rt_sigreturn requires the ucontext be the first field */
	struct ucontext uc;
#ifdef CONFIG_PPC_TRANSACTIONAL_MEM
	struct ucontext uc_transact;
#endif
	unsigned long _unused[2];
	unsigned int tramp[TRAMP_SIZE];
	struct siginfo __user *pinfo;
	void __user *puc;
	struct siginfo info;
	/* New 64 bit little-endian ABI allows redzone of 512 bytes below sp */
	char abigap[USER_REDZONE_SIZE];
} __aligned(16);

#endif /* _ASM_POWERPC_SIGFRAME_64_H */
