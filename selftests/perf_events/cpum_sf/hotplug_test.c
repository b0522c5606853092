// SPDX-License-Identifier: GPL-2.0
/*
 * The driver does not restart the facility on buffers that CPU hotplug has freed
 */
#include <sys/ioctl.h>

#include "kselftest_harness.h"
#include "hotplug.h"
#include "model.h"
#include "restore.h"
#include "sampler.h"
#include "sf_event.h"

/* Hotplug halts here with the driver's buffers freed, and the event not yet removed. */
#define HALFWAY		"perf:online"

static long hotplug_state(const char *wanted)
{
	FILE *states = fopen("/sys/devices/system/cpu/hotplug/states", "r");
	long state, found = -1;
	char name[128];

	if (!states)
		return -1;
	while (fscanf(states, "%ld: %127[^\n]", &state, name) == 2) {
		if (!strcmp(name, wanted))
			found = state;
	}
	fclose(states);
	return found;
}

static int move_spare_cpu_to(const char *state)
{
	long target = hotplug_state(state);
	char path[96];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/hotplug/target", spare_cpu());
	return sysctl_get(path) == target ? 0 : sysctl_set(path, target);
}

static void finish_onlining(void)
{
	if (!hotplug_obstacle())
		move_spare_cpu_to("online");
}

BEFORE_THE_TESTS(note_what_to_undo)
{
	undo_at_exit(finish_onlining);
}

FIXTURE(restart) {
	struct perf_event_attr attr;
	int fd;
};

FIXTURE_SETUP(restart)
{
	const char *why = sf_obstacle(false) ?: hotplug_obstacle();

	if (why)
		SKIP(return, "%s", why);
	if (!model_present())
		SKIP(return, "Needs the model's switches in debugfs");
	self->attr = (struct perf_event_attr){
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 1000000,
	};
	self->fd = event_open(&self->attr, -1, spare_cpu(), -1);
	ASSERT_LE(0, self->fd);
}

FIXTURE_TEARDOWN(restart)
{
	finish_onlining();
}

/* A new period restarts the event. Returns how many entries the next second brings. */
static long entries_after_restart(struct __test_metadata *_metadata, FIXTURE_DATA(restart) * self)
{
	long before;

	ASSERT_EQ(0, ioctl(self->fd, PERF_EVENT_IOC_PERIOD, &self->attr.sample_period));
	before = model_count("entries");
	ASSERT_LE(0, before);
	sleep(1);
	return model_count("entries") - before;
}

TEST_F(restart, samples_on_an_online_cpu)
{
	EXPECT_LT(0, entries_after_restart(_metadata, self));
}

TEST_F(restart, stays_off_without_buffers)
{
	int err;

	ASSERT_LT(0, hotplug_state(HALFWAY));
	err = move_spare_cpu_to(HALFWAY);
	if (err == -EINVAL)
		SKIP(return, "Needs CONFIG_CPU_HOTPLUG_STATE_CONTROL");
	ASSERT_EQ(0, err);
	EXPECT_EQ(0, entries_after_restart(_metadata, self));
}

TEST_HARNESS_MAIN
