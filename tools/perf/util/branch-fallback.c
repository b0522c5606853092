// SPDX-License-Identifier: GPL-2.0
/*
 * Take branch stacks from the software clock where the hardware has none
 */
#include "branch-fallback.h"

#include <errno.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "../perf-sys.h"
#include "cloexec.h"
#include "debug.h"
#include "evsel.h"

/*
 * Would a change to the clock give @evsel the branches it asks for? That depends
 * on the kernel, its settings and the filter, so ask. Leaves errno alone.
 */
bool evsel__clock_has_branches(struct evsel *evsel)
{
	const struct perf_event_attr *wanted = &evsel->core.attr;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = 1000000,
		.sample_type = PERF_SAMPLE_BRANCH_STACK,
		.branch_sample_type = wanted->branch_sample_type,
		.disabled = 1,
		/* User space alone needs no privilege, and is all the clock covers. */
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	int fd, saved_errno = errno;

	if (evsel__is_clock(evsel) || !evsel__has_br_stack(evsel) || wanted->exclude_user)
		return false;

	fd = sys_perf_event_open(&attr, /*pid=*/0, /*cpu=*/-1, /*group_fd=*/-1,
				 perf_event_open_cloexec_flag());
	if (fd >= 0)
		close(fd);
	errno = saved_errno;
	return fd >= 0;
}

/*
 * evsel__fallback() for the tools that sample. In addition, cycles gives way to
 * the clock if the PMU refuses its branch stack and @is_default says that the
 * choice of event was perf's, not the user's.
 */
bool evsel__sampling_fallback(struct evsel *evsel, struct target *target, int err,
			      bool is_default, char *msg, size_t size)
{
	bool clock_would_do = evsel__match(evsel, HARDWARE, HW_CPU_CYCLES) &&
			      evsel__clock_has_branches(evsel);
	bool retry = evsel__fallback(evsel, target, err, msg, size);

	if (!clock_would_do)
		return retry;

	/* Only once the hardware has had every other chance, treat it as absent. */
	if (!retry && err == EOPNOTSUPP && is_default)
		retry = evsel__fallback(evsel, target, ENOENT, msg, size);

	if (evsel__is_clock(evsel))
		ui__warning("The hardware cannot record these branches. Sampling with %s\n"
			    "instead of cycles: user-space branches only, with no timing.\n",
			    evsel__name(evsel));
	return retry;
}
