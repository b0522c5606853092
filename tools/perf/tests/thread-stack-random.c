// SPDX-License-Identifier: GPL-2.0
/*
 * Run a random program, and compare what util/thread-stack.c makes of its branches
 * with the stack that the program really had.
 */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "tests.h"
#include "thread-stack-trace.h"
#include "util/call-path.h"

#define NR_STEPS	2000
#define NR_MODEL_CPUS	5
#define MAX_DEPTH	24
/* Every frame may need a context marker. */
#define MAX_CHAIN	(2 * MAX_DEPTH + 2)

struct counts {
	u64 branches;
	u64 insns;
	u64 cycles;
};

/**
 * struct frame - a running function.
 * @fn: which function
 * @ret: the place it returns to, or 0 if it was not seen to be called
 * @ret_flags: the kind of branch that it returns by
 * @flags: its CALL_RETURN_* flags so far
 * @ref: the branch that entered it
 * @start: the counts at that time
 */
struct frame {
	int fn;
	int ret;
	u32 ret_flags;
	u32 flags;
	u64 ref;
	struct counts start;
};

/* One CPU's history since the last gap in its trace. @from and @to are newest first. */
struct model {
	struct fake_trace *t;
	unsigned short *rng;
	struct frame frames[MAX_DEPTH];
	int depth;
	int place;
	u64 trace_nr;
	u64 last_ref;
	struct counts now;
	int from[MAX_RING];
	int to[MAX_RING];
	unsigned int nr_branches;
	unsigned int pairs_checked;
};

/* POSIX specifies nrand48()'s sequence, so a seed means the same everywhere. */
static int pick(unsigned short *rng, int n)
{
	return nrand48(rng) % n;
}

static int pick_fn(struct model *m, bool kernel)
{
	static const int user_fns[] = { FN_MAIN, FN_A, FN_B, FN_C };

	if (kernel)
		return FN_SYS + pick(m->rng, FN_KANON - FN_SYS);
	return user_fns[pick(m->rng, ARRAY_SIZE(user_fns))];
}

/* Few enough sites for return addresses to repeat, within and across address spaces. */
static int pick_site(struct model *m, int fn)
{
	return PLACE(fn, 16 * (1 + pick(m->rng, 3)));
}

static int branch(struct model *m, u32 flags, int to, int *from)
{
	u64 ref = m->t->nr_branches + 1;
	int fn = PLACE_FN(m->place);

	if (!m->depth)
		m->frames[m->depth++] = (struct frame) {
			.fn = fn, .flags = CALL_RETURN_NO_CALL, .ref = ref, .start = m->now,
		};

	memmove(m->from + 1, m->from, sizeof(m->from) - sizeof(m->from[0]));
	memmove(m->to + 1, m->to, sizeof(m->to) - sizeof(m->to[0]));
	*from = pick_site(m, fn);
	m->from[0] = *from;
	m->to[0] = to;
	m->nr_branches++;
	m->place = to;
	m->last_ref = ref;
	m->now.branches++;
	m->now.insns += FAKE_INSNS(ref);
	m->now.cycles += FAKE_CYCLES(ref);

	m->t->trace_nr = m->trace_nr;
	return fake_trace__branch(m->t, flags, *from, to);
}

/* A call of some kind, or a tail call if there is no @ret_flags. */
static int enter(struct model *m, u32 flags, u32 ret_flags, int fn)
{
	struct frame *frame;
	int from;

	TEST_ASSERT_VAL("branch", !branch(m, flags, PLACE(fn, 0), &from));

	frame = &m->frames[m->depth++];
	*frame = (struct frame) {
		.fn = fn, .ret_flags = ret_flags, .ref = m->last_ref, .start = m->now,
	};
	if (ret_flags)
		frame->ret = from + (flags == BR_IRQ ? 0 : FAKE_INSN_LEN);
	else
		frame->flags = CALL_RETURN_NON_CALL;
	return TEST_OK;
}

