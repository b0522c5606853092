// SPDX-License-Identifier: GPL-2.0
/*
 * Explain why the s390 hardware sampler refused an event
 */
#include "s390-cpumsf-error.h"

#include <string.h>

#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "env.h"
#include "evsel.h"
#include "s390-cpumcf-kernel.h"

#define SAMPLE_REGISTERS	(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR | \
				 PERF_SAMPLE_STACK_USER)

/* The counter facility declines sampling events, which leaves cpum_sf. */
static bool is_for_cpum_sf(const struct perf_event_attr *attr)
{
	if (strcmp(perf_env__arch(NULL), "s390"))
		return false;
	return attr->sample_period &&
	       (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_RAW);
}

static const char *refusal(const struct perf_event_attr *attr)
{
	bool callchain = attr->sample_type & PERF_SAMPLE_CALLCHAIN;

	if (callchain && attr->type == PERF_TYPE_RAW && attr->config == PERF_EVENT_CPUM_SF_DIAG)
		return "Diagnostic sampling writes raw blocks, with no place for a call chain.\n"
		       "Leave out -g, or for full call chains use 'perf record -e cpu-clock -g'.";

	if (callchain && (!attr->exclude_callchain_user ||
			  (attr->sample_type & PERF_SAMPLE_STACK_USER)))
		return "The hardware sampler records only an address: it has no user call chains.\n"
		       "For full call chains use 'perf record -e cpu-clock -g'.\n"
		       "For chains that hold just the sampled kernel address use\n"
		       "'perf record -e cycles -g --kernel-callchains'.";

	if (attr->sample_type & SAMPLE_REGISTERS)
		return "The hardware sampler records only an address: it has no registers.\n"
		       "To sample registers use 'perf record -e cpu-clock' with the same options.";

	if (callchain)
		return "This kernel's cpum_sf driver refuses even kernel call chains.\n"
		       "For full call chains use 'perf record -e cpu-clock -g'.";

	return NULL;
}

/* Explain EOPNOTSUPP. Returns the length of the message, or 0 if the cause lies elsewhere. */
int s390_cpumsf__strerror(struct evsel *evsel, char *msg, size_t size)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	const char *reason = is_for_cpum_sf(attr) ? refusal(attr) : NULL;

	return reason ? scnprintf(msg, size, "%s: %s", evsel__name(evsel), reason) : 0;
}
