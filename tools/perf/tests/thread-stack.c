// SPDX-License-Identifier: GPL-2.0
/* Call/return pairing, call chains and branch stacks from util/thread-stack.c */
#include <elf.h>
#include <errno.h>
#include <linux/kernel.h>
#include "tests.h"
#include "thread-stack-trace.h"
#include "util/call-path.h"

#define MAX_STEPS	12
#define MAX_CHAIN	16

#define AT(fn, offset)	PLACE(FN_##fn, offset)

static const struct fake_layout x86 = {
	"x86", EM_X86_64, 0x400000, 0xffffffff81000000ULL,
};

static const struct fake_layout s390[] = {
	{ "s390 with user code at the kernel's addresses", EM_S390, 0x1000000, 0x1000000 },
	{ "s390 with user code above the kernel", EM_S390, 0x2aa00000000ULL, 0x100000 },
};

/* A branch, or the call chain expected at the last branch's target, or news from the decoder */
struct step {
	u32 flags;
	int from;
	int to;
	const char *chain;
	bool gap;
	bool exec;
};

#define BRANCH(how, src, dst)	{ .flags = (how), .from = (src), .to = (dst) }
#define CALL(fn, site, callee)	BRANCH(BR_CALL, AT(fn, site), AT(callee, 0))
#define RETURN(fn, caller, ret)	BRANCH(BR_RETURN, AT(fn, 96), AT(caller, ret))
#define CHAIN(text)		{ .chain = (text) }

/*
 * A story is told once to thread_stack__event(), which must give its chains, and once to
 * thread_stack__process(), which must give its pairs: the call path, then the numbers of the
 * branches that made the call and the return. A flush, as at the end, has number 0.
 */
struct story {
	const char *name;
	struct step steps[MAX_STEPS];
	const char *pairs[MAX_STEPS];
};

#define MAIN_FLUSHED	"main 1-0 no-call no-return"

static const struct story nesting[] = {
	{
		"two calls from one function",
		{
			CALL(MAIN, 16, A), CALL(A, 16, B), CHAIN("user b+0 a+20 main+20"),
			RETURN(B, A, 20), CALL(A, 32, C), CHAIN("user c+0 a+36 main+20"),
			RETURN(C, A, 36), RETURN(A, MAIN, 20), CHAIN("user main+20"),
		},
		{ "main/a/b 2-3", "main/a/c 4-5", "main/a 1-6", MAIN_FLUSHED },
	}, {
		"a call that only fetches its own address",
		{ BRANCH(BR_CALL, AT(MAIN, 16), AT(MAIN, 20)), CHAIN("user main+20") },
		{ MAIN_FLUSHED },
	}, {
		"branches with an unknown end",
		{
			CALL(MAIN, 16, A), BRANCH(BR_CALL, AT(A, 16), 0),
			BRANCH(BR_RETURN, AT(A, 96), 0), BRANCH(BR_RETURN, 0, AT(MAIN, 20)),
			CALL(A, 32, B), CHAIN("user b+0 a+36 main+20"),
		},
		{ "main/a/b 5-0 no-return", "main/a 1-0 no-return", MAIN_FLUSHED },
	},
	{}
};

static const struct story recursion[] = {
	{
		"one return ends one call",
		{
			CALL(MAIN, 16, A), CALL(A, 16, A), CALL(A, 16, A),
			CHAIN("user a+0 a+20 a+20 main+20"),
			RETURN(A, A, 20), CHAIN("user a+20 a+20 main+20"),
			RETURN(A, A, 20), RETURN(A, MAIN, 20), CHAIN("user main+20"),
		},
		{ "main/a/a/a 3-4", "main/a/a 2-5", "main/a 1-6", MAIN_FLUSHED },
	},
	{}
};

static const struct story tail_calls[] = {
	{
		"two in a row",
		{
			CALL(MAIN, 16, A), BRANCH(BR_JUMP, AT(A, 16), AT(B, 0)),
			BRANCH(BR_JUMP, AT(B, 16), AT(C, 0)), CHAIN("user c+0 main+20"),
			RETURN(C, MAIN, 20), CHAIN("user main+20"),
		},
		{
			"main/a/b/c 3-4 no-return non-call", "main/a/b 2-4 no-return non-call",
			"main/a 1-4", MAIN_FLUSHED,
		},
	}, {
		"jumps that enter no function",
		{
			CALL(MAIN, 16, A), BRANCH(BR_JUMP, AT(A, 16), AT(A, 0)),
			BRANCH(BR_JUMP, AT(A, 32), AT(B, 8)), RETURN(B, MAIN, 20),
		},
		{ "main/a 1-4", MAIN_FLUSHED },
	},
	{}
};

