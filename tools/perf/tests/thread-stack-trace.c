// SPDX-License-Identifier: GPL-2.0
/* A made-up program, whose branches are fed to util/thread-stack.c as a decoder would. */
#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "tests.h"
#include "thread-stack-trace.h"
#include "util/addr_location.h"
#include "util/call-path.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"

#define FAKE_PID	100

struct text {
	char buf[256];
	size_t len;
};

static const char * const fn_names[NR_FNS] = {
	[FN_NONE] = "?",
	[FN_MAIN] = "main",
	[FN_A] = "a",
	[FN_B] = "b",
	[FN_ANON] = "anon",
	[FN_C] = "c",
	[FN_THUNK] = "__x86_indirect_thunk_rax",
	[FN_SYS] = "sys",
	[FN_WORK] = "work",
	[FN_IRQ] = "irq",
	[FN_KANON] = "kanon",
};

u64 fake_trace__addr(const struct fake_trace *t, int place)
{
	if (!place)
		return 0;
	if (place__in_kernel(place))
		return t->config.layout->kernel_text + place - PLACE(FN_SYS, 0);
	return t->config.layout->user_text + place - PLACE(FN_MAIN, 0);
}

/* Returns 0 if that address space has nothing at @addr. */
static int find_place(const struct fake_trace *t, u64 addr, bool kernel)
{
	int first = PLACE(kernel ? FN_SYS : FN_MAIN, 0);
	int end = PLACE(kernel ? NR_FNS : FN_SYS, 0);
	u64 offset = addr - fake_trace__addr(t, first);

	return offset < (u64)(end - first) ? first + (int)offset : 0;
}

static int record_pair(struct call_return *cr, u64 *parent_db_id, void *data)
{
	struct fake_trace *t = data;

	if (t->nr_pairs == MAX_PAIRS)
		return -ENOSPC;

	if (!cr->db_id)
		cr->db_id = ++t->last_db_id;
	if (parent_db_id) {
		if (!*parent_db_id)
			*parent_db_id = ++t->last_db_id;
		cr->parent_db_id = *parent_db_id;
	}
	t->pairs[t->nr_pairs++] = *cr;
	return t->pair_error;
}

static int fake_trace__init(struct fake_trace *t)
{
	pid_t pid = t->config.idle ? 0 : FAKE_PID;

	t->trace_nr = 1;
	t->machine.kernel_start = t->config.layout->kernel_text;
	t->crp = call_return_processor__new(record_pair, t);
	t->thread = thread__new(pid, pid);
	if (!t->crp || !t->thread)
		return -ENOMEM;

	thread__set_e_machine(t->thread, t->config.layout->e_machine);
	thread__set_maps(t->thread, maps__new(&t->machine));
	if (!thread__maps(t->thread))
		return -ENOMEM;

	for (int fn = FN_MAIN; fn < NR_FNS; fn++) {
		if (fn == FN_ANON || fn == FN_KANON)
			continue;
		t->syms[fn] = symbol__new(fake_trace__addr(t, PLACE(fn, 0)), 1 << PLACE_SHIFT,
					  STB_GLOBAL, STT_FUNC, fn_names[fn]);
		if (!t->syms[fn])
			return -ENOMEM;
	}
	return 0;
}

static void fake_trace__exit(struct fake_trace *t)
{
	/* The thread goes first, for it reports its open calls to the processor. */
	t->nr_pairs = 0;
	thread__put(t->thread);
	call_return_processor__free(t->crp);
	for (int fn = FN_MAIN; fn < NR_FNS; fn++) {
		if (t->syms[fn])
			symbol__delete(t->syms[fn]);
	}
}

/* Run @test on a fresh thread, and clean up however it ends. */
int fake_trace__run(struct fake_config config, int (*test)(struct fake_trace *t, const void *arg),
		    const void *arg)
{
	struct fake_trace t = { .config = config };
	int ret = fake_trace__init(&t) ? TEST_FAIL : test(&t, arg);

	if (ret != TEST_OK)
		pr_debug("on %s, after branch %" PRIu64 "\n", config.layout->name, t.nr_branches);
	fake_trace__exit(&t);
	return ret;
}

