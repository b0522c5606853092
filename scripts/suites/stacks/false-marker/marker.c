// SPDX-License-Identifier: GPL-2.0
/* marker WORD reported|absent: take a sample below a probed function that returns to WORD */
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sampler.h"

/* Where the linker puts the start of the file */
#define BASE	0x1000000

static struct sampler sampler;
static char *page;
static __u64 word;
static bool wanted;

static __attribute__((noipa)) void judge(void)
{
	struct sample sample;

	do {
		assert(sampler_next(&sampler, &sample));
	} while (sample.addr != (unsigned long)page);

	for (__u64 i = 0; i < sample.nr_ips; i++)
		printf("%llx ", sample.ips[i]);
	/* The marker for user space, inner(), probed(), and then the word or nothing */
	exit(wanted ? sample.nr_ips < 4 || sample.ips[3] != word : sample.nr_ips != 3);
}

static __attribute__((noipa)) void inner(void)
{
	*page = 1;
	judge();
}

static __attribute__((noipa)) void probed(void)
{
	inner();
}

int main(int argc, char **argv)
{
	struct perf_event_attr faults = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN,
		.exclude_kernel = 1,
	};
	struct perf_event_attr uretprobe = {
		.type = sysctl_get("/sys/bus/event_source/devices/uprobe/type"),
		.config = 1,
		.uprobe_path = (unsigned long)"/proc/self/exe",
		.probe_offset = (unsigned long)probed - BASE,
	};

	assert(argc == 3);
	word = atol(argv[1]);
	wanted = !strcmp(argv[2], "reported");
	page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	assert(event_open(&uretprobe, 0, -1, -1) >= 0);
	assert(!sampler_open(&sampler, &faults, 0, -1, -1));
	asm volatile("lgr %%r14,%0; br %1" : : "d" (word), "a" (probed) : "14", "memory");
	return 1;
}