static const struct story long_jumps[] = {
	{
		"noticed at the next return",
		{
			CALL(MAIN, 16, A), CALL(A, 16, B), CALL(B, 16, C),
			BRANCH(BR_JUMP, AT(C, 16), AT(A, 8)), RETURN(A, MAIN, 20),
			CHAIN("user main+20"),
		},
		{
			"main/a/b/c 3-5 no-return", "main/a/b 2-5 no-return", "main/a 1-5",
			MAIN_FLUSHED,
		},
	},
	{}
};

static const struct story missing_calls[] = {
	{
		"made before the trace began",
		{
			RETURN(B, A, 20), RETURN(A, MAIN, 20), CALL(MAIN, 32, C),
			CHAIN("user c+0 main+36"),
		},
		{
			"b 1-1 no-call", "a 2-2 no-call", "main/c 3-0 no-return",
			"main 3-0 no-call no-return",
		},
	}, {
		"a return used as a jump",
		{
			CALL(MAIN, 16, A), RETURN(A, B, 8), CHAIN("user b+8 main+20"),
			RETURN(B, MAIN, 20),
		},
		{ "main/a/b 2-3 no-call no-return non-call", "main/a 1-3", MAIN_FLUSHED },
	}, {
		"a return from a function never seen",
		{ CALL(MAIN, 16, A), RETURN(C, B, 20), RETURN(B, MAIN, 20), CHAIN("user main+20") },
		{
			"main/a/b/c 2-2 no-call", "main/a/b 2-3 no-call no-return", "main/a 1-3",
			MAIN_FLUSHED,
		},
	},
	{}
};

static const struct story gaps[] = {
	{
		"lost data",
		{ CALL(MAIN, 16, A), CALL(A, 16, B), { .gap = true }, CALL(C, 16, B),
		  CHAIN("user b+0 c+20") },
		{
			"main/a/b 2-0 no-return", "main/a 1-0 no-return", MAIN_FLUSHED,
			"c/b 3-0 no-return", "c 3-0 no-call no-return",
		},
	}, {
		"tracing pauses",
		{
			BRANCH(BR_BEGIN, 0, AT(MAIN, 0)), CALL(MAIN, 16, A),
			BRANCH(BR_END, AT(A, 32), 0), BRANCH(BR_BEGIN, 0, AT(A, 36)),
			CHAIN("user a+36 main+20"), RETURN(A, MAIN, 20),
		},
		{ "main/a/? 3-4", "main/a 2-5", MAIN_FLUSHED },
	}, {
		"a call leaves the traced range",
		{
			CALL(MAIN, 16, A), BRANCH(BR_CALL | BR_END, AT(A, 16), AT(B, 0)),
			BRANCH(BR_BEGIN, 0, AT(C, 0)), CHAIN("user c+0 main+20"),
		},
		{ "main/a/b 2-3", "main/a 1-0 no-return", MAIN_FLUSHED },
	}, {
		"nothing but an end",
		{ BRANCH(BR_BEGIN, 0, 0), BRANCH(BR_END, AT(MAIN, 16), 0) },
		{ "main 2-0 no-call no-return" },
	}, {
		"exec",
		{ CALL(MAIN, 16, A), { .exec = true }, CALL(B, 16, C) },
		{
			"main/a 1-0 no-return", MAIN_FLUSHED,
			"b/c 2-0 no-return", "b 2-0 no-call no-return",
		},
	},
	{}
};

#define SYSCALL(fn, site)	BRANCH(BR_SYSCALL, AT(fn, site), AT(SYS, 0))

