/* SPDX-License-Identifier: GPL-2.0 */
/* A made-up program, whose branches are fed to util/thread-stack.c as a decoder would. */
#ifndef __PERF_TESTS_THREAD_STACK_TRACE_H
#define __PERF_TESTS_THREAD_STACK_TRACE_H

#include <stdbool.h>
#include <linux/types.h>
#include "util/branch.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/machine.h"
#include "util/thread-stack.h"

/* Where address spaces overlap, the nth user and nth kernel function share an address. */
enum fake_fn {
	FN_NONE,
	FN_MAIN, FN_A, FN_B, FN_ANON, FN_C, FN_THUNK,
	FN_SYS, FN_WORK, FN_IRQ, FN_KANON,
	NR_FNS
};

/* A place in the program, whatever its address. Place 0 is an unknown address. */
#define PLACE_SHIFT		12
#define PLACE(fn, offset)	((fn) << PLACE_SHIFT | (offset))
#define PLACE_FN(place)		((place) >> PLACE_SHIFT)
#define FAKE_INSN_LEN		4

#define BR_JUMP		PERF_IP_FLAG_BRANCH
#define BR_CALL		(BR_JUMP | PERF_IP_FLAG_CALL)
#define BR_RETURN	(BR_JUMP | PERF_IP_FLAG_RETURN)
#define BR_SYSCALL	(BR_CALL | PERF_IP_FLAG_SYSCALLRET)
#define BR_SYSRET	(BR_RETURN | PERF_IP_FLAG_SYSCALLRET)
#define BR_IRQ		(BR_CALL | PERF_IP_FLAG_INTERRUPT | PERF_IP_FLAG_ASYNC)
#define BR_IRET		(BR_RETURN | PERF_IP_FLAG_INTERRUPT)
#define BR_BEGIN	(BR_JUMP | PERF_IP_FLAG_TRACE_BEGIN)
#define BR_END		(BR_JUMP | PERF_IP_FLAG_TRACE_END)

#define MAX_PAIRS	64
#define MAX_RING	16

struct fake_layout {
	const char *name;
	u16 e_machine;
	u64 user_text;
	u64 kernel_text;
};

/**
 * struct fake_config - what is traced, and which interfaces hear of it.
 * @layout: the machine
 * @idle: trace the idle thread
 * @callstack: have thread_stack__event() keep a call stack
 * @ring: have thread_stack__event() keep this many branches
 * @pair: call thread_stack__process()
 * @mispred_all: passed to thread_stack__event()
 */
struct fake_config {
	const struct fake_layout *layout;
	bool idle;
	bool callstack;
	unsigned int ring;
	bool pair;
	bool mispred_all;
};

/**
 * struct fake_trace - a thread being traced.
 * @config: as given to fake_trace__run()
 * @machine: holds nothing but the kernel's start
 * @thread: the thread
 * @syms: each function's symbol, if it has one
 * @crp: the call/return processor
 * @comms: stand-ins for the thread's names, which are only ever compared
 * @comm: index of the current name
 * @cpu: where the next branch is taken
 * @trace_nr: the next branch's trace number
 * @nr_branches: branches so far. The nth has reference n and the FAKE_*(n) figures.
 * @pairs: what the processor reported, with database ids as db-export assigns them
 * @nr_pairs: number of @pairs, which a test may reset
 * @last_db_id: last id assigned
 * @pair_error: what the processor's callback returns
 */
struct fake_trace {
	struct fake_config config;
	struct machine machine;
	struct thread *thread;
	struct symbol *syms[NR_FNS];
	struct call_return_processor *crp;
	u64 comms[2];
	int comm;
	int cpu;
	u64 trace_nr;
	u64 nr_branches;
	struct call_return pairs[MAX_PAIRS];
	unsigned int nr_pairs;
	u64 last_db_id;
	int pair_error;
};

#define FAKE_TIME(n)	((n) * 1000)
#define FAKE_INSNS(n)	((n) % 7 + 1)
#define FAKE_CYCLES(n)	((n) % 11 + 20)

static inline bool place__in_kernel(int place)
{
	return PLACE_FN(place) >= FN_SYS;
}

static inline u8 place__cpumode(int place)
{
	return place__in_kernel(place) ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
}

int fake_trace__run(struct fake_config config, int (*test)(struct fake_trace *t, const void *arg),
		    const void *arg);
u64 fake_trace__addr(const struct fake_trace *t, int place);
int fake_trace__branch(struct fake_trace *t, u32 flags, int from, int to);

/* These compare with text such as "kernel sys+8 user a+20" and "main/a 1-4 no-return". */
bool fake_trace__chain_is(struct fake_trace *t, const struct ip_callchain *chain, const char *want);
bool fake_trace__pair_is(struct fake_trace *t, unsigned int idx, const char *want);

int thread_stack_random__run(struct fake_config config, unsigned int seed);

#endif /* __PERF_TESTS_THREAD_STACK_TRACE_H */