static struct addr_location resolve(const struct fake_trace *t, int place)
{
	return (struct addr_location) {
		.sym = t->syms[PLACE_FN(place)],
		.addr = fake_trace__addr(t, place),
		.cpumode = place__cpumode(place),
	};
}

int fake_trace__branch(struct fake_trace *t, u32 flags, int from, int to)
{
	struct addr_location from_al = resolve(t, from), to_al = resolve(t, to);
	const struct fake_config *config = &t->config;
	u64 nr = ++t->nr_branches;
	struct perf_sample sample = {
		.ip = from_al.addr,
		.addr = to_al.addr,
		.cpumode = from_al.cpumode,
		.cpu = t->cpu,
		.flags = flags,
		.insn_len = flags & PERF_IP_FLAG_ASYNC ? 0 : FAKE_INSN_LEN,
		.time = FAKE_TIME(nr),
		.insn_cnt = FAKE_INSNS(nr),
		.cyc_cnt = FAKE_CYCLES(nr),
	};
	int err = 0;

	/* Decoders for other machines say nothing of the mode. */
	if (config->layout->e_machine == EM_S390) {
		flags |= place__in_kernel(from) ? THREAD_STACK_FROM_KERNEL : 0;
		flags |= place__in_kernel(to) ? THREAD_STACK_TO_KERNEL : 0;
	}

	if (config->callstack || config->ring)
		err = thread_stack__event(t->thread, t->cpu, flags, sample.ip, sample.addr,
					  sample.insn_len, t->trace_nr, config->callstack,
					  config->ring, config->mispred_all);
	else
		thread_stack__set_trace_nr(t->thread, t->cpu, t->trace_nr);

	if (err || !config->pair)
		return err;
	return thread_stack__process(t->thread, (struct comm *)&t->comms[t->comm], &sample,
				     &from_al, &to_al, nr, t->crp);
}

static __printf(2, 3) void text__add(struct text *text, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	text->len += vscnprintf(text->buf + text->len, sizeof(text->buf) - text->len, fmt, args);
	va_end(args);
}

static bool text__is(const struct text *text, const char *want)
{
	if (!strcmp(text->buf, want))
		return true;

	pr_debug("expected \"%s\"\n   found \"%s\"\n", want, text->buf);
	return false;
}

bool fake_trace__chain_is(struct fake_trace *t, const struct ip_callchain *chain, const char *want)
{
	struct text text = {};
	bool kernel = false;

	for (u64 i = 0; i < chain->nr; i++) {
		u64 ip = chain->ips[i];
		int place = find_place(t, ip, kernel);

		if (i)
			text__add(&text, " ");
		if (ip == PERF_CONTEXT_KERNEL || ip == PERF_CONTEXT_USER) {
			kernel = ip == PERF_CONTEXT_KERNEL;
			text__add(&text, "%s", kernel ? "kernel" : "user");
		} else if (place) {
			text__add(&text, "%s+%d", fn_names[PLACE_FN(place)],
				  place - PLACE(PLACE_FN(place), 0));
		} else {
			text__add(&text, "%#" PRIx64, ip);
		}
	}
	return text__is(&text, want);
}

static void add_path(struct text *text, const struct fake_trace *t, const struct call_path *cp)
{
	/* A symbol in the wrong address space gets a wrong name. */
	int place = find_place(t, cp->sym ? cp->sym->start : cp->ip, cp->in_kernel);

	if (cp->parent->parent) {
		add_path(text, t, cp->parent);
		text__add(text, "/");
	}
	text__add(text, "%s", fn_names[PLACE_FN(place)]);
}

/* An empty @want says that there is no such pair. */
bool fake_trace__pair_is(struct fake_trace *t, unsigned int idx, const char *want)
{
	struct text text = {};

	if (idx < t->nr_pairs) {
		const struct call_return *cr = &t->pairs[idx];

		add_path(&text, t, cr->cp);
		text__add(&text, " %" PRIu64 "-%" PRIu64 "%s%s%s", cr->call_ref, cr->return_ref,
			  cr->flags & CALL_RETURN_NO_CALL ? " no-call" : "",
			  cr->flags & CALL_RETURN_NO_RETURN ? " no-return" : "",
			  cr->flags & CALL_RETURN_NON_CALL ? " non-call" : "");
	}
	return text__is(&text, want);
}