static const struct story kernel[] = {
	{
		"an interrupted system call",
		{
			CALL(MAIN, 16, A), SYSCALL(A, 16), CALL(SYS, 16, WORK),
			BRANCH(BR_IRQ, AT(WORK, 8), AT(IRQ, 0)),
			CHAIN("kernel irq+0 work+8 sys+20 user a+20 main+20"),
			BRANCH(BR_IRET, AT(IRQ, 96), AT(WORK, 8)), RETURN(WORK, SYS, 20),
			BRANCH(BR_SYSRET, AT(SYS, 96), AT(A, 20)), CHAIN("user a+20 main+20"),
		},
		{
			"main/a/sys/work/irq 4-5", "main/a/sys/work 3-6", "main/a/sys 2-7",
			"main/a 1-0 no-return", MAIN_FLUSHED,
		},
	}, {
		"an exit to an outer frame, whose address may be a kernel frame's too",
		{
			CALL(MAIN, 16, A), SYSCALL(A, 32), CALL(SYS, 16, WORK),
			BRANCH(BR_SYSRET, AT(WORK, 96), AT(MAIN, 20)), CHAIN("user main+20"),
		},
		{
			"main/a/sys/work 3-4 no-return", "main/a/sys 2-4 no-return", "main/a 1-4",
			MAIN_FLUSHED,
		},
	}, {
		"an interrupt at what may be its handler's address",
		{ BRANCH(BR_IRQ, AT(B, 0), AT(IRQ, 0)), CHAIN("kernel irq+0 user b+0") },
		{ "b/irq 1-0 no-return", "b 1-0 no-call no-return" },
	}, {
		"an exit to a signal handler",
		{ SYSCALL(MAIN, 16), BRANCH(BR_SYSRET, AT(SYS, 96), AT(C, 0)) },
		{
			"main/sys 1-2 no-return", "main/c/sys 2-2 no-call",
			"main/c 2-0 no-call no-return", MAIN_FLUSHED,
		},
	}, {
		"the exit is not traced",
		{ SYSCALL(MAIN, 16), RETURN(MAIN, A, 20) },
		{ "main/sys 1-2 no-return", "main 1-2 no-call", "a 2-0 no-call no-return" },
	}, {
		"the trace begins in the kernel",
		{ CALL(SYS, 32, WORK), BRANCH(BR_SYSRET, AT(WORK, 96), AT(MAIN, 20)) },
		{ "sys/work 1-2 no-return", "sys 1-2 no-call no-return",
		  "main 2-0 no-call no-return" },
	}, {
		"only the kernel is traced",
		{ CALL(SYS, 16, WORK), BRANCH(BR_SYSRET | BR_END, AT(WORK, 96), 0) },
		{ "sys/work 1-2 no-return", "sys 1-2 no-call no-return" },
	}, {
		"code without symbols on both sides",
		{
			CALL(MAIN, 16, ANON), RETURN(ANON, MAIN, 20),
			BRANCH(BR_SYSCALL, AT(MAIN, 32), AT(KANON, 0)),
			BRANCH(BR_SYSRET, AT(KANON, 96), 0), CALL(MAIN, 48, ANON),
		},
		{ "main/anon 1-2", "main/kanon 3-4 no-return", "main/anon 5-0 no-return",
		  MAIN_FLUSHED },
	},
	{}
};

#define THUNK_CALL	BRANCH(BR_CALL, AT(THUNK, 0), AT(THUNK, 16))

static const struct story retpolines[] = {
	{
		"an indirect call",
		{ CALL(MAIN, 16, THUNK), THUNK_CALL, RETURN(THUNK, B, 0), RETURN(B, MAIN, 20) },
		{ "main/b 1-4", MAIN_FLUSHED },
	}, {
		"an indirect jump",
		{
			CALL(MAIN, 16, A), BRANCH(BR_JUMP, AT(A, 16), AT(THUNK, 0)), THUNK_CALL,
			RETURN(THUNK, A, 64), RETURN(A, MAIN, 20),
		},
		{ "main/a 1-5", MAIN_FLUSHED },
	}, {
		"an inline indirect jump",
		{
			CALL(MAIN, 16, A), BRANCH(BR_CALL, AT(A, 16), AT(A, 32)), RETURN(A, A, 64),
			RETURN(A, MAIN, 20),
		},
		{ "main/a 1-4", MAIN_FLUSHED },
	},
	{}
};

