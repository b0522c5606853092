// SPDX-License-Identifier: GPL-2.0
/* The format of a 64-bit powerpc chain, entry by entry, on stacks that are hard to walk */
#include <dlfcn.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "kselftest_harness.h"
#include "bpf_stacks.h"
#include "frames_ppc64.h"
#include "sampler.h"

#define OPAQUE		__attribute__((__noinline__))
#define RETURN_ADDRESS	((__u64)__builtin_return_address(0))

/* Where the entries are, counting from a PERF_CONTEXT_USER */
enum { IP = 1, LINK, SAVE_WORD };

#define DUMMY_FRAME_SIZE 128
#define VDSO_FRAME_SIZE 112

#define BCL_NEXT	0x429f0005
#define MTLR_R12	0x7d8803a6

struct frame {
	struct frame *back_chain;
	__u64 cr, save_word, toc;
};

static char *page;
static __u64 trampoline, interrupted_ip, interrupted_caller;

FIXTURE(chain) {
	struct sampler sampler;
	struct sample sample;
};

FIXTURE_SETUP(chain)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN,
		.exclude_kernel = 1,
		.exclude_callchain_kernel = 1,
	};
	int err;

	page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, page);
	err = sampler_open(&self->sampler, &attr, 0, -1, -1);
	if (err == -EACCES)
		SKIP(return, "perf_event_paranoid forbids the event");
	ASSERT_EQ(0, err);
}

FIXTURE_TEARDOWN(chain)
{
	sampler_close(&self->sampler);
}

static const struct sample *touch_sample(struct __test_metadata *_metadata,
					 FIXTURE_DATA(chain) * self)
{
	do {
		ASSERT_TRUE(sampler_next(&self->sampler, &self->sample));
	} while (self->sample.addr != (__u64)page);

	printf("# chain:");
	for (__u64 i = 0; i < self->sample.nr_ips; i++)
		printf(" %lx", (unsigned long)self->sample.ips[i]);
	printf("\n");
	fflush(stdout);
	return &self->sample;
}

static int count(const struct sample *sample, __u64 ip)
{
	int n = 0;

	for (__u64 i = 0; i < sample->nr_ips; i++)
		n += sample->ips[i] == ip;
	return n;
}

static OPAQUE __u64 call_touch_framed(void)
{
	touch_framed(page, 0xbad0);
	return RETURN_ADDRESS;
}

TEST_F(chain, has_no_zero)
{
	__u64 caller = call_touch_framed();
	const struct sample *sample = touch_sample(_metadata, self);

	EXPECT_EQ(1, count(sample, caller));
	EXPECT_EQ(0, count(sample, 0));
}

TEST_F(chain, omits_a_leftover_save_word)
{
	__u64 caller = call_touch_framed();
	const struct sample *sample = touch_sample(_metadata, self);

	EXPECT_EQ(1, count(sample, caller));
	EXPECT_EQ(0, count(sample, 0xbad0));
}

static OPAQUE __u64 call_touch_unsaved(void)
{
	touch_unsaved(page);
	return RETURN_ADDRESS;
}

TEST_F(chain, keeps_an_empty_slot_in_place)
{
	__u64 caller = call_touch_unsaved();
	const struct sample *sample = touch_sample(_metadata, self);

	ASSERT_LT(SAVE_WORD + 1, sample->nr_ips);
	EXPECT_EQ(0, sample->ips[SAVE_WORD]);
	EXPECT_EQ(caller, sample->ips[SAVE_WORD + 1]);
}

TEST_F(chain, stops_at_a_loop)
{
	struct frame stack[] = {
		{ &stack[1] }, { &stack[2], 0, 0x1000 }, { &stack[1], 0, 0x2000 },
	};
	const struct sample *sample;

	touch_on_stack(page, stack);
	sample = touch_sample(_metadata, self);
	ASSERT_EQ(SAVE_WORD + 2, sample->nr_ips);
	EXPECT_EQ(0x1000, sample->ips[SAVE_WORD]);
	EXPECT_EQ(0x2000, sample->ips[SAVE_WORD + 1]);
}