/* Drop the top frame, which must be the next that the processor has reported. */
static int pop(struct model *m, u64 ref, u32 flags)
{
	const struct frame *frame = &m->frames[--m->depth];
	const struct call_return *cr;
	const struct call_path *cp;

	if (!m->t->config.pair)
		return TEST_OK;

	TEST_ASSERT_VAL("pair reported", m->pairs_checked < m->t->nr_pairs);
	cr = &m->t->pairs[m->pairs_checked++];
	TEST_ASSERT_VAL("flags", cr->flags == (frame->flags | flags));
	TEST_ASSERT_VAL("references", cr->call_ref == frame->ref && cr->return_ref == ref);
	TEST_ASSERT_VAL("call time", cr->call_time == FAKE_TIME(frame->ref));
	TEST_ASSERT_VAL("return time", cr->return_time == FAKE_TIME(m->last_ref));
	TEST_ASSERT_VAL("branches", cr->branch_count == m->now.branches - frame->start.branches);
	TEST_ASSERT_VAL("instructions", cr->insn_count == m->now.insns - frame->start.insns);
	TEST_ASSERT_VAL("cycles", cr->cyc_count == m->now.cycles - frame->start.cycles);

	cp = cr->cp;
	for (int i = m->depth; i >= 0; i--, cp = cp->parent) {
		TEST_ASSERT_VAL("call path", cp->sym == m->t->syms[m->frames[i].fn]);
		TEST_ASSERT_VAL("mode", cp->in_kernel == (m->frames[i].fn >= FN_SYS));
	}
	TEST_ASSERT_VAL("root", cp == &m->t->crp->cpr->call_path);
	return TEST_OK;
}

/* Return from the innermost call or, as longjmp() does, from one further out. */
static int leave(struct model *m, bool far)
{
	int idx = far && m->depth ? pick(m->rng, m->depth) : m->depth - 1;
	int from, ret;

	while (idx > 0 && !m->frames[idx].ret)
		idx--;
	if (idx <= 0)
		return TEST_OK;

	/* Nothing in a trace can tell equal return addresses apart: the innermost is meant. */
	ret = m->frames[idx].ret;
	for (idx = m->depth - 1; m->frames[idx].ret != ret; )
		idx--;

	TEST_ASSERT_VAL("branch", !branch(m, m->frames[idx].ret_flags, ret, &from));
	while (m->depth > idx + 1)
		TEST_ASSERT_VAL("skipped frame", !pop(m, m->last_ref, CALL_RETURN_NO_RETURN));
	return pop(m, m->last_ref, 0);
}

/* Return from a function that was running before the trace began. */
static int leave_bottom(struct model *m)
{
	int caller = pick_site(m, pick_fn(m, place__in_kernel(m->place))) + FAKE_INSN_LEN;
	int from;

	TEST_ASSERT_VAL("branch", !branch(m, BR_RETURN, caller, &from));
	return pop(m, m->last_ref, 0);
}

static int gap(struct model *m)
{
	/* The first trace number to be heard of is no change. */
	if (m->nr_branches < 2)
		return TEST_OK;

	thread_stack__set_trace_nr(m->t->thread, m->t->cpu, ++m->trace_nr);
	while (m->depth)
		TEST_ASSERT_VAL("flushed frame", !pop(m, 0, CALL_RETURN_NO_RETURN));
	m->nr_branches = 0;
	m->place = PLACE(pick_fn(m, pick(m->rng, 2)), 0);
	return TEST_OK;
}

static int step(struct model *m)
{
	bool kernel = place__in_kernel(m->place);
	int percent = pick(m->rng, 100);
	int fn = pick_fn(m, kernel);
	int from;

	if (percent < 1)
		return gap(m);
	if (percent < 4)
		return leave(m, /*far=*/true);
	if (percent < 40 || m->depth == MAX_DEPTH)
		return m->depth <= 1 ? leave_bottom(m) : leave(m, /*far=*/false);
	if (percent < 44)
		return enter(m, BR_IRQ, BR_IRET, FN_IRQ);
	if (percent < 50 && !kernel)
		return enter(m, BR_SYSCALL, BR_SYSRET, FN_SYS);
	if (percent < 80)
		return enter(m, BR_CALL, BR_RETURN, fn);
	if (percent < 88 && fn != PLACE_FN(m->place))
		return enter(m, BR_JUMP, 0, fn);

	TEST_ASSERT_VAL("branch", !branch(m, BR_JUMP, PLACE(PLACE_FN(m->place), 8), &from));
	return TEST_OK;
}

