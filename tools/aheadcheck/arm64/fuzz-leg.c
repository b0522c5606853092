// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <linux/perf_sw_branch_leg.h>

#include "fuzz.h"

bool fuzz_leg(struct arch_leg *leg, u64 ip, const u64 *regs, unsigned int wanted, u8 choice)
{
	struct leg_obstacle obstacle;

	leg->pac_mask = GENMASK_ULL(54, choice & 1 ? 48 : 39);
	leg->interrupted = choice & 0x80;
	leg->sve_bytes = 16 * ((choice >> 1) % 17);
	if (look_ahead_run(&leg->la, ip, regs, wanted))
		return true;

	leg->la.ip = ip;
	obstacle = arch_leg_examine(&leg->la);
	assert(obstacle.way != LEG_STEP);
	assert(obstacle.way != LEG_PASS || obstacle.next == ip + 4);
	assert(obstacle.way != LEG_LEAP || (obstacle.next > ip && obstacle.next % 4 == 0));
	assert(obstacle.way != LEG_LEAP || leg->refused_retry || obstacle.next > ip + 4);
	return false;
}
