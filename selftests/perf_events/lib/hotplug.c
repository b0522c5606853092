// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "hotplug.h"
#include "restore.h"
#include "sampler.h"

static int spare = -1;
static char online[64];

BEFORE_THE_TESTS(choose_spare_cpu)
{
	cpu_set_t allowed;
	int seen = 0;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) || CPU_COUNT(&allowed) < 2)
		return;
	while (seen < 2) {
		spare++;
		seen += !!CPU_ISSET(spare, &allowed);
	}
	snprintf(online, sizeof(online), "/sys/devices/system/cpu/cpu%d/online", spare);
	restore_at_exit(online);
}

int spare_cpu(void)
{
	return spare;
}

const char *hotplug_obstacle(void)
{
	if (spare < 0)
		return "needs two CPUs";
	if (access(online, F_OK))
		return "needs CONFIG_HOTPLUG_CPU, and a second CPU that can go offline";
	return geteuid() ? "needs root, to take a CPU offline" : NULL;
}

int replug_spare_cpu(void)
{
	return sysctl_set(online, 0) ?: sysctl_set(online, 1);
}