TEST_F(chain, stops_at_a_descent)
{
	struct frame stack[] = { { NULL, 0, 0xbad0 }, { &stack[2] }, { &stack[0], 0, 0x1000 } };
	const struct sample *sample;

	touch_on_stack(page, &stack[1]);
	sample = touch_sample(_metadata, self);
	ASSERT_EQ(SAVE_WORD + 1, sample->nr_ips);
	EXPECT_EQ(0x1000, sample->ips[SAVE_WORD]);
}

static OPAQUE void handler(int signal, siginfo_t *info, void *context)
{
	trampoline = RETURN_ADDRESS;
	interrupted_ip = ((ucontext_t *)context)->uc_mcontext.gp_regs[PT_NIP];
	touch_framed(page, 0xbad0);
}

static OPAQUE void interrupt(void (*action)(int, siginfo_t *, void *))
{
	struct sigaction sa = { .sa_sigaction = action, .sa_flags = SA_SIGINFO | SA_ONSTACK };

	interrupted_caller = RETURN_ADDRESS;
	sigaction(SIGUSR1, &sa, NULL);
	raise(SIGUSR1);
}

static void expect_interrupted_context(struct __test_metadata *_metadata,
				       FIXTURE_DATA(chain) * self)
{
	const struct sample *sample;

	interrupt(handler);
	sample = touch_sample(_metadata, self);
	ASSERT_LT(SAVE_WORD + 3, sample->nr_ips);
	EXPECT_EQ(trampoline, sample->ips[SAVE_WORD + 1]);
	EXPECT_EQ((__u64)PERF_CONTEXT_USER, sample->ips[SAVE_WORD + 2]);
	EXPECT_EQ(interrupted_ip, sample->ips[SAVE_WORD + 3]);
	EXPECT_EQ(1, count(sample, interrupted_caller));
}

TEST_F(chain, signal_on_the_same_stack)
{
	expect_interrupted_context(_metadata, self);
}

TEST_F(chain, signal_on_a_lower_stack)
{
	static char stack[65536];

	ASSERT_EQ(0, sigaltstack(&(stack_t){ stack, 0, sizeof(stack) }, NULL));
	expect_interrupted_context(_metadata, self);
}

/* The walk goes down to the interrupted frames, then up past the alternate stack. */
TEST_F(chain, signal_on_a_stack_in_a_frame)
{
	char stack[65536];

	ASSERT_EQ(0, sigaltstack(&(stack_t){ stack, 0, sizeof(stack) }, NULL));
	expect_interrupted_context(_metadata, self);
	EXPECT_EQ(1, count(&self->sample, RETURN_ADDRESS));
}

