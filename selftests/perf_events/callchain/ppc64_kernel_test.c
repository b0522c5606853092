// SPDX-License-Identifier: GPL-2.0
/* The kernel's part of a 64-bit powerpc chain has no stale entry, and skips no caller. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#include "kselftest_harness.h"
#include "sampler.h"

#define NR_SAMPLES	1000
#define MAX_SYMBOLS	(1 << 19)

static struct symbol {
	unsigned long addr;
	char *name;
} symbols[MAX_SYMBOLS];
static size_t nr_symbols;

static int by_address(const void *a, const void *b)
{
	const struct symbol *x = a, *y = b;

	return (x->addr > y->addr) - (x->addr < y->addr);
}

static bool read_symbols(void)
{
	FILE *file = fopen("/proc/kallsyms", "r");
	struct symbol next;
	char type;

	while (file && nr_symbols < MAX_SYMBOLS &&
	       fscanf(file, "%lx %c %ms%*[^\n]", &next.addr, &type, &next.name) == 3) {
		if (next.addr && strchr("tTW", type))
			symbols[nr_symbols++] = next;
	}
	qsort(symbols, nr_symbols, sizeof(*symbols), by_address);
	return nr_symbols;
}

/* The function of a chain's entry. A return address may be the first of the next function. */
static const char *function(const struct sample *sample, __u64 index)
{
	size_t low = 0, high = nr_symbols;
	__u64 addr;

	if (index >= sample->nr_ips || sample->ips[index] >= PERF_CONTEXT_MAX)
		return "";
	addr = sample->ips[index] - (sample->ips[index - 1] < PERF_CONTEXT_MAX);
	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (symbols[middle].addr <= addr)
			low = middle;
		else
			high = middle;
	}
	return symbols[low].name;
}

static void print_chain(const struct sample *sample)
{
	printf("# chain:");
	for (__u64 i = 1; i < sample->nr_ips; i++)
		printf(" %s", function(sample, i));
	printf("\n");
	fflush(stdout);
}

/* None of these calls makes a kernel function call itself. */
static void use_kernel(void)
{
	char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct utsname name;

	munmap(page, 1);
	close(open("/dev/null", O_RDONLY));
	uname(&name);
	getppid();
}

FIXTURE(kernel) {
	struct sampler sampler;
};

FIXTURE_SETUP(kernel)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = 1000000,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
		.exclude_user = 1,
		.exclude_callchain_user = 1,
	};
	int err;

	if (!read_symbols())
		SKIP(return, "/proc/kallsyms shows no addresses");
	err = sampler_open(&self->sampler, &attr, 0, -1, -1);
	if (err == -EACCES)
		SKIP(return, "perf_event_paranoid forbids the event");
	ASSERT_EQ(0, err);
}

FIXTURE_TEARDOWN(kernel)
{
	sampler_close(&self->sampler);
}

static struct sample next_sample(FIXTURE_DATA(kernel) * self)
{
	struct sample sample;

	while (!sampler_next(&self->sampler, &sample))
		use_kernel();
	return sample;
}

static bool is_system_call(const char *name)
{
	return !strncmp(name, "sys_", 4) || !strncmp(name, "__se_sys_", 9);
}

/* Only system_call_exception() calls a system call's function, and only the entry code calls it. */
static bool is_plausible(const char *callee, const char *caller)
{
	if (!*callee || !*caller)
		return true;
	if (is_system_call(callee))
		return !strcmp(caller, "system_call_exception");
	if (!strcmp(callee, "system_call_exception"))
		return !strncmp(caller, "system_call_", 12) && strcmp(caller, callee);
	return strcmp(caller, callee);
}

TEST_F(kernel, interrupted_function_has_its_caller)
{
	unsigned int wrong = 0, in_calls = 0;

	for (int i = 0; i < NR_SAMPLES; i++) {
		struct sample sample = next_sample(self);

		for (__u64 at = 1; at < sample.nr_ips; at++) {
			in_calls += !strcmp(function(&sample, at), "system_call_exception");
			if (is_plausible(function(&sample, at), function(&sample, at + 1)))
				continue;
			if (wrong++ < 10)
				print_chain(&sample);
			break;
		}
	}
	EXPECT_LT(NR_SAMPLES / 10, in_calls);
	EXPECT_EQ(0, wrong);
}

TEST_HARNESS_MAIN
