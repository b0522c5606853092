/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_S390_CPUMSF_ERROR_H
#define __PERF_S390_CPUMSF_ERROR_H

#include <stddef.h>

struct evsel;

int s390_cpumsf__strerror(struct evsel *evsel, char *msg, size_t size);

#endif /* __PERF_S390_CPUMSF_ERROR_H */
