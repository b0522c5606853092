// SPDX-License-Identifier: GPL-2.0
/* The hardware sampler, or its model: a chain of one frame at most, and the right task */
#include "choice.h"
#include "cpum_sf/sf_event.h"
#include "cpum_sf/workload.h"
#include "events.h"

static pid_t self;

static void judge_entry(const struct evidence *evidence)
{
	const struct sample *sample = &evidence->sample;

	if (in_user_mode(sample) ? sample->nr_ips :
				   sample->nr_ips != 2 || sample->ips[1] != sample->ip)
		convict(evidence, "not the chain that the hardware knew");
	count(FRAMES, !!sample->nr_ips);

	/* No other member runs this loop. */
	if (in_user_mode(sample) && worker_at(sample->ip) >= 0) {
		if ((pid_t)sample->pid != self)
			convict(evidence, "not the task that ran this code");
		count(RESULTS, 1);
	}
}

static void require_sampler(void)
{
	if (sf_obstacle(false))
		fail("%s", sf_obstacle(false));
	self = getpid();
}

static void sample_cycles(void)
{
	struct perf_event_attr attr = sf_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	int cpu = (int)choose_below(GUEST_CPUS + 1) - 1;
	struct watch watch;

	attr.sample_freq = LOWEST_RATE / 2 + choose_below(LOWEST_RATE / 2);
	attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr.sample_max_stack = 1 + choose_below(127);
	attr.exclude_callchain_user = 1;
	attr.exclude_kernel = one_in(4);
	watch_open(&watch, &attr, cpu < 0 ? 0 : -1, cpu, NULL);
	watch.also = judge_entry;

	for (int turns = 1 + choose_below(4); turns; turns--) {
		watch_ioctl(&watch, PERF_EVENT_IOC_ENABLE, 0);
		for (int i = choose_below(16); i; i--)
			work(0);
		if (!one_in(4))
			watch_ioctl(&watch, PERF_EVENT_IOC_DISABLE, 0);
		watch_drain(&watch);
	}
	watch_close(&watch);
}

const struct member cpum_sf_member = {
	.name = "cpum_sf",
	.setup = require_sampler,
	.round = sample_cycles,
	.needs = NEEDS(FRAMES) | NEEDS(RESULTS),
};