static bool sample_is(struct fake_trace *t, bool late, size_t room, int place, const char *want)
{
	u64 buf[1 + MAX_CHAIN], ip = fake_trace__addr(t, place);
	/* At the end of the buffer, where a sanitizer sees an overrun */
	struct ip_callchain *chain = (void *)&buf[MAX_CHAIN - room];

	if (late)
		thread_stack__sample_late(t->thread, t->cpu, chain, room, ip,
					  place__cpumode(place), t->machine.kernel_start);
	else
		thread_stack__sample(t->thread, t->cpu, chain, room, ip,
				     place__cpumode(place), t->machine.kernel_start);
	return fake_trace__chain_is(t, chain, want);
}

static bool chain_is(struct fake_trace *t, int place, const char *want)
{
	return sample_is(t, /*late=*/false, MAX_CHAIN, place, want);
}

static bool late_chain_is(struct fake_trace *t, int place, const char *want)
{
	return sample_is(t, /*late=*/true, MAX_CHAIN, place, want);
}

static int play(struct fake_trace *t, const struct step *step)
{
	for (int place = 0; step->flags || step->chain || step->gap || step->exec; step++) {
		t->trace_nr += step->gap;
		t->comm += step->exec;
		if (step->chain && !t->config.pair)
			TEST_ASSERT_VAL("call chain", chain_is(t, place, step->chain));
		if (step->flags) {
			TEST_ASSERT_VAL("branch",
					!fake_trace__branch(t, step->flags, step->from, step->to));
			place = step->to;
		}
	}
	return TEST_OK;
}

static int tell(struct fake_trace *t, const void *arg)
{
	const struct story *story = arg;
	unsigned int i;

	TEST_ASSERT_VAL(story->name, !play(t, story->steps));
	TEST_ASSERT_VAL(story->name, !thread_stack__flush(t->thread));
	TEST_ASSERT_VAL(story->name, !thread_stack__depth(t->thread, t->cpu));
	for (i = 0; t->config.pair && story->pairs[i]; i++)
		TEST_ASSERT_VAL(story->name, fake_trace__pair_is(t, i, story->pairs[i]));
	TEST_ASSERT_VAL(story->name, fake_trace__pair_is(t, i, ""));
	return TEST_OK;
}

static int tell_all(const struct fake_layout *layout, const struct story *story)
{
	const struct fake_config events = { .layout = layout, .callstack = true };
	const struct fake_config pairs = { .layout = layout, .pair = true };
	int ret = TEST_OK;

	for (; story->name; story++) {
		if (fake_trace__run(events, tell, story) || fake_trace__run(pairs, tell, story))
			ret = TEST_FAIL;
	}
	return ret;
}

static int test__stories(struct test_suite *test, int subtest)
{
	return tell_all(&x86, test->test_cases[subtest].priv);
}

/* A check with code of its own, and the trace that it wants */
struct check {
	int (*run)(struct fake_trace *t, const void *arg);
	struct fake_config config;
};

static int run_check(const struct fake_layout *layout, const struct check *check)
{
	struct fake_config config = check->config;

	config.layout = layout;
	return fake_trace__run(config, check->run, NULL);
}

static int test__check(struct test_suite *test, int subtest)
{
	return run_check(&x86, test->test_cases[subtest].priv);
}

static const struct step into_kernel[] = {
	CALL(MAIN, 16, A), SYSCALL(A, 16), CALL(SYS, 16, WORK),
	BRANCH(BR_IRQ, AT(WORK, 8), AT(IRQ, 0)), CALL(IRQ, 16, KANON), {}
};

static int check_no_trace(struct fake_trace *t, const void *arg __maybe_unused)
{
	struct branch_stack bs = { .nr = 1 };

	TEST_ASSERT_VAL("user", chain_is(t, AT(A, 8), "user a+8"));
	TEST_ASSERT_VAL("kernel", chain_is(t, AT(SYS, 8), "kernel sys+8"));
	TEST_ASSERT_VAL("late", late_chain_is(t, AT(A, 8), "user a+8"));
	thread_stack__br_sample(t->thread, 0, &bs, 1);
	TEST_ASSERT_VAL("branches", !bs.nr);
	TEST_ASSERT_VAL("flush", !thread_stack__flush(t->thread));
	TEST_ASSERT_VAL("depth", !thread_stack__depth(t->thread, 0));
	TEST_ASSERT_VAL("no thread",
			thread_stack__event(NULL, 0, BR_CALL, 16, 32, 4, 1, true, 0, 0) == -EINVAL);
	return TEST_OK;
}

