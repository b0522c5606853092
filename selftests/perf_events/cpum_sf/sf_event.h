/* SPDX-License-Identifier: GPL-2.0 */
/* The events of the cpum_sf PMU */
#ifndef CPUM_SF_EVENT_H
#define CPUM_SF_EVENT_H

#include <unistd.h>
#include <linux/perf_event.h>

#define SF_BASIC	0xb0000
#define SF_DIAG		0xbd000
#define SF_FREQUENCY	5000

#define SF_EVENTS	"/sys/bus/event_source/devices/cpum_sf/events/"

#define REQUIRE_EVENT(name) do {						\
	if (access(SF_EVENTS name, F_OK))					\
		SKIP(return, "No " name ": needs an LPAR or cpum_sf_model=on");	\
	if (geteuid())								\
		SKIP(return, "Needs root");					\
} while (0)

#define REQUIRE_SAMPLER()	REQUIRE_EVENT("SF_CYCLES_BASIC")
#define REQUIRE_DIAGNOSTICS()	REQUIRE_EVENT("SF_CYCLES_BASIC_DIAG")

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
