// SPDX-License-Identifier: GPL-2.0
/* 64-bit powerpc chains, entry by entry, on stacks that are hard to walk */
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

/* Where the entries are, after the two markers */
enum { IP = 2, CALLER };

#define DUMMY_FRAME_SIZE 128

#define BCL_NEXT	0x429f0005
#define MTLR_R12	0x7d8803a6

struct frame {
	struct frame *back_chain;
	__u64 cr;
	const void *save_word;
	__u64 toc;
} __attribute__((__aligned__(16)));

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

static OPAQUE __u64 call_shape(shape *touch, unsigned long word)
{
	touch(page, word);
	return RETURN_ADDRESS;
}

/* Whatever lies where a return address might be, the chain is the true one. */
static void expect_exact(struct __test_metadata *_metadata, FIXTURE_DATA(chain) * self,
			 shape *touch)
{
	const unsigned long words[] = {
		(unsigned long)stale_return, 0, -1, -22, PERF_CONTEXT_KERNEL, PERF_CONTEXT_USER,
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(words); i++) {
		const struct sample *sample;
		unsigned int n = 0;
		__u64 outer;

		ASSERT_EQ(0, madvise(page, 1, MADV_DONTNEED));
		outer = call_shape(touch, words[i]);
		sample = touch_sample(_metadata, self);
		for (; noted_returns[n]; n++) {
			ASSERT_LT(CALLER + n + 1, sample->nr_ips);
			EXPECT_EQ(noted_returns[n], sample->ips[CALLER + n]);
		}
		ASSERT_LT(0, n);
		EXPECT_EQ(outer, sample->ips[CALLER + n]);
		EXPECT_EQ(words[i] == PERF_CONTEXT_USER ? IP : 0, count(sample, words[i]));
	}
}