/* The kernel then writes the trampoline into the signal frame. */
TEST_F(chain, signal_without_a_vdso)
{
	char *stack = mmap(NULL, 65536, PROT_READ | PROT_WRITE | PROT_EXEC,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	ASSERT_NE(MAP_FAILED, stack);
	ASSERT_EQ(0, sigaltstack(&(stack_t){ stack, 0, 65536 }, NULL));
	ASSERT_EQ(0, munmap((void *)getauxval(AT_SYSINFO_EHDR), getpagesize()));
	expect_interrupted_context(_metadata, self);
	EXPECT_GT(65536, trampoline - (__u64)stack);
}

/* BPF asks for no markers, and has no room for them. */
TEST_F(chain, signal_seen_from_bpf)
{
	struct perf_event_attr attr = self->sampler.attr;
	__u64 by_id[BPF_USER_DEPTH];
	const struct sample stack = { .nr_ips = BPF_USER_DEPTH, .ips = by_id };
	struct bpf_reporter reporter;
	struct bpf_stacks report;

	if (bpf_obstacle())
		SKIP(return, "%s", bpf_obstacle());
	attr.sample_type = PERF_SAMPLE_ADDR;
	ASSERT_EQ(0, bpf_stacks_attach(&reporter, event_open(&attr, 0, -1, -1), page));
	interrupt(handler);
	ASSERT_TRUE(bpf_stacks_next(&reporter, &report));
	ASSERT_TRUE(bpf_stacks_lookup(&reporter, report.user_id, by_id));
	EXPECT_EQ(0, memcmp(by_id, report.user, sizeof(by_id)));
	EXPECT_EQ(1, count(&stack, trampoline));
	EXPECT_LE(1, count(&stack, interrupted_ip));
	EXPECT_EQ(1, count(&stack, interrupted_caller));
	EXPECT_EQ(0, count(&stack, PERF_CONTEXT_USER));
}

static struct frame *dummy_frame;

static OPAQUE void noting_handler(int signal, siginfo_t *info, void *context)
{
	trampoline = RETURN_ADDRESS;
	dummy_frame = context - DUMMY_FRAME_SIZE;
}

/* A caller's frame lies where a handler's dummy frame was, and its callee has not saved LR. */
TEST_F(chain, signal_frame_that_is_dead)
{
	static char stack[65536];
	struct frame outer = { NULL, 0, 0x1000 };
	const struct sample *sample;

	ASSERT_EQ(0, sigaltstack(&(stack_t){ stack, 0, sizeof(stack) }, NULL));
	interrupt(noting_handler);
	dummy_frame[0] = (struct frame){ &outer, 0, trampoline };
	dummy_frame[-1] = (struct frame){ dummy_frame };

	touch_on_stack(page, &dummy_frame[-1]);
	sample = touch_sample(_metadata, self);
	ASSERT_EQ(SAVE_WORD + 2, sample->nr_ips);
	EXPECT_EQ(0x1000, sample->ips[SAVE_WORD + 1]);
}

static struct { void *nip, *link, *sp; } pretence;

/* Takes its sample as if the signal had interrupted the pretence */
static OPAQUE void pretending_handler(int signal, siginfo_t *info, void *context)
{
	mcontext_t *interrupted = &((ucontext_t *)context)->uc_mcontext, real = *interrupted;

	interrupted->gp_regs[PT_NIP] = (unsigned long)pretence.nip;
	interrupted->gp_regs[PT_LNK] = (unsigned long)pretence.link;
	interrupted->gp_regs[PT_R1] = (unsigned long)pretence.sp;
	touch_framed(page, 0xbad0);
	*interrupted = real;
}

/* The program's frames are the size of those that other vDSO functions push. */
TEST_F(chain, vdso_function_with_its_return_address_in_r12)
{
	union {
		struct frame frame;
		char size[VDSO_FRAME_SIZE];
	} stack[] = {
		{ { &stack[1].frame } },
		{ { &stack[2].frame, 0, 0x1000 } },
		{ { NULL, 0, 0x2000 } },
	};
	void *vdso = dlopen("linux-vdso64.so.1", RTLD_LAZY | RTLD_NOLOAD);
	__u32 *insn;

	ASSERT_NE(NULL, vdso);
	insn = dlsym(vdso, "__kernel_get_tbfreq");
	ASSERT_NE(NULL, insn);
	while (*insn++ != BCL_NEXT)
		;
	pretence.link = insn;
	pretence.sp = stack;
	do {
		pretence.nip = insn;
		ASSERT_EQ(0, madvise(page, 1, MADV_DONTNEED));
		interrupt(pretending_handler);
		ASSERT_EQ(1, count(touch_sample(_metadata, self), 0x1000));
		ASSERT_EQ(1, count(&self->sample, 0x2000));
	} while (*insn++ != MTLR_R12);
}

static long nesting;

static OPAQUE void nesting_handler(int signal)
{
	if (--nesting)
		raise(SIGUSR1);
	else
		touch_framed(page, 0xbad0);
}

TEST_F(chain, signals_nested_past_the_context_limit)
{
	struct sigaction action = { .sa_handler = nesting_handler, .sa_flags = SA_NODEFER };
	long limit = sysctl_get("perf_event_max_contexts_per_stack");

	ASSERT_LT(0, limit);
	nesting = limit + 2;
	ASSERT_EQ(0, sigaction(SIGUSR1, &action, NULL));
	raise(SIGUSR1);
	EXPECT_EQ(limit, count(touch_sample(_metadata, self), PERF_CONTEXT_USER));
}

TEST_HARNESS_MAIN
