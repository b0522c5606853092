// SPDX-License-Identifier: GPL-2.0
/* Code and stacks that lie, change or make no sense give short stacks, not false ones. */
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

#include "chain.h"
#include "kselftest_harness.h"

#define SIZE		(4 * PAGE)
#define PROLOGUE	0x0f6		/* of the function that has the call */
#define RETURN		0x106		/* an offset in the code that follows a call */

#define TOUCH		"\x95\x00\x20\x00"		/* cli 0(%r2),0 */
#define CALL		"\xc0\xe5\x00\x00\x00\x00"	/* brasl %r14,. */
#define CALL_R1		"\x0d\xe1"			/* basr %r14,%r1 */
#define BR_R14		"\x07\xfe"
#define NOP		"\x07\x07"
#define ENTER_0		"\xeb\xef\xf0\x70\x00\x24"	/* stmg %r14,%r15,112(%r15) */
#define LEAVE_0		"\xeb\xef\xf0\x70\x00\x04"	/* lmg %r14,%r15,112(%r15) */
#define LEAVE_160	"\xeb\xef\xf1\x10\x00\x04"
#define LEAVE_320	"\xeb\xef\xf1\xb0\x00\x04"
#define GROW_160	"\xa7\xfb\xff\x60"		/* aghi %r15,-160 */
#define GROW_320	"\xa7\xfb\xfe\xc0"
#define ILLEGAL		"\x00\x00"

#define PUT(offset, ...)	memcpy(self->code + (offset), __VA_ARGS__, sizeof(__VA_ARGS__) - 1)

FIXTURE(hostile)
{
	struct tripwire wire;
	char *code;
	unsigned long *stack;
	unsigned long gprs[16];
};

static sigjmp_buf back;

static void stop(int signo)
{
	siglongjmp(back, 1);
}

/* Zeroes, with a hole after them. */
static void *fenced(void)
{
	char *at = mmap(NULL, SIZE + PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
			MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	return at == MAP_FAILED || mprotect(at + SIZE, PAGE, PROT_NONE) ? NULL : at;
}

FIXTURE_SETUP(hostile)
{
	struct sigaction action = { .sa_handler = stop, .sa_flags = SA_ONSTACK };
	const char *why = tripwire_open(&self->wire, false);
	static char room[65536];
	stack_t stack = { .ss_sp = room, .ss_size = sizeof(room) };

	if (why)
		SKIP(return, "%s", why);
	/* Only the first instruction of the code ever runs. */
	ASSERT_EQ(mprotect(self->wire.page, PAGE, PROT_NONE), 0);
	ASSERT_EQ(sigaltstack(&stack, NULL), 0);
	ASSERT_EQ(sigaction(SIGSEGV, &action, NULL), 0);
	self->code = fenced();
	self->stack = fenced();
	ASSERT_TRUE(self->code && self->stack);

	/* A leaf, called from a function with a frame of 160 bytes. */
	PUT(0, TOUCH BR_R14);
	PUT(PROLOGUE, ENTER_0 GROW_160 CALL LEAVE_160);
	self->gprs[1] = (unsigned long)self->code;
	self->gprs[14] = (unsigned long)self->code + RETURN;
	self->gprs[15] = (unsigned long)self->stack;
}

FIXTURE_TEARDOWN(hostile)
{
	tripwire_close(&self->wire);
}

static struct chain sample(struct _test_data_hostile *self)
{
	self->gprs[2] = (unsigned long)self->wire.page;
	if (!sigsetjmp(back, 1))
		run_with(self->gprs);
	return tripwire_chain(&self->wire);
}

/* Fill in the save area at @offset in the stack as a prologue would. */
static unsigned long *save_area(struct _test_data_hostile *self, int offset, const void *r14)
{
	unsigned long *area = self->stack + offset / 8;

	area[14] = (unsigned long)r14;
	area[15] = (unsigned long)area;
	return area;
}

TEST_F(hostile, return_address_must_follow_a_call)
{
	save_area(self, 160, no_chain_return);
	EXPECT_EQ(sample(self).nr, 3);
	save_area(self, 160, no_chain_return + 6);
	EXPECT_EQ(sample(self).nr, 2);
	self->gprs[14] += 6;
	EXPECT_EQ(sample(self).nr, 1);
}

TEST_F(hostile, saved_stack_pointer_must_fit)
{
	unsigned long *area = save_area(self, 160, no_chain_return);
	const long errors[] = { 4, 128, 160, -160, -2 * PAGE, 1L << 62 };

	for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
		area[15] = (unsigned long)area + errors[i];
		EXPECT_EQ(sample(self).nr, 2);
	}
}

