/* SPDX-License-Identifier: GPL-2.0 */
/* The call chain tests' assertions */
#ifndef SELFTESTS_CALLCHAIN_HARNESS_H
#define SELFTESTS_CALLCHAIN_HARNESS_H

#include "kselftest_harness.h"
#include "chain.h"

#define OPEN_OR_SKIP(probe, attr)						\
do {										\
	int err_ = probe_open(probe, attr);					\
										\
	if (err_ == -EACCES)							\
		SKIP(return, "perf_event_paranoid forbids the event");		\
	ASSERT_EQ(0, err_);							\
} while (0)

/* What lies beyond the test's outermost function is the C library's business. */
#define ASSERT_CHAIN(probe)							\
do {										\
	ASSERT_TRUE(probe_read(probe));						\
	ASSERT_LT(1, (probe)->expected.nr);					\
	ASSERT_EQ((int)(probe)->expected.nr, probe_matches(probe));		\
} while (0)

#endif
