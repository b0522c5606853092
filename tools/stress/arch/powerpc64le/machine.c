// SPDX-License-Identifier: GPL-2.0
#include "machine.h"

unsigned int instruction_size(__u64 address)
{
	return 4;
}

bool can_single_step(pid_t pid)
{
	return true;
}
