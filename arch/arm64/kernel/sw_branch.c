// SPDX-License-Identifier: GPL-2.0
/*
 * Software branch stack back end: a leg's stop is a borrowed hardware breakpoint
 *
 * Every branch depends only on registers, so nothing is ever stepped. A breakpoint
 * leaves PSTATE as it is, and with it the branch type that BTI checks and any step
 * over an event's breakpoint.
 */

#include <linux/kernel_stat.h>
#include <linux/percpu.h>
#include <linux/perf_sw_branch_leg.h>
#include <asm/insn-def.h>
#include <asm/look_ahead.h>
#include <asm/pointer_auth.h>
#include <asm/ptrace.h>
#include <asm/sw_branch.h>

#define NO_SLOT		(-1)

static DEFINE_PER_CPU(int, borrowed) = NO_SLOT;
static DEFINE_PER_CPU(unsigned long, irqs_when_armed);
static DEFINE_PER_CPU(struct arm64_look_ahead, arm64_leg) = { .la.arch = &arm64_look_ahead_arch };

struct look_ahead *arch_leg_begin(struct pt_regs *regs, u64 *values)
{
	struct arm64_look_ahead *leg = this_cpu_ptr(&arm64_leg);

	if (compat_user_mode(regs))
		return NULL;
	memcpy(values, regs->regs, sizeof(regs->regs));
	values[ARM64_LA_SP] = regs->sp;
	values[ARM64_LA_NZCV] = regs->pstate & (PSR_N_BIT | PSR_Z_BIT | PSR_C_BIT | PSR_V_BIT);
	values[ARM64_LA_TPIDR] = read_sysreg(tpidr_el0);
	leg->pac_mask = ptrauth_user_pac_mask();
	/* In streaming mode the length is another, and only a task that uses SME can be in it. */
	leg->sve_bytes = test_thread_flag(TIF_SME) ? 0 : thread_get_sve_vl(&current->thread);
	leg->interrupted = kstat_this_cpu->irqs_sum != __this_cpu_read(irqs_when_armed);
	return &leg->la;
}

bool arch_leg_is_watched(void)
{
	return read_sysreg(mdscr_el1) & MDSCR_EL1_MDE;
}

bool arch_leg_set_stop(struct pt_regs *regs, unsigned long ip)
{
	int slot = IS_ALIGNED(ip, AARCH64_INSN_SIZE) ? hw_breakpoint_borrow(ip) : -EINVAL;

	if (slot < 0)
		return false;
	__this_cpu_write(borrowed, slot);
	/* The leap over a retry may have to be armed again before the task runs. */
	if (!__this_cpu_read(arm64_leg.refused_retry))
		__this_cpu_write(irqs_when_armed, kstat_this_cpu->irqs_sum);
	return true;
}

bool arch_leg_set_step(struct pt_regs *regs)
{
	return false;
}

bool arch_leg_clear(struct pt_regs *regs)
{
	int slot = __this_cpu_read(borrowed);

	if (slot == NO_SLOT)
		return false;
	__this_cpu_write(borrowed, NO_SLOT);
	hw_breakpoint_return(slot);
	return true;
}

void __sw_branch_yield(int slot)
{
	if (__this_cpu_read(borrowed) == slot)
		arch_leg_clear(NULL);
}

/* An interrupt may have settled the leg since the exception, and an event may have caused that. */
void __sw_branch_breakpoint(struct pt_regs *regs)
{
	guard(irqsave)();
	if (__this_cpu_read(borrowed) != NO_SLOT)
		perf_sw_branch_stopped(regs);
}
