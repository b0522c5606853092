/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_S390_SW_BRANCH_H
#define _ASM_S390_SW_BRANCH_H

#include <linux/perf_sw_branch.h>

bool __sw_branch_pgm_check(struct pt_regs *regs);
void sw_branch_load_per_controls(void);
bool sw_branch_selftest_event(struct pt_regs *regs);
unsigned int sw_branch_type(const struct pt_regs *regs, unsigned long addr);

/*
 * Called for every program check, before anything can overwrite its lowcore
 * fields. Returns true if it had a PER event that belongs to a burst.
 */
static __always_inline bool sw_branch_pgm_check(struct pt_regs *regs)
{
	return perf_sw_branch_enabled() && __sw_branch_pgm_check(regs);
}

#endif /* _ASM_S390_SW_BRANCH_H */
