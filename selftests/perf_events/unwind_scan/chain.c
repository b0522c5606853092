// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "chain.h"
#include "restore.h"

BEFORE_THE_TESTS(note_the_mode)
{
	restore_at_exit(MODE);
}

const char *tripwire_open(struct tripwire *wire, bool in_kernel)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN,
		.exclude_kernel = !in_kernel,
		.exclude_callchain_kernel = 1,
	};
	long mode = sysctl_get(MODE);
	int ret;

	if (mode < 0)
		return "needs CONFIG_S390_UNWIND_USER_SCAN";
	if (mode != 2 && sysctl_set(MODE, 2))
		return "needs kernel." MODE " = 2";

	/* The kernel does not fault code in, and the harness has just forked. */
	if (mlockall(MCL_CURRENT) || munlockall())
		return "needs a higher RLIMIT_MEMLOCK";
	wire->page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (wire->page == MAP_FAILED)
		err(1, "mmap");

	ret = sampler_open(&wire->sampler, &attr, 0, -1, -1);
	if (ret == -EACCES)
		return "needs a lower kernel.perf_event_paranoid";
	if (ret < 0)
		errx(1, "cannot sample page faults: %s", strerror(-ret));
	return NULL;
}

void tripwire_close(struct tripwire *wire)
{
	sampler_close(&wire->sampler);
	restore_settings();
}

struct chain chain_of(const struct sample *sample)
{
	struct chain chain = {};

	for (__u64 i = 0; i < sample->nr_ips && chain.nr < CHAIN_MAX; i++) {
		if (i || sample->ips[i] != (__u64)PERF_CONTEXT_USER)
			chain.ips[chain.nr++] = sample->ips[i];
	}
	return chain;
}

struct chain tripwire_chain(struct tripwire *wire)
{
	struct chain chain = {};
	struct sample sample;
	bool found = false;

	while (sampler_next(&wire->sampler, &sample)) {
		if (!found && sample.addr - (unsigned long)wire->page < PAGE) {
			chain = chain_of(&sample);
			found = true;
		}
	}
	if (madvise(wire->page, PAGE, MADV_DONTNEED))
		err(1, "madvise");
	return chain;
}

bool chain_starts(const struct chain *chain, const void *const *expected, unsigned int count)
{
	unsigned int at = 0;

	for (unsigned int i = 0; i < count; i++) {
		if (!expected[i])
			continue;
		if (at == chain->nr || chain->ips[at] != (unsigned long)expected[i]) {
			printf("# expected %p at %u in:", expected[i], at);
			for (at = 0; at < chain->nr; at++)
				printf(" %#lx", chain->ips[at]);
			printf("\n");
			return false;
		}
		at++;
	}
	return true;
}