#define TEST_SHAPE(name)					\
	TEST_F(chain, name)					\
	{							\
		expect_exact(_metadata, self, touch_##name);	\
	}

TEST_SHAPE(frameless)
TEST_SHAPE(unsaved)
TEST_SHAPE(framed)
TEST_SHAPE(popped)
TEST_SHAPE(lr_in_register)
TEST_SHAPE(lr_on_stack)
TEST_SHAPE(in_helper)
TEST_SHAPE(in_probe_loop)
TEST_SHAPE(before_jump)
TEST_SHAPE(like_go)
TEST_SHAPE(like_v8)

/* An older perf drops an entry if it finds unwind rules for ips[1]. */
TEST_F(chain, starts_with_two_markers)
{
	const struct sample *sample;

	touch_framed(page, 0);
	sample = touch_sample(_metadata, self);
	ASSERT_LT(IP, sample->nr_ips);
	EXPECT_EQ((__u64)PERF_CONTEXT_USER, sample->ips[0]);
	EXPECT_EQ((__u64)PERF_CONTEXT_USER, sample->ips[1]);
}

/* The chain from @sp has some_return, and then ends. */
static void expect_one_frame(struct __test_metadata *_metadata, FIXTURE_DATA(chain) * self,
			     struct frame *sp)
{
	const struct sample *sample;

	touch_on_stack(page, (unsigned long)sp);
	sample = touch_sample(_metadata, self);
	ASSERT_EQ(CALLER + 2, sample->nr_ips);
	EXPECT_EQ((__u64)some_return, sample->ips[CALLER + 1]);
}

TEST_F(chain, stops_at_a_loop)
{
	struct frame stack[] = { { &stack[1] }, { &stack[1], 0, some_return } };

	expect_one_frame(_metadata, self, stack);
}

TEST_F(chain, stops_at_a_descent)
{
	struct frame stack[] = {
		{ NULL, 0, other_return }, { &stack[2] }, { &stack[0], 0, some_return },
	};

	expect_one_frame(_metadata, self, &stack[1]);
}

TEST_F(chain, descends_from_a_function_that_switched_stacks)
{
	struct frame stack[] = { { NULL, 0, some_return }, { &stack[0] } };

	expect_one_frame(_metadata, self, &stack[1]);
}

TEST_F(chain, stops_at_an_address_that_follows_no_call)
{
	struct frame stack[] = {
		{ &stack[1] }, { &stack[2], 0, some_return }, { NULL, 0, no_return },
	};

	expect_one_frame(_metadata, self, stack);
}

TEST_F(chain, stops_at_a_word_that_looks_like_a_marker)
{
	struct frame stack[] = {
		{ &stack[1] }, { &stack[2], 0, some_return },
		{ NULL, 0, (void *)PERF_CONTEXT_KERNEL },
	};

	expect_one_frame(_metadata, self, stack);
}

static OPAQUE void handler(int signal, siginfo_t *info, void *context)
{
	trampoline = RETURN_ADDRESS;
	interrupted_ip = ((ucontext_t *)context)->uc_mcontext.gp_regs[PT_NIP];
	touch_framed(page, 0xbad0);
	/* No tail call */
	asm volatile("");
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
	ASSERT_LT(CALLER + 2, sample->nr_ips);
	EXPECT_EQ(trampoline, sample->ips[CALLER + 1]);
	EXPECT_EQ(interrupted_ip, sample->ips[CALLER + 2]);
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
	EXPECT_EQ(1, count(&stack, interrupted_ip));
	EXPECT_EQ(1, count(&stack, interrupted_caller));
	EXPECT_EQ(0, count(&stack, PERF_CONTEXT_USER));
}

static void *dummy_frame;

static OPAQUE void noting_handler(int signal, siginfo_t *info, void *context)
{
	trampoline = RETURN_ADDRESS;
	dummy_frame = context - DUMMY_FRAME_SIZE;
}

/* A frame lies where a handler's dummy frame was, and its callee has not saved LR. */
TEST_F(chain, signal_frame_that_is_dead)
{
	static char stack[65536];
	struct frame outer = { NULL, 0, some_return };

	ASSERT_EQ(0, sigaltstack(&(stack_t){ stack, 0, sizeof(stack) }, NULL));
	interrupt(noting_handler);
	*(struct frame *)dummy_frame = (struct frame){ &outer, 0, (void *)trampoline };
	expect_one_frame(_metadata, self, dummy_frame);
}

static struct { const void *nip, *link, *sp, *r12; bool unlinked; } pretence;

/* Takes its sample as if the signal had interrupted the pretence */
static OPAQUE void pretending_handler(int signal, siginfo_t *info, void *context)
{
	mcontext_t *interrupted = &((ucontext_t *)context)->uc_mcontext, real = *interrupted;
	const void **back_chain = context - DUMMY_FRAME_SIZE;

	if (!pretence.unlinked)
		*back_chain = pretence.sp;
	interrupted->gp_regs[PT_NIP] = (unsigned long)pretence.nip;
	interrupted->gp_regs[PT_LNK] = (unsigned long)pretence.link;
	interrupted->gp_regs[PT_R1] = (unsigned long)pretence.sp;
	interrupted->gp_regs[PT_R12] = (unsigned long)pretence.r12;
	touch_framed(page, 0xbad0);
	*interrupted = real;
}

TEST_F(chain, stops_at_a_context_that_the_handler_is_replacing)
{
	struct frame stack[] = { { &stack[1] }, { NULL, 0, other_return } };

	pretence.nip = some_return;
	pretence.sp = stack;
	interrupt(pretending_handler);
	EXPECT_EQ(CALLER + 4, touch_sample(_metadata, self)->nr_ips);

	ASSERT_EQ(0, madvise(page, 1, MADV_DONTNEED));
	pretence.unlinked = true;
	interrupt(pretending_handler);
	EXPECT_EQ(CALLER + 2, touch_sample(_metadata, self)->nr_ips);
}

TEST_F(chain, vdso_function_with_its_return_address_in_r12)
{
	struct frame stack[] = { { &stack[1], 0, stale_return }, { NULL, 0, other_return } };
	const struct sample *sample;
	void *vdso = dlopen("linux-vdso64.so.1", RTLD_LAZY | RTLD_NOLOAD);
	__u32 *insn;

	ASSERT_NE(NULL, vdso);
	insn = dlsym(vdso, "__kernel_get_tbfreq");
	ASSERT_NE(NULL, insn);
	while (*insn++ != BCL_NEXT)
		;
	pretence.link = insn;
	pretence.sp = stack;
	pretence.r12 = some_return;
	do {
		pretence.nip = insn;
		ASSERT_EQ(0, madvise(page, 1, MADV_DONTNEED));
		interrupt(pretending_handler);
		sample = touch_sample(_metadata, self);
		ASSERT_EQ(CALLER + 5, sample->nr_ips);
		EXPECT_EQ((__u64)insn, sample->ips[CALLER + 2]);
		EXPECT_EQ((__u64)some_return, sample->ips[CALLER + 3]);
		EXPECT_EQ((__u64)other_return, sample->ips[CALLER + 4]);
	} while (*insn++ != MTLR_R12);
}

static long nesting;

static OPAQUE void nesting_handler(int signal)
{
	trampoline = RETURN_ADDRESS;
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
	EXPECT_EQ(limit + 2, count(touch_sample(_metadata, self), trampoline));
}

TEST_HARNESS_MAIN