TEST_F(hostile, frame_that_is_its_own_caller)
{
	PUT(RETURN, LEAVE_0);
	save_area(self, 0, self->code + RETURN);
	EXPECT_EQ(sample(self).nr, 2);
}

TEST_F(hostile, unreadable_stack)
{
	self->gprs[15] += SIZE - 160;
	EXPECT_EQ(sample(self).nr, 2);
	self->gprs[15] = -160;
	EXPECT_EQ(sample(self).nr, 1);
}

TEST_F(hostile, last_instruction_before_a_hole)
{
	PUT(SIZE - 6, TOUCH BR_R14);
	self->gprs[1] += SIZE - 6;
	EXPECT_EQ(sample(self).nr, 2);
	/* With no way out, and no sign of where it was entered */
	PUT(SIZE - 2, "\xeb\xef");
	PUT(RETURN - 6, NOP NOP CALL_R1);
	EXPECT_EQ(sample(self).nr, 1);
}

/* The way ahead may lead past a call that never returns, to another function's epilogue. */
TEST_F(hostile, epilogue_that_skips_the_caller)
{
	struct chain chain;

	save_area(self, 160, no_chain_return);
	save_area(self, 320, call_shape_return);
	PUT(RETURN, LEAVE_320);
	chain = sample(self);
	EXPECT_TRUE(CHAIN_STARTS(&chain, self->code, self->code + RETURN, no_chain_return));

	/* With no prologue to go by, the save area that it would skip refutes it. */
	PUT(PROLOGUE, NOP NOP NOP);
	EXPECT_EQ(sample(self).nr, 2);
}

TEST_F(hostile, rewritten_code_is_read_again)
{
	struct chain chain;

	save_area(self, 160, no_chain_return);
	save_area(self, 320, call_shape_return);
	chain = sample(self);
	EXPECT_TRUE(CHAIN_STARTS(&chain, self->code, self->code + RETURN, no_chain_return));
	PUT(PROLOGUE, ENTER_0 GROW_320 CALL LEAVE_320);
	chain = sample(self);
	EXPECT_TRUE(CHAIN_STARTS(&chain, self->code, self->code + RETURN, call_shape_return));
}

/* Two processes have the same code around a return address, and other code further on. */
TEST_F(hostile, rules_are_not_shared_between_processes)
{
	const int beyond = 64;
	struct chain chain;
	cpu_set_t cpus;
	int status;
	pid_t child;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	ASSERT_EQ(sched_setaffinity(0, sizeof(cpus), &cpus), 0);
	save_area(self, 160, no_chain_return);
	save_area(self, 320, call_shape_return);
	memset(self->code + RETURN, NOP[0], beyond);

	child = fork();
	ASSERT_GE(child, 0);
	if (!child) {
		PUT(RETURN + beyond, LEAVE_160);
		if (tripwire_open(&self->wire, false) || mprotect(self->wire.page, PAGE, PROT_NONE))
			_exit(1);
		chain = sample(self);
		_exit(!CHAIN_STARTS(&chain, self->code, self->code + RETURN, no_chain_return));
	}
	ASSERT_EQ(waitpid(child, &status, 0), child);
	ASSERT_EQ(status, 0);

	PUT(PROLOGUE, ENTER_0 GROW_320);
	PUT(RETURN + beyond, LEAVE_320);
	chain = sample(self);
	EXPECT_TRUE(CHAIN_STARTS(&chain, self->code, self->code + RETURN, call_shape_return));
}

static long preemptions(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nivcsw;
}

