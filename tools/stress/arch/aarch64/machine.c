// SPDX-License-Identifier: GPL-2.0
#include "machine.h"

bool can_single_step(pid_t pid)
{
	return true;
}