static int check_short_chains(struct fake_trace *t, const void *arg __maybe_unused)
{
	static const char * const by_room[] = {
		"",
		"",
		"kernel kanon+0",
		"kernel kanon+0 irq+20",
		"kernel kanon+0 irq+20 work+8",
		"kernel kanon+0 irq+20 work+8 sys+20",
		"kernel kanon+0 irq+20 work+8 sys+20", /* no marker without an address */
		"kernel kanon+0 irq+20 work+8 sys+20 user a+20",
		"kernel kanon+0 irq+20 work+8 sys+20 user a+20 main+20",
	};

	TEST_ASSERT_VAL("play", !play(t, into_kernel));
	for (size_t room = 0; room < ARRAY_SIZE(by_room); room++)
		TEST_ASSERT_VAL("chain", sample_is(t, false, room, AT(KANON, 0), by_room[room]));
	return TEST_OK;
}

static int check_late_chains(struct fake_trace *t, const void *arg __maybe_unused)
{
	TEST_ASSERT_VAL("play", !play(t, into_kernel));
	TEST_ASSERT_VAL("kernel",
			late_chain_is(t, AT(WORK, 8), "kernel work+8 sys+20 user a+20 main+20"));
	TEST_ASSERT_VAL("user", late_chain_is(t, AT(A, 20), "user a+20 main+20"));
	TEST_ASSERT_VAL("short", sample_is(t, true, 4, AT(WORK, 8), "kernel work+8 sys+20"));
	TEST_ASSERT_VAL("no room", sample_is(t, true, 1, AT(WORK, 8), ""));
	return TEST_OK;
}

static int check_deep_stack(struct fake_trace *t, const void *arg __maybe_unused)
{
	/* Enough for the stack to be reallocated twice */
	const size_t depth = 5000;

	TEST_ASSERT_VAL("call", !fake_trace__branch(t, BR_CALL, AT(MAIN, 16), AT(A, 0)));
	for (size_t i = 1; i < depth; i++)
		TEST_ASSERT_VAL("call", !fake_trace__branch(t, BR_CALL, AT(A, 16), AT(A, 0)));
	/* The processor has main() on the stack as well. */
	TEST_ASSERT_VAL("depth", thread_stack__depth(t->thread, 0) == depth + t->config.pair);

	for (size_t i = 1; i < depth; i++) {
		t->nr_pairs = 0;
		TEST_ASSERT_VAL("return", !fake_trace__branch(t, BR_RETURN, AT(A, 96), AT(A, 20)));
	}
	if (t->config.pair)
		TEST_ASSERT_VAL("pair", fake_trace__pair_is(t, 0, "main/a/a 2-9999"));
	else
		TEST_ASSERT_VAL("chain", chain_is(t, AT(A, 20), "user a+20 main+20"));
	return TEST_OK;
}

static const struct step two_calls[] = {
	CALL(MAIN, 16, A), CALL(A, 16, B), RETURN(B, A, 20), CALL(A, 32, B), RETURN(B, A, 36),
	RETURN(A, MAIN, 20), CALL(MAIN, 32, B), RETURN(B, MAIN, 36), {}
};

static int check_paths_and_counts(struct fake_trace *t, const void *arg __maybe_unused)
{
	const struct call_return *b1 = t->pairs, *b2 = b1 + 1, *a = b1 + 2, *b3 = b1 + 3;

	TEST_ASSERT_VAL("play", !play(t, two_calls) && t->nr_pairs == 4);
	TEST_ASSERT_VAL("same callers, same path", b1->cp == b2->cp && b1->cp->parent == a->cp);
	TEST_ASSERT_VAL("other callers, other path", b3->cp != b1->cp);
	TEST_ASSERT_VAL("parent's id",
			b1->parent_db_id == a->db_id && b2->parent_db_id == a->db_id);
	TEST_ASSERT_VAL("own ids", b1->db_id != b2->db_id && b3->parent_db_id == a->parent_db_id);
	TEST_ASSERT_VAL("owner", a->thread == t->thread && (void *)a->comm == t->comms);

	/* Branches 2 to 6: those after the call, up to and including the return */
	TEST_ASSERT_VAL("times", a->call_time == 1000 && a->return_time == 6000);
	TEST_ASSERT_VAL("branches", a->branch_count == 5 && b1->branch_count == 1);
	TEST_ASSERT_VAL("instructions", a->insn_count == 3 + 4 + 5 + 6 + 7);
	TEST_ASSERT_VAL("cycles", a->cyc_count == 22 + 23 + 24 + 25 + 26);
	return TEST_OK;
}

