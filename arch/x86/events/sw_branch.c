// SPDX-License-Identifier: GPL-2.0
/*
 * Software branch stack back end: a leg's stop is a borrowed debug register
 *
 * The trap flag is set only for a branch that the look-ahead cannot follow. No such
 * instruction copies the flags, so the program cannot see it.
 */

#include <linux/percpu.h>
#include <linux/perf_sw_branch_leg.h>
#include <asm/debugreg.h>
#include <asm/fsgsbase.h>
#include <asm/hw_breakpoint.h>
#include <asm/look_ahead.h>
#include <asm/ptrace.h>
#include <asm/sw_branch.h>

enum trap { NO_TRAP, STOP, STEP };

/**
 * struct armed - how a CPU will trap
 * @trap:	%NO_TRAP also once the debug register has been taken away
 * @slot:	that register, for %STOP
 * @borrowed:	it is still enabled, which outlasts %STOP only while @stopped
 * @stopped:	a trap is being handled. In a loop, the next stop is at the same address.
 * @ip:		the register's address
 */
struct armed {
	enum trap trap;
	int slot;
	bool borrowed;
	bool stopped;
	unsigned long ip;
};

static DEFINE_PER_CPU(struct armed, armed);
static DEFINE_PER_CPU(struct x86_look_ahead, x86_leg) = { .la.arch = &x86_look_ahead_arch };

struct look_ahead *arch_leg_begin(struct pt_regs *regs, u64 *values)
{
	const u64 in_order[X86_LA_NR_REGS] = {
		regs->ax, regs->cx, regs->dx, regs->bx, regs->sp, regs->bp, regs->si, regs->di,
		regs->r8, regs->r9, regs->r10, regs->r11, regs->r12, regs->r13, regs->r14,
		regs->r15, regs->flags & ~X86_EFLAGS_RF,
		x86_fsbase_read_cpu(), x86_gsbase_read_cpu_inactive(),
	};

	/* The program, or a uprobe, may be stepping. */
	if (!user_64bit_mode(regs) || regs->flags & X86_EFLAGS_TF)
		return NULL;
	memcpy(values, in_order, sizeof(in_order));
	return this_cpu_ptr(&x86_leg.la);
}

/* The enable bits of the debug registers that events use */
static unsigned long others_enabled(void)
{
	unsigned long bits = __this_cpu_read(cpu_dr7) & DR_GLOBAL_ENABLE_MASK;

	if (__this_cpu_read(armed.borrowed))
		bits &= ~(DR_GLOBAL_ENABLE << __this_cpu_read(armed.slot) * DR_ENABLE_SIZE);
	return bits;
}

bool arch_leg_is_watched(void)
{
	return others_enabled();
}

static bool is_in_use(int slot)
{
	return others_enabled() & DR_GLOBAL_ENABLE << slot * DR_ENABLE_SIZE;
}

static bool is_for_instruction(int slot)
{
	unsigned int len, type;

	decode_dr7(__this_cpu_read(cpu_dr7), slot, &len, &type);
	return type == X86_BREAKPOINT_EXECUTE;
}

/* Is there an instruction breakpoint at @ip, in one of the registers that @dr6 names? */
static bool has_breakpoint_at(unsigned long ip, unsigned long dr6)
{
	unsigned long addr;

	for (int slot = 0; slot < HBP_NUM; slot++) {
		if (!(dr6 & DR_TRAP0 << slot) || !is_in_use(slot) || !is_for_instruction(slot))
			continue;
		get_debugreg(addr, slot);
		if (addr == ip)
			return true;
	}
	return false;
}

static void return_register(struct armed *how)
{
	if (how->borrowed)
		hw_breakpoint_return(how->slot);
	how->borrowed = false;
}

bool arch_leg_set_stop(struct pt_regs *regs, unsigned long ip)
{
	struct armed *how = this_cpu_ptr(&armed);

	/* The resume flag lasts for one instruction, and hides every breakpoint on it. */
	if (ip == regs->ip && !(regs->flags & X86_EFLAGS_RF)) {
		if (has_breakpoint_at(ip, DR_TRAP_BITS))
			return false;
		regs->flags |= X86_EFLAGS_RF;
	}

	/* A hypervisor may intercept each write to a debug register. */
	if (!how->borrowed || how->ip != ip) {
		int slot;

		return_register(how);
		slot = hw_breakpoint_borrow(ip);
		if (slot < 0)
			return false;
		how->slot = slot;
		how->ip = ip;
		how->borrowed = true;
	}
	how->trap = STOP;
	return true;
}

bool arch_leg_set_step(struct pt_regs *regs)
{
	regs->flags |= X86_EFLAGS_TF;
	__this_cpu_write(armed.trap, STEP);
	return true;
}

bool arch_leg_clear(struct pt_regs *regs)
{
	struct armed *how = this_cpu_ptr(&armed);
	enum trap was = how->trap;

	how->trap = NO_TRAP;
	if (!how->stopped)
		return_register(how);
	if (was == STEP)
		regs->flags &= ~X86_EFLAGS_TF;
	return was != NO_TRAP;
}

void __sw_branch_yield(int slot)
{
	struct armed *how = this_cpu_ptr(&armed);

	if (!how->borrowed || how->slot != slot)
		return;
	return_register(how);
	if (how->trap == STOP)
		how->trap = NO_TRAP;
}

/*
 * DR6 may name a register that is disabled, or an instruction breakpoint that has
 * yet to strike after a step. Either would become a SIGTRAP.
 */
static unsigned long false_matches(enum trap trap)
{
	unsigned long bits = 0;

	for (int slot = 0; slot < HBP_NUM; slot++) {
		if (!is_in_use(slot) || (trap == STEP && is_for_instruction(slot)))
			bits |= DR_TRAP0 << slot;
	}
	return bits;
}

static void report_stop(struct armed *how, struct pt_regs *regs)
{
	how->stopped = true;
	perf_sw_branch_stopped(regs);
	how->stopped = false;
	if (how->trap != STOP)
		return_register(how);
}

bool __sw_branch_debug(struct pt_regs *regs, unsigned long *dr6)
{
	struct armed *how = this_cpu_ptr(&armed);
	unsigned long ours = how->trap == STEP ? DR_STEP : DR_TRAP0 << how->slot;

	if (how->trap != NO_TRAP && *dr6 & ours) {
		*dr6 &= ~(ours | false_matches(how->trap));
		/* An event's breakpoint has struck too, and its handler would do this. */
		if (how->trap == STOP && has_breakpoint_at(regs->ip, *dr6))
			regs->flags |= X86_EFLAGS_RF;
		report_stop(how, regs);
		if (!*dr6)
			return true;
	}
	perf_sw_branch_pause(regs->ip);
	return false;
}
