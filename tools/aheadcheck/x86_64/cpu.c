// SPDX-License-Identifier: GPL-2.0
#include <cpuid.h>
#include <elf.h>
#include <sys/ptrace.h>
#include <asm/processor-flags.h>

#include "cpu.h"
#include "tracee.h"

/* CF, PF, AF, ZF, SF, DF and OF */
#define USER_FLAGS	0xcd5

/* In the layout of XSAVE */
#define XMM_OFFSET	160
#define XSTATE_BV	512
enum component { X87, SSE, YMM, OPMASK = 5, HI16_ZMM = 7 };

#define REG(name)	(&tracee.regs.name)

static unsigned long long *const in_order[NR_REGS] = {
	REG(rax), REG(rcx), REG(rdx), REG(rbx), REG(rsp), REG(rbp), REG(rsi), REG(rdi),
	REG(r8), REG(r9), REG(r10), REG(r11), REG(r12), REG(r13), REG(r14), REG(r15),
	REG(eflags), REG(fs_base), REG(gs_base),
};

/* Where each word is in that layout, or 0; the components that hold them; and their end */
static unsigned int offsets[NR_WORDS], components, xsave_size = XSTATE_BV;

static unsigned int find_component(enum component nr)
{
	unsigned int size, offset, cx, dx;

	__cpuid_count(0xd, nr, size, offset, cx, dx);
	components |= BIT(nr);
	xsave_size = MAX(xsave_size, offset + size);
	return offset;
}

static void find_words(void)
{
	unsigned int ymm = __builtin_cpu_supports("avx") ? find_component(YMM) : 0;
	unsigned int high, opmask;

	for (int i = 0; i < 16 * 4; i++) {
		unsigned int base = i % 4 < 2 ? XMM_OFFSET : ymm;

		offsets[i] = base ? base + i / 4 * 16 + i % 2 * 8 : 0;
	}
	if (!__builtin_cpu_supports("avx512bw"))
		return;
	high = find_component(HI16_ZMM);
	opmask = find_component(OPMASK);
	for (int i = 0; i < 16 * 4; i++)
		offsets[16 * 4 + i] = high + i / 4 * 64 + i % 4 * 8;
	for (int i = 0; i < X86_LA_NR_MASKS; i++)
		offsets[NR_VECTOR_WORDS + i] = opmask + 8 * i;
}

void cpu_describe(struct arch_leg *leg)
{
	find_words();
}

u64 cpu_ip(void)
{
	return tracee.regs.rip;
}

void cpu_get_regs(u64 regs[NR_REGS])
{
	for (int i = 0; i < NR_REGS; i++)
		regs[i] = *in_order[i];
}

void cpu_set_regs(u64 ip, const u64 regs[NR_REGS])
{
	u64 kept = tracee.regs.eflags & ~USER_FLAGS;

	for (int i = 0; i < NR_REGS; i++)
		*in_order[i] = regs[i];
	tracee.regs.eflags = kept | (regs[FLAGS_REG] & USER_FLAGS);
	tracee.regs.rip = ip;
	tracee.regs.orig_rax = -1;
	tracee_set_regs();
}

bool cpu_has_word(unsigned int nr)
{
	return offsets[nr];
}

static int fpu_regset(void)
{
	return components ? NT_X86_XSTATE : NT_PRFPREG;
}

void cpu_get_words(u64 words[NR_WORDS])
{
	u8 state[xsave_size];

	tracee_regset(PTRACE_GETREGSET, fpu_regset(), state, sizeof(state));
	for (int i = 0; i < NR_WORDS; i++)
		memcpy(&words[i], state + offsets[i], sizeof(*words));
}

/* The rest of the FPU goes back to how it was at the first call. */
void cpu_set_words(const u64 words[NR_WORDS])
{
	static u8 state[1 << 15];
	static size_t size;

	if (!size) {
		size = tracee_regset(PTRACE_GETREGSET, fpu_regset(), state, sizeof(state));
		state[XSTATE_BV] |= BIT(X87) | BIT(SSE) | components;
	}
	for (int i = 0; i < NR_WORDS; i++) {
		if (offsets[i])
			memcpy(state + offsets[i], &words[i], sizeof(*words));
	}
	tracee_regset(PTRACE_SETREGSET, fpu_regset(), state, size);
}

bool cpu_will_restart(void)
{
	return (s64)tracee.regs.orig_rax >= 0 && -tracee.regs.rax >= 512 && -tracee.regs.rax <= 516;
}

static void set_debug_register(int nr, u64 value)
{
	tracee_request(PTRACE_POKEUSER, offsetof(struct user, u_debugreg[nr]), (void *)value);
}

void cpu_move_breakpoint(u64 old, u64 ip)
{
	if (ip && ip != old)
		set_debug_register(0, ip);
	if (!ip != !old)
		set_debug_register(7, !!ip);
	if (ip == tracee.regs.rip && !(tracee.regs.eflags & X86_EFLAGS_RF)) {
		tracee.regs.eflags |= X86_EFLAGS_RF;
		tracee_set_regs();
	}
}