static int check_callback_errors(struct fake_trace *t, const void *arg __maybe_unused)
{
	TEST_ASSERT_VAL("play", !play(t, into_kernel));
	t->pair_error = -EIO;
	TEST_ASSERT_VAL("return",
			fake_trace__branch(t, BR_RETURN, AT(KANON, 96), AT(IRQ, 20)) == -EIO);
	TEST_ASSERT_VAL("skipped frame",
			fake_trace__branch(t, BR_RETURN, AT(IRQ, 96), AT(SYS, 20)) == -EIO);
	TEST_ASSERT_VAL("kernel exit", fake_trace__branch(t, BR_SYSRET, AT(WORK, 96), 0) == -EIO);
	TEST_ASSERT_VAL("flush", thread_stack__flush(t->thread) == -EIO);
	TEST_ASSERT_VAL("each stops at the error", t->nr_pairs == 4);
	TEST_ASSERT_VAL("a failed flush still empties", !thread_stack__depth(t->thread, 0));
	return TEST_OK;
}

/* Out of order, so that the array of stacks grows while it is in use */
static const int idle_cpus[] = { 1, 0, 6, 300, 2 };

static int check_idle_stacks(struct fake_trace *t, const void *arg __maybe_unused)
{
	for (size_t i = 0; i < ARRAY_SIZE(idle_cpus); i++) {
		t->cpu = idle_cpus[i];
		for (size_t calls = 0; calls <= i; calls++)
			TEST_ASSERT_VAL("call",
					!fake_trace__branch(t, BR_CALL, AT(WORK, 16), AT(WORK, 0)));
	}
	for (size_t i = 0; i < ARRAY_SIZE(idle_cpus); i++)
		TEST_ASSERT_VAL("depth", thread_stack__depth(t->thread, idle_cpus[i]) == i + 2);
	TEST_ASSERT_VAL("unknown CPU counts as 0", thread_stack__depth(t->thread, -1) == 3);
	TEST_ASSERT_VAL("unused CPU", !thread_stack__depth(t->thread, 3));
	TEST_ASSERT_VAL("CPU past the end", !thread_stack__depth(t->thread, 512));

	TEST_ASSERT_VAL("flush", !thread_stack__flush(t->thread));
	TEST_ASSERT_VAL("every CPU is flushed", t->nr_pairs == 2 + 3 + 4 + 5 + 6);
	return TEST_OK;
}

union ring {
	struct branch_stack bs;
	char bytes[sizeof(struct branch_stack) + MAX_RING * sizeof(struct branch_entry)];
};

/* The nth jump is from offset 16 * n, so that a branch stack shows which jumps it has. */
static int jump(struct fake_trace *t, int first, int last)
{
	for (int n = first; n <= last; n++)
		TEST_ASSERT_VAL("jump", !fake_trace__branch(t, BR_JUMP, AT(A, 16 * n), AT(A, 8)));
	return TEST_OK;
}

static int has_jumps(struct fake_trace *t, unsigned int room, int newest, int nr)
{
	union ring ring;

	thread_stack__br_sample(t->thread, t->cpu, &ring.bs, room);
	TEST_ASSERT_EQUAL("length", (int)ring.bs.nr, nr);
	for (int i = 0; i < nr; i++)
		TEST_ASSERT_VAL("source", ring.bs.entries[i].from ==
					  fake_trace__addr(t, AT(A, 16 * (newest - i))));
	return TEST_OK;
}

static int check_ring_wraps(struct fake_trace *t, const void *arg __maybe_unused)
{
	int size = t->config.ring;

	for (int n = 1; n <= 3 * size; n++) {
		TEST_ASSERT_VAL("jump", !jump(t, n, n));
		for (int room = 0; room <= size + 1; room++) {
			int kept = min(n, size);

			TEST_ASSERT_VAL("newest first", !has_jumps(t, room, n, min(kept, room)));
		}
	}

	t->trace_nr++;
	TEST_ASSERT_VAL("none from before a gap", !jump(t, 1, 2) && !has_jumps(t, size, 2, 2));
	TEST_ASSERT_VAL("none after a flush",
			!thread_stack__flush(t->thread) && !has_jumps(t, size, 0, 0));
	return TEST_OK;
}

