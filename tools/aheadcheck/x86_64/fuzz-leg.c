// SPDX-License-Identifier: GPL-2.0
#include "fuzz.h"

static u8 features;

bool cpu_feature_enabled(int feature)
{
	return features >> feature & 1;
}

bool fuzz_leg(struct arch_leg *leg, u64 ip, const u64 *regs, unsigned int wanted, u8 choice)
{
	features = choice;
	return look_ahead_run(&leg->la, ip, regs, wanted);
}
