// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <asm/ptrace.h>

#include "cpu.h"
#include "tracee.h"

#define NZCV		(PSR_N_BIT | PSR_Z_BIT | PSR_C_BIT | PSR_V_BIT)
/* A user pointer with no tag, and every other bit */
#define ALL_SET		GENMASK_ULL(54, 0)
/* In DBGBCR: enabled, for EL0, on a whole instruction */
#define BREAK_CONTROL	(1 | 2 << 1 | 0xf << 5)

void cpu_describe(struct arch_leg *leg)
{
	int length = prctl(PR_SVE_GET_VL);
	u64 stripped;

	/* This is xpaclri, which leaves every bit alone if pointers are never signed. */
	asm("mov x30, %1; hint #7; mov %0, x30" : "=r" (stripped) : "r" (ALL_SET) : "x30");
	leg->pac_mask = stripped ^ ALL_SET;
	leg->sve_bytes = length < 0 ? 0 : length & PR_SVE_VL_LEN_MASK;
}

u64 cpu_ip(void)
{
	return tracee.regs.pc;
}

void cpu_get_regs(u64 regs[NR_REGS])
{
	memcpy(regs, tracee.regs.regs, sizeof(tracee.regs.regs));
	regs[ARM64_LA_SP] = tracee.regs.sp;
	regs[ARM64_LA_NZCV] = tracee.regs.pstate & NZCV;
	tracee_regset(PTRACE_GETREGSET, NT_ARM_TLS, &regs[ARM64_LA_TPIDR], sizeof(*regs));
}

void cpu_set_regs(u64 ip, const u64 regs[NR_REGS])
{
	u64 tpidr = regs[ARM64_LA_TPIDR];

	memcpy(tracee.regs.regs, regs, sizeof(tracee.regs.regs));
	tracee.regs.sp = regs[ARM64_LA_SP];
	tracee.regs.pc = ip;
	tracee.regs.pstate = regs[ARM64_LA_NZCV] & NZCV;
	tracee_set_regs();
	tracee_regset(PTRACE_SETREGSET, NT_ARM_TLS, &tpidr, sizeof(tpidr));
}

bool cpu_has_word(unsigned int nr)
{
	return true;
}

void cpu_get_words(u64 words[NR_WORDS])
{
	tracee_regset(PTRACE_GETREGSET, NT_PRFPREG, words, NR_WORDS * sizeof(*words));
}

/* The control and status registers are cleared. */
void cpu_set_words(const u64 words[NR_WORDS])
{
	struct user_fpsimd_state state = {};

	memcpy(state.vregs, words, sizeof(state.vregs));
	tracee_regset(PTRACE_SETREGSET, NT_PRFPREG, &state, sizeof(state));
}

/* arm64 moves the task back before its tracer sees it. */
bool cpu_will_restart(void)
{
	return false;
}

void cpu_move_breakpoint(u64 old, u64 ip)
{
	struct user_hwdebug_state state = { .dbg_regs = { { ip, ip ? BREAK_CONTROL : 0 } } };

	tracee_regset(PTRACE_SETREGSET, NT_ARM_HW_BREAK, &state,
		      offsetof(struct user_hwdebug_state, dbg_regs[1]));
}