static int check_ring_flags(struct fake_trace *t, const void *arg __maybe_unused)
{
	static const struct step steps[] = {
		BRANCH(BR_JUMP | PERF_IP_FLAG_TX_ABORT, AT(A, 16), AT(A, 8)),
		BRANCH(BR_JUMP | PERF_IP_FLAG_IN_TX, AT(A, 16), AT(A, 8)),
		BRANCH(BR_JUMP | PERF_IP_FLAG_TX_ABORT, AT(A, 16), AT(A, 8)),
		{}
	};
	struct branch_flags aborted = { .value = 0 }, in_tx = { .value = 0 };
	union ring ring;

	aborted.abort = 1;
	aborted.mispred = 1;
	in_tx.in_tx = 1;
	in_tx.mispred = 1;

	TEST_ASSERT_VAL("play", !play(t, steps));
	thread_stack__br_sample(t->thread, 0, &ring.bs, MAX_RING);
	TEST_ASSERT_VAL("length", ring.bs.nr == 2);
	TEST_ASSERT_VAL("abort", ring.bs.entries[0].flags.value == aborted.value);
	TEST_ASSERT_VAL("in transaction", ring.bs.entries[1].flags.value == in_tx.value);
	return TEST_OK;
}

static int check_idle_rings(struct fake_trace *t, const void *arg __maybe_unused)
{
	for (size_t i = 0; i < ARRAY_SIZE(idle_cpus); i++) {
		t->cpu = idle_cpus[i];
		TEST_ASSERT_VAL("jump", !jump(t, 1, 1 + i));
	}
	for (size_t i = 0; i < ARRAY_SIZE(idle_cpus); i++) {
		t->cpu = idle_cpus[i];
		TEST_ASSERT_VAL("own branches", !has_jumps(t, MAX_RING, 1 + i, 1 + i));
	}
	return TEST_OK;
}

static int late_ring_is(struct fake_trace *t, int place, int newest_from, int nr)
{
	union ring ring;

	thread_stack__br_sample_late(t->thread, t->cpu, &ring.bs, MAX_RING,
				     fake_trace__addr(t, place), place__cpumode(place),
				     t->machine.kernel_start);
	TEST_ASSERT_EQUAL("length", (int)ring.bs.nr, nr);
	TEST_ASSERT_VAL("newest",
			!nr || ring.bs.entries[0].from == fake_trace__addr(t, newest_from));
	return TEST_OK;
}

static int check_late_rings(struct fake_trace *t, const void *arg __maybe_unused)
{
	int size = t->config.ring;

	TEST_ASSERT_VAL("no trace", !late_ring_is(t, AT(A, 8), 0, 0));

	/* Have the ring wrap at each of the five branches that follow the jumps. */
	for (int jumps = 0; jumps <= size; jumps++) {
		int kept = min(jumps + 5, size);

		t->trace_nr++;
		TEST_ASSERT_VAL("play", !jump(t, 1, jumps) && !play(t, into_kernel));
		TEST_ASSERT_VAL("user", !late_ring_is(t, AT(A, 8), AT(MAIN, 16), kept - 4));
		TEST_ASSERT_VAL("kernel", !late_ring_is(t, AT(WORK, 4), AT(SYS, 16), kept - 2));
		TEST_ASSERT_VAL("kernel code that the trace missed",
				!late_ring_is(t, AT(WORK, 64), AT(A, 16), kept - 3));
	}
	return TEST_OK;
}

static int check_processor_first(struct fake_trace *t, const void *arg __maybe_unused)
{
	TEST_ASSERT_VAL("jump", !jump(t, 1, 1));
	TEST_ASSERT_VAL("no ring", !has_jumps(t, MAX_RING, 0, 0));
	TEST_ASSERT_VAL("no late ring", !late_ring_is(t, AT(A, 8), 0, 0));

	t->config.ring = 4;
	TEST_ASSERT_VAL("ring", !jump(t, 2, 3) && !has_jumps(t, MAX_RING, 3, 2));
	return TEST_OK;
}

