/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a command under a perf event, and hands over its records in the order of their times. */
#ifndef STACKCHECK_SAMPLER_H
#define STACKCHECK_SAMPLER_H

#include <linux/perf_event.h>

#include "util.h"

typedef void record_fn(const struct perf_event_header *record);

/* Returns the command's wait status. Sets attr->exclude_kernel if it has to. */
int sample_command(struct perf_event_attr *attr, char **argv, record_fn *handle);

#endif
