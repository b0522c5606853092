// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "chain.h"

__thread struct chain open_calls;

noinline void enter(void *return_address)
{
	open_calls.ip[open_calls.nr++] = (unsigned long)return_address;
}

noinline void enter_handler(void *return_address)
{
	if (REPORTS_TRAMPOLINE)
		enter(return_address);
}

noinline unsigned long *interrupted_at(void)
{
	return &open_calls.ip[open_calls.nr++];
}

void chain_attr(struct perf_event_attr *attr)
{
	*attr = (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
}

int probe_open(struct probe *probe, const struct perf_event_attr *attr)
{
	struct perf_event_attr standard;

	chain_attr(&standard);
	probe->page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (probe->page == MAP_FAILED)
		return -errno;
	return sampler_open(&probe->sampler, attr ?: &standard, 0, -1, -1);
}

void probe_close(struct probe *probe)
{
	sampler_close(&probe->sampler);
	munmap(probe->page, getpagesize());
}

void probe_expect(struct probe *probe)
{
	probe->expected.nr = open_calls.nr;
	for (unsigned int i = 0; i < open_calls.nr; i++)
		probe->expected.ip[i] = open_calls.ip[open_calls.nr - 1 - i];
}

noinline void probe_hit(struct probe *probe)
{
	unsigned int outer = open_calls.nr;

	ENTER();
	INLINE_STORE(interrupted_at(), probe->page);
	probe_expect(probe);
	open_calls.nr = outer;
}

noinline void descend(unsigned int depth, void (*then)(struct probe *), struct probe *probe)
{
	ENTER();
	/* Two call sites, so that a frame which is dropped or doubled shows. */
	if (depth <= 1) {
		then(probe);
	} else if (depth % 3) {
		descend(depth - 1, then, probe);
		asm volatile("# first site");
	} else {
		descend(depth - 1, then, probe);
		asm volatile("# second site");
	}
	LEAVE();
}

/* A marker that is out of place stays in the chain, where it matches nothing. */
void probe_take(struct probe *probe, const struct sample *sample)
{
	const __u64 *ip = sample->ips, *end = ip + sample->nr_ips;

	probe->user.nr = 0;
	probe->nr_kernel = 0;
	if (ip < end && *ip == PERF_CONTEXT_KERNEL) {
		for (ip++; ip < end && *ip != PERF_CONTEXT_USER; ip++)
			probe->nr_kernel++;
	}
	for (int i = 0; i < USER_MARKERS && ip < end && *ip == PERF_CONTEXT_USER; i++)
		ip++;
	while (ip < end && probe->user.nr < MAX_CHAIN)
		probe->user.ip[probe->user.nr++] = *ip++;
}

bool probe_read(struct probe *probe)
{
	struct sample sample;

	while (sampler_next(&probe->sampler, &sample)) {
		if (sample.addr - (unsigned long)probe->page < (unsigned long)getpagesize()) {
			probe_take(probe, &sample);
			return true;
		}
	}
	return false;
}

static void print_chain(const char *name, const struct chain *chain)
{
	printf("# %s (%u):", name, chain->nr);
	for (unsigned int i = 0; i < chain->nr && i < 24; i++)
		printf(" %lx", chain->ip[i]);
	printf("\n");
}

int probe_matches(const struct probe *probe)
{
	const struct chain *want = &probe->expected, *got = &probe->user;
	unsigned int i = 0;

	while (i < want->nr && i < got->nr && want->ip[i] == got->ip[i])
		i++;
	if (i == want->nr)
		return i;

	print_chain("program", want);
	print_chain("kernel ", got);
	fflush(stdout);
	return i == got->nr ? (int)i : -1;
}