static int check_events_first(struct fake_trace *t, const void *arg __maybe_unused)
{
	TEST_ASSERT_VAL("call", !fake_trace__branch(t, BR_CALL, AT(MAIN, 16), AT(A, 0)));
	TEST_ASSERT_VAL("jump", !jump(t, 1, 2));

	t->config.pair = true;
	TEST_ASSERT_VAL("the ring goes on", !jump(t, 3, 3) && !has_jumps(t, 3, 3, 3));
	TEST_ASSERT_VAL("the stack starts anew", thread_stack__depth(t->thread, 0) == 1);

	t->trace_nr++;
	TEST_ASSERT_VAL("a gap ends the ring", !jump(t, 4, 4) && !has_jumps(t, MAX_RING, 4, 1));
	TEST_ASSERT_VAL("and the stack", fake_trace__pair_is(t, 0, "a 4-0 no-call no-return"));
	return TEST_OK;
}

static int run_random(const struct fake_layout *layout)
{
	for (unsigned int seed = 0; seed < 48; seed++) {
		/* Each combination of interfaces, with three sizes of ring */
		struct fake_config config = {
			.layout = layout,
			.idle = seed & 1,
			.callstack = seed & 2,
			.pair = seed & 4,
			.ring = seed & 8 ? 1 + seed / 16 * 7 : 0,
		};

		if (thread_stack_random__run(config, seed))
			return TEST_FAIL;
	}
	return TEST_OK;
}

static int test__random(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return run_random(&x86);
}

/* All the other cases again, but for the x86 retpolines */
static int test__s390(struct test_suite *test, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(s390); i++) {
		for (const struct test_case *tc = test->test_cases; tc->name; tc++) {
			if (tc->run_case == test__stories && tc->priv != retpolines)
				ret |= tell_all(&s390[i], tc->priv);
			else if (tc->run_case == test__check)
				ret |= run_check(&s390[i], tc->priv);
		}
		ret |= run_random(&s390[i]);
	}
	return ret;
}

#define STORIES(description, stories)						\
	{ .name = #stories, .desc = description, .run_case = test__stories,	\
	  .priv = (void *)(stories) }

#define CHECK(description, check_fn, ...)					\
	{ .name = #check_fn, .desc = description, .run_case = test__check,	\
	  .priv = &(struct check) { check_fn, { __VA_ARGS__ } } }

static struct test_case tests__thread_stack[] = {
	STORIES("Nested calls", nesting),
	STORIES("Recursion", recursion),
	STORIES("Tail calls", tail_calls),
	STORIES("longjmp", long_jumps),
	STORIES("Returns with no call", missing_calls),
	STORIES("Gaps in the trace", gaps),
	STORIES("Kernel entry and exit", kernel),
	STORIES("Retpolines", retpolines),
	CHECK("A thread with no trace", check_no_trace, .callstack = true),
	CHECK("Call chains cut short", check_short_chains, .callstack = true),
	CHECK("Call chains of late samples", check_late_chains, .callstack = true),
	CHECK("A deep call stack", check_deep_stack, .callstack = true),
	CHECK("A deep stack of pairs", check_deep_stack, .pair = true),
	CHECK("Call paths and counts", check_paths_and_counts, .pair = true),
	CHECK("Errors from the callback", check_callback_errors, .pair = true),
	CHECK("Idle thread's stacks and their flushing", check_idle_stacks, .idle = true,
	      .pair = true),
	CHECK("Idle thread's branch rings", check_idle_rings, .idle = true, .ring = 8),
	CHECK("Branch ring wrapping", check_ring_wraps, .ring = 5),
	CHECK("Branch flags", check_ring_flags, .ring = 2, .mispred_all = true),
	CHECK("Branch stacks of late samples", check_late_rings, .ring = 7),
	CHECK("Branch ring after the processor", check_processor_first, .pair = true),
	CHECK("Processor after the branch ring", check_events_first, .callstack = true, .ring = 4),
	TEST_CASE("Random streams against a model", random),
	TEST_CASE("Separate kernel and user address spaces", s390),
	{ .name = NULL, }
};

struct test_suite suite__thread_stack = {
	.desc = "Thread stack",
	.test_cases = tests__thread_stack,
};
