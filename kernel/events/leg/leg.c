// SPDX-License-Identifier: GPL-2.0
/*
 * A burst as a series of legs
 *
 * Arming foresees a leg, and sets a breakpoint at its stop. When the task is next
 * in the kernel, for that or any other reason, the leg is settled: the branches
 * that it has run are replayed to the core as if each had trapped.
 *
 * Everything here runs with interrupts off, on the CPU of the burst's task.
 */

#include <linux/percpu.h>
#include <linux/perf_sw_branch_leg.h>
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "memory.h"

/* The look-ahead's units of work that take as long as a trap */
#define WORK_PER_TRAP	8

enum leg_state {
	SETTLED,
	REPLAYING,	/* the core may arm and disarm, and nothing comes of it */
	FORESEEN,
	OBSTRUCTED,
	FAULTING,	/* the task is about to bring its code in */
};

/**
 * struct leg - the one that a CPU's task is on
 * @state:	how it was armed
 * @paused_at:	where it was settled short of its stop; a leg from there is for the same record
 * @la:		its path
 * @obstacle:	its only instruction, if it is %OBSTRUCTED
 * @start:	the registers at its start
 * @now:	and when it was settled
 */
struct leg {
	enum leg_state state;
	unsigned long paused_at;
	struct look_ahead *la;
	struct leg_obstacle obstacle;
	u64 start[LOOK_AHEAD_REGS];
	u64 now[LOOK_AHEAD_REGS];
};

static DEFINE_PER_CPU(struct leg, current_leg);

static bool open_leg(struct leg *leg, struct pt_regs *regs)
{
	leg->la = arch_leg_begin(regs, leg->start);
	if (leg->la)
		leg_memory_open(leg->la);
	return leg->la;
}

/* The task chooses the address, and a breakpoint in the kernel could be fatal. */
static bool set_stop(struct pt_regs *regs, unsigned long ip)
{
	return ip < TASK_SIZE_MAX && arch_leg_set_stop(regs, ip);
}

static enum leg_state get_past_obstacle(struct leg *leg, struct pt_regs *regs)
{
	/* The interpreter may have gone some way, and found nowhere to stop. */
	leg->la->ip = leg->la->start;
	leg->obstacle = arch_leg_examine(leg->la);

	switch (leg->obstacle.way) {
	case LEG_PASS:
	case LEG_LEAP:
		return set_stop(regs, leg->obstacle.next) ? OBSTRUCTED : SETTLED;
	case LEG_STEP:
		return arch_leg_set_step(regs) ? OBSTRUCTED : SETTLED;
	default:
		return leg_memory_was_absent() ? FAULTING : SETTLED;
	}
}

static bool set_out(struct leg *leg, struct pt_regs *regs)
{
	struct look_ahead *la = leg->la;
	unsigned int wanted = perf_sw_branch_wanted();
	bool found;

	pagefault_disable();
	found = look_ahead_run(la, instruction_pointer(regs), leg->start, wanted);
	perf_sw_branch_worked(la->work / WORK_PER_TRAP);
	if (!found)
		leg->state = get_past_obstacle(leg, regs);
	else if (la->stop.taken > wanted && __this_cpu_read(perf_sw_branch_cursor.exact))
		leg->state = SETTLED;
	else
		leg->state = set_stop(regs, la->stop.ip) ? FORESEEN : SETTLED;
	pagefault_enable();
	return leg->state != SETTLED;
}

/* A branch that is stepped is put where the leg's would be. */
static bool settle_obstacle(struct leg *leg, unsigned long ip, bool trapped, unsigned int *taken)
{
	const struct leg_obstacle *obstacle = &leg->obstacle;
	struct look_ahead *la = leg->la;

	/* A string instruction may be partly done, and a branch may have been to itself. */
	if (ip == la->start)
		return obstacle->way != LEG_LEAP && !trapped;
	if (obstacle->way != LEG_STEP)
		return obstacle->way == LEG_PASS && ip == obstacle->next;
	if (obstacle->type != PERF_BR_COND || ip != obstacle->next) {
		la->branch[0] = (struct look_ahead_branch){ la->start, ip, obstacle->type };
		*taken = 1;
	}
	return true;
}

