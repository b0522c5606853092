/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BRANCH_HISTORY_H
#define __PERF_BRANCH_HISTORY_H

#include <stdbool.h>

struct evsel;

void evsel__request_branch_history(struct evsel *evsel);
bool evsel__check_branch_history(struct evsel *evsel);

#endif /* __PERF_BRANCH_HISTORY_H */
