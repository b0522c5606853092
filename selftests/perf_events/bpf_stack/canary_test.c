// SPDX-License-Identifier: GPL-2.0
/*
 * BPF's stack helpers stay within their buffers when a stack does not fit.
 *
 * For each sample, one program asks for the stack at every depth up to
 * MAX_DEPTH, so that any context marker is the last entry to fit at some depth.
 * bpf_get_stack()'s buffers are followed by canaries. A bucket of a stack map is
 * followed by the next one, so its overflow shows as a wrong stack or a crash.
 */
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <linux/bpf.h>

#include "../../../../include/linux/filter.h"
#include "kselftest_harness.h"
#include "bpf_stacks.h"
#include "sampler.h"

#define MAX_DEPTH	16
#define BUCKETS		256
#define CUT_STACKS	50
#define MAX_SAMPLES	1000
#define CANARY		0xca

/* Room for the deepest stack, and for all the markers that a chain can have */
#define BUFFER_SIZE	((MAX_DEPTH + 16) * sizeof(struct bpf_stack_build_id))

struct report {
	__u64 samples;
	struct answer {
		__s64 size;
		__s64 id;
		__u64 times_full;
		unsigned char buffer[BUFFER_SIZE];
	} at[MAX_DEPTH + 1];
};

FIXTURE(canary) {
	struct sampler sampler;
	int maps[MAX_DEPTH + 1];
	size_t entry_size;
};

FIXTURE_VARIANT(canary) {
	__u32 flags;	/* the low bits are the entries to skip */
	/* If the event records a chain, the helpers copy that one. */
	bool event_has_chain;
};

FIXTURE_VARIANT_ADD(canary, kernel) { 0, false };
FIXTURE_VARIANT_ADD(canary, kernel_of_event) { 0, true };
FIXTURE_VARIANT_ADD(canary, kernel_skip) { 2, false };
FIXTURE_VARIANT_ADD(canary, kernel_skip_of_event) { 2, true };
FIXTURE_VARIANT_ADD(canary, user) { BPF_F_USER_STACK, false };
FIXTURE_VARIANT_ADD(canary, user_of_event) { BPF_F_USER_STACK, true };
FIXTURE_VARIANT_ADD(canary, user_skip) { BPF_F_USER_STACK | 2, false };
FIXTURE_VARIANT_ADD(canary, user_skip_of_event) { BPF_F_USER_STACK | 2, true };
FIXTURE_VARIANT_ADD(canary, build_ids) { BPF_F_USER_STACK | BPF_F_USER_BUILD_ID, false };
FIXTURE_VARIANT_ADD(canary, build_ids_of_event) { BPF_F_USER_STACK | BPF_F_USER_BUILD_ID, true };

static struct report *report;

#define CONTEXT		BPF_REG_6
#define REPORT		BPF_REG_7
#define CALL(helper)	BPF_RAW_INSN(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_##helper)
#define AT(member)	offsetof(struct report, at[depth].member)

#define INCREMENT(offset)						\
	BPF_LDX_MEM(BPF_DW, BPF_REG_0, REPORT, offset),			\
	BPF_ALU64_IMM(BPF_ADD, BPF_REG_0, 1),				\
	BPF_STX_MEM(BPF_DW, REPORT, BPF_REG_0, offset)

#define EMIT(...)							\
do {									\
	const struct bpf_insn insns_[] = { __VA_ARGS__ };		\
									\
	memcpy(program + length, insns_, sizeof(insns_));		\
	length += ARRAY_SIZE(insns_);					\
} while (0)

static int attach(FIXTURE_DATA(canary) * self, int report_map, __u32 flags, bool use_maps)
{
	struct bpf_insn program[24 * (MAX_DEPTH + 1)];
	unsigned int length = 0;

	EMIT(BPF_MOV64_REG(CONTEXT, BPF_REG_1),
	     BPF_LD_MAP_VALUE(REPORT, report_map, 0));
	for (int depth = 1; depth <= MAX_DEPTH; depth++) {
		EMIT(BPF_MOV64_REG(BPF_REG_1, CONTEXT),
		     BPF_MOV64_REG(BPF_REG_2, REPORT),
		     BPF_ALU64_IMM(BPF_ADD, BPF_REG_2, AT(buffer)),
		     BPF_MOV64_IMM(BPF_REG_3, depth * self->entry_size),
		     BPF_MOV64_IMM(BPF_REG_4, flags),
		     CALL(get_stack),
		     BPF_STX_MEM(BPF_DW, REPORT, BPF_REG_0, AT(size)),
		     BPF_JMP_IMM(BPF_JSLT, BPF_REG_0, depth * self->entry_size, 3),
		     INCREMENT(AT(times_full)));
		if (!use_maps)
			continue;
		EMIT(BPF_MOV64_REG(BPF_REG_1, CONTEXT),
		     BPF_LD_MAP_FD(BPF_REG_2, self->maps[depth]),
		     BPF_MOV64_IMM(BPF_REG_3, (flags & ~BPF_F_USER_BUILD_ID) | BPF_F_REUSE_STACKID),
		     CALL(get_stackid),
		     BPF_STX_MEM(BPF_DW, REPORT, BPF_REG_0, AT(id)));
	}
	EMIT(INCREMENT(offsetof(struct report, samples)),
	     BPF_MOV64_IMM(BPF_REG_0, 1),
	     BPF_EXIT_INSN());
	return bpf_program_attach(self->sampler.fd, program, length);
}

