/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A software branch stack back end for CPUs that cannot trap after a branch. It
 * provides the arch_sw_branch_*() functions from a look-ahead and a breakpoint.
 */
#ifndef _LINUX_PERF_SW_BRANCH_LEG_H
#define _LINUX_PERF_SW_BRANCH_LEG_H

#include <linux/perf_look_ahead.h>
#include <linux/perf_sw_branch.h>

enum leg_way {
	LEG_NO_WAY,	/* the burst has to end */
	LEG_PASS,	/* the task goes on at @next, with no branch */
	LEG_LEAP,	/* it is likely to come to @next, by branches that are not known */
	LEG_STEP,	/* it is a branch, and only the CPU can tell where it goes */
};

/**
 * struct leg_obstacle - an instruction that the interpreter cannot get past
 * @way:	what to do about it
 * @next:	where to stop; for %LEG_STEP, the instruction after the branch
 * @type:	the PERF_BR_* type of that branch
 */
struct leg_obstacle {
	enum leg_way way;
	unsigned long next;
	unsigned int type;
};

/**
 * perf_sw_branch_stopped() - report the trap of a stop or of a step
 * @regs:	the user registers
 *
 * Interrupts must be off, and perf_sw_branch_armed() true.
 */
void perf_sw_branch_stopped(struct pt_regs *regs);

/* The architecture supplies these. Interrupts are off. */

/**
 * arch_leg_begin() - get this CPU's leg, and the current task's registers for it
 * @regs:	the user registers
 * @values:	gets them, in the interpreter's order
 *
 * Return: the leg with its instruction set filled in, or NULL if the interpreter
 * does not fit the task.
 */
struct look_ahead *arch_leg_begin(struct pt_regs *regs, u64 *values);

/**
 * arch_leg_is_watched() - may a read of user memory trigger a watchpoint?
 *
 * No stop is set when this is called, though a back end may not yet have released
 * the breakpoint of the last.
 */
bool arch_leg_is_watched(void);

/**
 * arch_leg_examine() - say how to get past an instruction
 * @la:		a leg that has no stop, with its ip at its start, for look_ahead_fetch()
 *
 * Return: the answer. If the code cannot be fetched, that is %LEG_NO_WAY.
 */
struct leg_obstacle arch_leg_examine(struct look_ahead *la);

/**
 * arch_leg_set_stop() - make the current task trap before it runs an instruction
 * @regs:	the user registers
 * @ip:		a user address
 *
 * Return: false if no breakpoint is free.
 */
bool arch_leg_set_stop(struct pt_regs *regs, unsigned long ip);

/**
 * arch_leg_set_step() - make the current task trap after its next instruction
 * @regs:	the user registers
 *
 * It is called only for %LEG_STEP.
 *
 * Return: false to refuse.
 */
bool arch_leg_set_step(struct pt_regs *regs);

/**
 * arch_leg_clear() - undo either of those
 * @regs:	the user registers
 *
 * Return: false if the breakpoint had been taken away for another use.
 */
bool arch_leg_clear(struct pt_regs *regs);

#endif /* _LINUX_PERF_SW_BRANCH_LEG_H */
