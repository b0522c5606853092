/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AHEADCHECK_FUZZ_H
#define AHEADCHECK_FUZZ_H

#include "arch.h"

/* Each architecture's fuzz-leg.c calls look_ahead_run(), for a CPU that @choice selects. */
bool fuzz_leg(struct arch_leg *leg, u64 ip, const u64 *regs, unsigned int wanted, u8 choice);

#endif
