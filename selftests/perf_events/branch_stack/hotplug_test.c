// SPDX-License-Identifier: GPL-2.0
/* A program is not disturbed if its CPU goes offline while it is being stepped. */

#include "hotplug.h"
#include "transparent.h"

static int replug(void)
{
	usleep(20000);
	return replug_spare_cpu();
}

TRANSPARENT(cpu_hotplug)
{
	if (hotplug_obstacle())
		SKIP(return, "%s", hotplug_obstacle());
	ASSERT_EQ(spare_cpu(), cpus[1]);
	WHILE_ANOTHER_CPU_WORKS(replug);
}

TEST_HARNESS_MAIN
