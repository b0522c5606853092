/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What each directory of arch/ supplies, beside the functions of random_code.h.
 * Its machine_defs.h defines:
 *
 * ARCH_MEMBERS		the members that only this architecture has, each before a comma
 * HAS_SCANNER		whether kernel.unwind_user_scan exists
 * KERNEL_SIZE		how far from the kernel's first symbol an address is the kernel's
 * LONGEST_STEP		the ptrace request that steps to the next branch, or else one instruction
 * SIGNAL_ENTRY		the kernel's function that aims a task's registers at a handler
 * STEALABLE_END	the end of the program's code that may be dropped from memory
 */
#ifndef STRESS_MACHINE_H
#define STRESS_MACHINE_H

#include <linux/types.h>
#include <stdbool.h>
#include <sys/types.h>

#include "lib/arch.h"
#include "machine_defs.h"

/* Only with HAS_EXACT_CHAINS */
unsigned int instruction_size(__u64 address);

/* Is it safe to step this stopped task by one instruction? */
bool can_single_step(pid_t pid);

#endif
