/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the tests need to know about the architecture
 *
 * To add one, write arch/NAME.h and arch/NAME.mk, name the header below, and
 * give each directory its *_NAME.S. The header defines all of these, except that
 * those with a star are needed only with HAS_EXACT_CHAINS.
 *
 * Capabilities, as 0 or 1:
 *
 * HAS_EXACT_CHAINS		a user chain is right at any instruction, so call-stack mode exists
 * HAS_RESERVATIONS		an atomic is a load, and a store that any interrupt makes fail
 * LOOKS_AHEAD			branch stacks come from interpreting the program
 * REPORTS_TRAMPOLINE		a chain has a handler's return address into the signal trampoline
 * CONFIRMS_TRAMPOLINE*		it may lack that address if the signal frame is forged
 * HAS_OWN_RESTORER		a program may supply the trampoline, with SA_RESTORER
 * HAS_LOOKALIKE_CALL		the bytes before a return address can be read as two calls
 * HAS_ODD_FRAMES		the branch workload has odd_frames()
 *
 * USER_MARKERS is how many times PERF_CONTEXT_USER comes before a chain's user part.
 *
 * Registers:
 *
 * CONTEXT_IP(uc), CONTEXT_SP(uc)*, CONTEXT_LINK(uc)*	in a ucontext_t, as lvalues
 * CONTEXT_IS_STEPPING(uc)	whether it has a bit set that traps after branches
 * BPF_REGS_IP*, BPF_REGS_STATUS*	members of bpf_user_pt_regs_t
 * SAMPLE_REG_IP, SAMPLE_REG_SP, SAMPLE_REG_ARGUMENT(n)	bit numbers in sample_regs_user
 * GET_SP(sp)*, GET_THREAD_POINTER(pointer)
 *
 * Code:
 *
 * DIRECT_CALL_SIZE*, INDIRECT_CALL_SIZE*	in bytes
 * LOCAL_ENTRY_OFFSET		how far into a function a direct call may land
 * BREAKPOINT_LENGTH		the bp_len of an instruction, only with LOOKS_AHEAD
 * VDSO_CLOCK_GETTIME*		the symbol's name
 * INLINE_STORE(ip, addr)	store to @addr, and put that instruction's address in *@ip
 * INLINE_SYSCALL(ip, nr, a, b, c)	make a system call, and put the next address in *@ip
 *
 * The last two stay in their caller's frame.
 */
#ifndef SELFTESTS_PERF_EVENTS_ARCH_H
#define SELFTESTS_PERF_EVENTS_ARCH_H

#ifndef __ASSEMBLER__
#include <ucontext.h>
#endif

#if defined(__s390x__)
#include "arch/s390.h"
#elif defined(__powerpc64__) && _CALL_ELF == 2
#include "arch/ppc64.h"
#elif defined(__x86_64__)
#include "arch/x86_64.h"
#elif defined(__aarch64__)
#include "arch/arm64.h"
#else
#error "The perf_events tests have no header for this architecture"
#endif

#endif
