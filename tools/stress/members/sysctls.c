// SPDX-License-Identifier: GPL-2.0
/* The settings change under the open events. A low sample rate throttles them. */
#include <string.h>
#include <unistd.h>

#include "branch_stack/branches.h"
#include "choice.h"
#include "events.h"
#include "machine.h"

#define SCAN	"unwind_user_scan"

/* With the first value of each, every member can see all that it needs. */
static const struct setting {
	const char *name;
	long values[8];
	long least;	/* with less, the other members have an excuse */
} settings[] = {
	{ DEPTH, { 16, 0, 1, 4, 8, 16, 32, 127 }, 1 },
	{ MAX_TRAPS, { 512, 1, 16, 32, 64, 128, 512, 65535 } },
	{ MAX_PERCENT, { 25, 1, 2, 5, 10, 25, 25, 25 } },
	{ "perf_event_max_sample_rate",
	  { LOWEST_RATE, LOWEST_RATE, 2000, 4000, 10000, 10000, 100000, 100000 } },
	{ SCAN, { 2, 0, 1, 2, 2, 2, 2, 2 }, 2 },
};

/* The scanner's is the last. */
#define NR_SETTINGS	(ARRAY_SIZE(settings) - !HAS_SCANNER)

static void announce(const struct setting *setting, long value)
{
	if (!strcmp(setting->name, DEPTH))
		spell_set(BRANCHES_OFF, !value);
	if (!strcmp(setting->name, SCAN)) {
		spell_set(SCAN_OFF, !value);
		spell_set(SCAN_PARTLY_OFF, value < 2);
	}
}

static void apply(const struct setting *setting, long value)
{
	long old = sysctl_get(setting->name);
	int err;

	announce(setting, value < old ? value : old);
	err = sysctl_set(setting->name, value);
	if (err)
		fail("cannot set %s to %ld: %s", setting->name, value, strerror(-err));
	announce(setting, value);
}

void sysctls_settle(void)
{
	for (size_t i = 0; i < NR_SETTINGS; i++)
		apply(&settings[i], settings[i].values[0]);
}

/* The excuses have caps, so a setting gives cause for one in a quarter of the rounds at most. */
static void ration_excuses(void)
{
	static unsigned long rounds, excusing[ARRAY_SIZE(settings)];

	rounds++;
	for (size_t i = 0; i < NR_SETTINGS; i++) {
		if (sysctl_get(settings[i].name) < settings[i].least && ++excusing[i] * 4 > rounds)
			apply(&settings[i], settings[i].values[0]);
	}
}

static void change_setting(void)
{
	const struct setting *setting = &settings[choose_below(NR_SETTINGS)];

	apply(setting, CHOOSE(setting->values));
	count(OPERATIONS, 1);
	usleep(choose_below(200000));
	ration_excuses();
}

const struct member sysctls_member = {
	.name = "sysctls",
	.round = change_setting,
	.teardown = sysctls_settle,
};