/* Only a clock can sample the kernel before it has wound the PSW back to the store. */
TEST_F(hostile, prologue_that_has_failed_to_store)
{
	struct perf_event_attr attr = self->wire.sampler.attr;
	struct sampler clock;
	struct sample tick;
	int hits = 0, cut_short = 0, ret;
	time_t end = time(NULL) + 20;

	PUT(0, ENTER_0 LEAVE_0 BR_R14);
	save_area(self, 0, no_chain_return);
	ASSERT_EQ(mprotect(self->stack, SIZE, PROT_READ), 0);
	attr.config = PERF_COUNT_SW_CPU_CLOCK;
	attr.sample_period = 400000;
	attr.exclude_kernel = 0;
	ret = sampler_open(&clock, &attr, 0, -1, -1);
	if (ret == -EACCES)
		SKIP(return, "needs a lower kernel.perf_event_paranoid");
	ASSERT_GE(ret, 0);

	while (hits < 20 && time(NULL) < end) {
		long before = preemptions();

		/* Rounds of one length can keep step with the clock, and miss every time. */
		for (int delay = rand() % 1024; delay; delay--)
			asm volatile("");
		sample(self);
		while (sampler_next(&clock, &tick)) {
			struct chain chain = chain_of(&tick);

			if (chain.ips[0] != (unsigned long)self->code + 6)
				continue;
			/* Until a switch to this task is complete, its memory cannot be read. */
			if (chain.nr == 1 && preemptions() != before) {
				cut_short++;
				continue;
			}
			ASSERT_TRUE(CHAIN_STARTS(&chain, self->code + 6, self->code + RETURN));
			hits++;
		}
	}
	if (!hits && !cut_short)
		SKIP(return, "no sample fell between the exception and its handler");
	TH_LOG("%d chains have the caller; %d end early after a preemption", hits, cut_short);
	EXPECT_LE(cut_short, hits / 2);
}

TEST_F(hostile, back_chain_is_used_only_where_one_is_kept)
{
	unsigned long *unreadable = save_area(self, 160, self->code + 2 * RETURN);

	PUT(2 * RETURN - 8, BR_R14 CALL ILLEGAL);
	/* The chain leads past another save area, so it may be a leftover. */
	save_area(self, 328, self->code + 1);
	unreadable[0] = (unsigned long)save_area(self, 480, no_chain_return);
	EXPECT_EQ(sample(self).nr, 3);
	self->stack[0] = (unsigned long)unreadable;
	EXPECT_EQ(sample(self).nr, 4);
}

/* Bytes that the scanner takes an interest in, among random ones. */
static void scramble_code(struct _test_data_hostile *self)
{
	static const char *const pieces[] = {
		CALL, LEAVE_0, LEAVE_160,
		BR_R14 "\x07\xf1\x07\x8e",	/* br %r1; ber %r14 */
		"\xa7\x84\x00\x12" NOP,		/* je .+36 */
		"\xa7\x74\xff\xe2" NOP,		/* jne .-60 */
		"\xa7\xfb\x00\x08" NOP,		/* aghi %r15,8 */
		"\xeb\xbf\xf0\x58\x00\x24",	/* stmg %r11,%r15,88(%r15) */
		"\xb3\xcd\x00\xe9" NOP,		/* lgdr %r14,%f9 */
		"\xc6\x00\x00\x00\x00\x09",	/* exrl 0,.+18 */
	};

	for (int at = 0; at + 6 <= SIZE; at += 6) {
		memcpy(self->code + at, pieces[random() % ARRAY_SIZE(pieces)], 6);
		if (random() % 4 == 0)
			self->code[at + random() % 6] = random();
	}
	PUT(0, TOUCH NOP);
}

TEST_F(hostile, random_code_and_stacks)
{
	unsigned int callers = 0;

	for (int round = 0; round < 300; round++) {
		struct chain chain;

		scramble_code(self);
		for (int i = 0; i < SIZE / 8; i++) {
			char *insn = self->code + random() % SIZE / 6 * 6;

			self->stack[i] = i & 1 ? (long)self->stack + 8 * (i - 15) : (long)insn;
		}
		self->gprs[11] = random();
		self->gprs[14] = self->stack[0];
		chain = sample(self);
		ASSERT_EQ(chain.ips[0], (unsigned long)self->code);
		for (unsigned int i = 1; i < chain.nr; i++, callers++) {
			const unsigned char *after = (const void *)chain.ips[i];

			ASSERT_LE(chain.ips[i] - (unsigned long)self->code, SIZE);
			ASSERT_TRUE(after[-6] == 0xc0 || after[-4] == 0xa7 || after[-4] == 0x4d ||
				    after[-2] == 0x0d);
		}
	}
	EXPECT_GT(callers, 0);
}

TEST_HARNESS_MAIN