static int event_fd;
/* Counts the stacks that were deep enough to be cut, without which a sample proves nothing */
static const __u64 *cut_stacks;

static bool has_enough(void)
{
	return __atomic_load_n(cut_stacks, __ATOMIC_RELAXED) >= CUT_STACKS ||
	       __atomic_load_n(&report->samples, __ATOMIC_RELAXED) >= MAX_SAMPLES;
}

/* On powerpc, a chain has a marker where it crosses the signal frame. */
static void spin_in_handler(int sig)
{
	ioctl(event_fd, PERF_EVENT_IOC_ENABLE, 0);
	while (!has_enough())
		;
	ioctl(event_fd, PERF_EVENT_IOC_DISABLE, 0);
}

static __attribute__((__noinline__)) void signal_below(unsigned int frames)
{
	if (frames)
		signal_below(frames - 1);
	else
		raise(SIGUSR1);
	asm volatile("");
}

/* On powerpc, a chain has a marker where it crosses the frame of a fault in the kernel. */
static bool fault_in_kernel(void)
{
	size_t size = 16 * getpagesize();
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int zero = open("/dev/zero", O_RDONLY);

	ioctl(event_fd, PERF_EVENT_IOC_ENABLE, 0);
	while (!has_enough()) {
		if (read(zero, pages, size) < 0 || madvise(pages, size, MADV_DONTNEED))
			return false;
	}
	ioctl(event_fd, PERF_EVENT_IOC_DISABLE, 0);
	return true;
}

FIXTURE_SETUP(canary)
{
	bool user = variant->flags & BPF_F_USER_STACK;
	bool build_ids = variant->flags & BPF_F_USER_BUILD_ID;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = 4000000,
		.sample_type = variant->event_has_chain ? PERF_SAMPLE_CALLCHAIN : PERF_SAMPLE_IP,
		.disabled = 1,
		.exclude_kernel = user,
		.exclude_user = !user,
	};

	if (bpf_obstacle())
		SKIP(return, "%s", bpf_obstacle());

	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	self->entry_size = build_ids ? sizeof(struct bpf_stack_build_id) : sizeof(__u64);
	for (int depth = 1; depth <= MAX_DEPTH; depth++) {
		self->maps[depth] = bpf_map_open(BPF_MAP_TYPE_STACK_TRACE, depth * self->entry_size,
						 BUCKETS, build_ids ? BPF_F_STACK_BUILD_ID : 0);
		ASSERT_LE(0, self->maps[depth]);
	}
}

FIXTURE_TEARDOWN(canary)
{
	sampler_close(&self->sampler);
}

static void take_samples(struct __test_metadata *_metadata, FIXTURE_DATA(canary) * self,
			 __u32 flags, bool use_maps)
{
	int map = bpf_map_open(BPF_MAP_TYPE_ARRAY, sizeof(*report), 1, BPF_F_MMAPABLE);

	ASSERT_LE(0, map);
	report = mmap(NULL, sizeof(*report), PROT_READ | PROT_WRITE, MAP_SHARED, map, 0);
	ASSERT_NE(MAP_FAILED, report);
	for (int depth = 1; depth <= MAX_DEPTH; depth++)
		memset(report->at[depth].buffer, CANARY, BUFFER_SIZE);
	ASSERT_EQ(0, attach(self, map, flags, use_maps));

	event_fd = self->sampler.fd;
	cut_stacks = &report->at[flags & BPF_F_USER_STACK ? MAX_DEPTH : 3].times_full;
	if (flags & BPF_F_USER_STACK) {
		signal(SIGUSR1, spin_in_handler);
		signal_below(2 * MAX_DEPTH);
	} else {
		ASSERT_TRUE(fault_in_kernel());
	}
	ASSERT_LE(CUT_STACKS, *cut_stacks);
}

TEST_F(canary, get_stack)
{
	struct sample sample;
	unsigned int longer = 0;

	take_samples(_metadata, self, variant->flags, false);
	for (int depth = 1; depth <= MAX_DEPTH; depth++) {
		for (size_t i = depth * self->entry_size; i < BUFFER_SIZE; i++) {
			ASSERT_EQ(CANARY, report->at[depth].buffer[i])
				TH_LOG("a buffer of %d entries was overrun", depth);
		}
		ASSERT_GE((__s64)(depth * self->entry_size), report->at[depth].size);
	}

	/* The sample's own chain is not cut to the size of a buffer. */
	while (sampler_next(&self->sampler, &sample))
		longer += sample.nr_ips > 4;
	if (variant->event_has_chain)
		ASSERT_LT(report->samples / 2, longer);
}

TEST_F(canary, get_stackid)
{
	unsigned char stack[BUFFER_SIZE];

	take_samples(_metadata, self, variant->flags, true);
	for (int depth = 1; depth <= MAX_DEPTH; depth++) {
		struct answer *last = &report->at[depth];
		unsigned int found = 0;

		/* A look-up copies as many entries as the bucket says that it has. */
		for (int id = 0; id < BUCKETS; id++)
			found += bpf_map_read(self->maps[depth], id, stack);
		ASSERT_LT(0, found);

		/* Only the first helper of an interrupt is sure to find build IDs. */
		if (last->size <= 0 || variant->flags & BPF_F_USER_BUILD_ID)
			continue;
		ASSERT_TRUE(bpf_map_read(self->maps[depth], last->id, stack));
		ASSERT_EQ(0, memcmp(stack, last->buffer, depth * self->entry_size))
			TH_LOG("the helpers disagree at a depth of %d", depth);
	}
}

TEST_HARNESS_MAIN
