/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BRANCH_FALLBACK_H
#define __PERF_BRANCH_FALLBACK_H

#include <stdbool.h>
#include <stddef.h>

struct evsel;
struct target;

bool evsel__clock_has_branches(struct evsel *evsel);
bool evsel__sampling_fallback(struct evsel *evsel, struct target *target, int err,
			      bool is_default, char *msg, size_t size);

#endif /* __PERF_BRANCH_FALLBACK_H */