/* Find how many of the leg's branches have run. Returns false if others may have followed. */
static bool settle(struct leg *leg, struct pt_regs *regs, bool trapped, unsigned int *taken)
{
	unsigned long ip = instruction_pointer(regs);
	enum leg_state state = leg->state;
	struct look_ahead *la = leg->la;
	int confirmed;

	*taken = 0;
	leg->state = SETTLED;
	if ((state != FAULTING && !arch_leg_clear(regs)) || !arch_leg_begin(regs, leg->now))
		return false;

	/* Most interrupts that come in a burst are pending already when a leg is armed. */
	if (!trapped && ip == la->start && !(state == FORESEEN && la->idles) &&
	    !memcmp(leg->now, leg->start, la->arch->nr_regs * sizeof(*leg->now)))
		return true;
	if (state == FAULTING || !leg_memory_has_held())
		return false;
	if (state == OBSTRUCTED)
		return settle_obstacle(leg, ip, trapped, taken);

	confirmed = look_ahead_confirm(la, ip, leg->now);
	if (confirmed >= 0 && (trapped || ip != la->start)) {
		*taken = confirmed;
		return true;
	}
	return ip != la->stop.ip && look_ahead_locate(la, ip, taken);
}

bool arch_sw_branch_may_come_within(struct pt_regs *regs, unsigned int bytes)
{
	struct leg *leg = this_cpu_ptr(&current_leg);
	bool straight;

	if (!open_leg(leg, regs))
		return true;
	pagefault_disable();
	straight = look_ahead_is_straight(leg->la, instruction_pointer(regs), leg->start, bytes);
	pagefault_enable();
	return !straight;
}

bool arch_sw_branch_arm(struct pt_regs *regs)
{
	bool exact = __this_cpu_read(perf_sw_branch_cursor.exact);
	struct leg *leg = this_cpu_ptr(&current_leg);

	if (leg->state != REPLAYING && !open_leg(leg, regs))
		return false;
	if (exact || leg->paused_at != instruction_pointer(regs))
		look_ahead_new_record(leg->la, exact);
	leg->paused_at = 0;
	return leg->state == REPLAYING || set_out(leg, regs);
}

bool arch_sw_branch_disarm(struct pt_regs *regs)
{
	struct leg *leg = this_cpu_ptr(&current_leg);
	const struct look_ahead_branch *branch;
	unsigned int taken;
	bool whole;

	if (leg->state == SETTLED || leg->state == REPLAYING)
		return true;

	leg->paused_at = instruction_pointer(regs);
	whole = settle(leg, regs, false, &taken);
	for (branch = leg->la->branch; taken--; branch++) {
		if (!perf_sw_branch_try_taken(branch->from, branch->to, branch->type))
			return false;
	}
	return whole;
}

void perf_sw_branch_stopped(struct pt_regs *regs)
{
	struct leg *leg = this_cpu_ptr(&current_leg);
	const struct look_ahead_branch *branch = leg->la->branch;
	unsigned int taken;
	bool whole;

	__this_cpu_inc(perf_sw_branch_cursor.stops);
	whole = settle(leg, regs, true, &taken);

	leg->state = REPLAYING;
	if (whole && !taken)
		perf_sw_branch_not_taken();
	for (; taken-- && perf_sw_branch_armed(); branch++)
		perf_sw_branch_taken(branch->from, branch->to, branch->type);
	leg->state = SETTLED;

	/* After a gap the core arms afresh, and ends the burst if that fails too. */
	if (perf_sw_branch_armed() && !(whole && open_leg(leg, regs) && set_out(leg, regs)))
		perf_sw_branch_gap();
}