static int check_chain(struct model *m)
{
	u64 buf[1 + MAX_CHAIN];
	struct ip_callchain *chain = (void *)buf;
	struct fake_trace *t = m->t;
	u64 context = 0, nr = 0;

	thread_stack__sample(t->thread, t->cpu, chain, MAX_CHAIN, fake_trace__addr(t, m->place),
			     place__cpumode(m->place), t->machine.kernel_start);

	for (int i = m->depth; i >= 0; i--) {
		int place = i == m->depth ? m->place : m->frames[i].ret;
		u64 marker = place__in_kernel(place) ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;

		if (!place)
			continue;
		if (marker != context)
			TEST_ASSERT_VAL("marker", nr < chain->nr && chain->ips[nr++] == marker);
		context = marker;
		TEST_ASSERT_VAL("frame",
				nr < chain->nr && chain->ips[nr++] == fake_trace__addr(t, place));
	}
	TEST_ASSERT_VAL("length", chain->nr == nr);
	return TEST_OK;
}

static int check_ring(struct model *m)
{
	u64 buf[(sizeof(struct branch_stack) + MAX_RING * sizeof(struct branch_entry)) / 8];
	unsigned int room = 1 + pick(m->rng, MAX_RING);
	unsigned int kept = min(m->nr_branches, m->t->config.ring);
	struct branch_stack *bs = (void *)buf;

	thread_stack__br_sample(m->t->thread, m->t->cpu, bs, room);

	TEST_ASSERT_VAL("length", bs->nr == min(kept, room));
	for (u64 i = 0; i < bs->nr; i++) {
		TEST_ASSERT_VAL("from", bs->entries[i].from == fake_trace__addr(m->t, m->from[i]));
		TEST_ASSERT_VAL("to", bs->entries[i].to == fake_trace__addr(m->t, m->to[i]));
	}
	return TEST_OK;
}

static int run(struct fake_trace *t, const void *seed)
{
	unsigned short rng[3] = { 0, *(const unsigned int *)seed, 0 };
	struct model models[NR_MODEL_CPUS];

	for (int cpu = 0; cpu < NR_MODEL_CPUS; cpu++)
		models[cpu] = (struct model) {
			.t = t, .rng = rng, .place = PLACE(FN_MAIN, 0), .trace_nr = 1,
		};

	for (int i = 0; i < NR_STEPS; i++) {
		struct model *m;

		/* An ordinary thread takes its stack along to the next CPU. */
		t->cpu = pick(rng, NR_MODEL_CPUS);
		m = &models[t->config.idle ? t->cpu : 0];
		t->nr_pairs = 0;
		m->pairs_checked = 0;

		TEST_ASSERT_VAL("step", !step(m));
		TEST_ASSERT_VAL("no other pairs", m->pairs_checked == t->nr_pairs);
		TEST_ASSERT_VAL("branch stack", !check_ring(m));
		if (t->config.pair)
			TEST_ASSERT_VAL("depth",
					thread_stack__depth(t->thread, t->cpu) == (size_t)m->depth);
		else if (t->config.callstack)
			TEST_ASSERT_VAL("call chain", !check_chain(m));
	}
	return TEST_OK;
}

int thread_stack_random__run(struct fake_config config, unsigned int seed)
{
	int ret = fake_trace__run(config, run, &seed);

	if (ret != TEST_OK)
		pr_debug("seed %u, idle %d, callstack %d, ring %u, pair %d\n",
			 seed, config.idle, config.callstack, config.ring, config.pair);
	return ret;
}
