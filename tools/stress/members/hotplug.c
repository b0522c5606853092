// SPDX-License-Identifier: GPL-2.0
/* The second CPU goes and comes back. */
#include <string.h>
#include <unistd.h>

#include "choice.h"
#include "member.h"
#include "sampler.h"

static void set_online(bool online)
{
	int err = sysctl_set("/sys/devices/system/cpu/cpu1/online", online);

	if (err)
		fail("cannot take CPU 1 %s: %s", online ? "online" : "offline", strerror(-err));
	count(OPERATIONS, 1);
}

static void replug(void)
{
	for (int tenths = choose_below(40); tenths && !board->time_is_up; tenths--)
		usleep(100000);
	spell_set(CPU_OFFLINE, true);
	set_online(false);
	usleep(choose_below(50000));
	set_online(true);
	spell_set(CPU_OFFLINE, false);
}

const struct member hotplug_member = {
	.name = "hotplug",
	.round = replug,
};
