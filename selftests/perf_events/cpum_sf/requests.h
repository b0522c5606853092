/* SPDX-License-Identifier: GPL-2.0 */
/* Open an event with every combination of sample type and exclusion flags. */
#ifndef CPUM_SF_REQUESTS_H
#define CPUM_SF_REQUESTS_H

#include <errno.h>

#include "kselftest_harness.h"
#include "sampler.h"

enum event_kind { BASIC, DIAGNOSTIC, FOREIGN };

/* A request is any set of these. */
enum {
	CHAIN		= 1 << 0,
	REGS_USER	= 1 << 1,
	REGS_INTR	= 1 << 2,
	STACK_USER	= 1 << 3,
	BRANCHES	= 1 << 4,
	NO_USER_CHAIN	= 1 << 5,
	NO_KERNEL_CHAIN	= 1 << 6,
	NO_USER		= 1 << 7,
	NO_KERNEL	= 1 << 8,
	NR_REQUESTS	= 1 << 9,
};

/* Returns the negative errno from opening the event with this request, or 0. */
static int try_request(struct perf_event_attr attr, int request)
{
	int fd;

	if (request & CHAIN)
		attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	if (request & REGS_USER) {
		attr.sample_type |= PERF_SAMPLE_REGS_USER;
		attr.sample_regs_user = 1;
	}
	if (request & REGS_INTR) {
		attr.sample_type |= PERF_SAMPLE_REGS_INTR;
		attr.sample_regs_intr = 1;
	}
	if (request & STACK_USER) {
		attr.sample_type |= PERF_SAMPLE_STACK_USER;
		attr.sample_stack_user = 64;
	}
	if (request & BRANCHES) {
		attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
	}
	attr.exclude_callchain_user = !!(request & NO_USER_CHAIN);
	attr.exclude_callchain_kernel = !!(request & NO_KERNEL_CHAIN);
	attr.exclude_user = !!(request & NO_USER);
	attr.exclude_kernel = !!(request & NO_KERNEL);

	fd = event_open(&attr, 0, -1, -1);
	if (fd < 0)
		return fd;
	close(fd);
	return 0;
}

static int expected_error(enum event_kind kind, int request)
{
	if (kind == FOREIGN)
		return -ENOENT;
	if (request & (REGS_USER | REGS_INTR | STACK_USER | BRANCHES))
		return -EOPNOTSUPP;
	if (request & CHAIN && (kind == DIAGNOSTIC || !(request & NO_USER_CHAIN)))
		return -EOPNOTSUPP;
	return 0;
}

static void try_every_request(struct __test_metadata *_metadata, struct perf_event_attr attr,
			      enum event_kind kind)
{
	for (int request = 0; request < NR_REQUESTS; request++) {
		ASSERT_EQ(expected_error(kind, request), try_request(attr, request))
			TH_LOG("request %#x", request);
	}
}

#endif
