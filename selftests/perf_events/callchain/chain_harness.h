/* SPDX-License-Identifier: GPL-2.0 */
/* The call chain tests' assertions */
#ifndef SELFTESTS_CALLCHAIN_HARNESS_H
#define SELFTESTS_CALLCHAIN_HARNESS_H

#include <dlfcn.h>
#include <sys/auxv.h>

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

static inline bool in_vdso(unsigned long ip)
{
	Dl_info info;

	return dladdr((void *)ip, &info) &&
	       (unsigned long)info.dli_fbase == getauxval(AT_SYSINFO_EHDR);
}

/* From a test's function, through the harness and main(), to the C library's start-up code */
#define MAX_OUTER_FRAMES	10

/* Those frames note nothing, so all that is known is that they are few, and in loaded code. */
static inline bool outer_frames_are_plausible(const struct probe *probe)
{
	Dl_info info;

	for (unsigned int i = probe->expected.nr; i < probe->user.nr; i++) {
		if (i - probe->expected.nr == MAX_OUTER_FRAMES ||
		    !dladdr((void *)probe->user.ip[i], &info)) {
			printf("# entry %u of %u is %#lx\n", i, probe->user.nr, probe->user.ip[i]);
			fflush(stdout);
			return false;
		}
	}
	return true;
}

#define ASSERT_MATCH(probe)							\
do {										\
	ASSERT_LT(1, (probe)->expected.nr);					\
	ASSERT_EQ((int)(probe)->expected.nr, probe_matches(probe));		\
	ASSERT_TRUE(outer_frames_are_plausible(probe));				\
} while (0)

#define ASSERT_CHAIN(probe)							\
do {										\
	ASSERT_TRUE(probe_read(probe));						\
	ASSERT_MATCH(probe);							\
} while (0)

#endif
