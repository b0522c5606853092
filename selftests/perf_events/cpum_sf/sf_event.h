/* SPDX-License-Identifier: GPL-2.0 */
/* The events of the cpum_sf PMU */
#ifndef CPUM_SF_EVENT_H
#define CPUM_SF_EVENT_H

#include <stdbool.h>
#include <unistd.h>
#include <linux/perf_event.h>

#define SF_BASIC	0xb0000
#define SF_DIAG		0xbd000
#define SF_FREQUENCY	2500

#define SF_EVENTS	"/sys/bus/event_source/devices/cpum_sf/events/"

/* The reason why a test cannot run here, or NULL */
static inline const char *sf_obstacle(bool diagnostic)
{
	if (access(SF_EVENTS "SF_CYCLES_BASIC", F_OK))
		return "No sampling facility: needs an LPAR, or cpum_sf_model=on";
	if (diagnostic && access(SF_EVENTS "SF_CYCLES_BASIC_DIAG", F_OK))
		return "Diagnostic sampling is not authorized";
	return geteuid() ? "Needs root" : NULL;
}

static inline struct perf_event_attr sf_attr(__u32 type, __u64 config)
{
	return (struct perf_event_attr) {
		.type = type,
		.config = config,
		.disabled = 1,
		.freq = 1,
		.sample_freq = SF_FREQUENCY,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID,
	};
}

#endif
