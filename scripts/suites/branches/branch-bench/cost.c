// SPDX-License-Identifier: GPL-2.0
/*
 * cost call|switch|step|branches: print one group of costs.
 *
 * Built with NS_PER_INSN, for a clock that counts instructions, it prints
 * instructions. Otherwise it prints nanoseconds.
 */

#include <err.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "branches.h"

#ifdef NS_PER_INSN
#define UNIT		"instructions"
#define NS_PER_UNIT	NS_PER_INSN
#define PAIRS		50
#define OUTLIERS	0
#else
#define UNIT		"ns"
#define NS_PER_UNIT	1
/* A real machine has other work, so the quarter of the pairs at each end is left out. */
#define PAIRS		80
#define OUTLIERS	(PAIRS / 4)
#endif

/* odds_loop() takes 2.5 of its 4 branches, and powerpc traps after them all. */
#if defined(__s390x__)
#define TRAPS_AN_ENTRY	1
#elif defined(__powerpc64__)
#define TRAPS_AN_ENTRY	(4 / 2.5)
#endif

/* The others look ahead, because they cannot trap after a branch. */
#ifdef TRAPS_AN_ENTRY
#define STEP		PTRACE_SINGLEBLOCK
#define STEP_NAME	"a ptrace block step"
#else
#define STEP		PTRACE_SINGLESTEP
#define STEP_NAME	"a ptrace single step"
#endif

#define CALLS		200
#define LOOP_NS		20e6
#define CANNOT_RUN	4

static double now(void)
{
	return seconds() * 1e9 / NS_PER_UNIT;
}

static void nothing(void)
{
	asm volatile("");
}

/* The least of many short runs, since some have a timer tick in them */
static double least(void (*step)(void))
{
	double best = 1e18, start, cost;

	for (int run = 0; run < 50; run++) {
		start = now();
		for (int i = 0; i < CALLS; i++)
			step();
		cost = (now() - start) / CALLS;
		if (cost < best)
			best = cost;
	}
	return best;
}

static double each(void (*step)(void))
{
	return least(step) - least(nothing);
}

static void null_call(void)
{
	getppid();
}

static void give_way(void)
{
	sched_yield();
}

static pid_t child;

/* The child spins, so it must not outlive us. */
static void fork_child(void)
{
	child = fork();
	if (child < 0)
		err(1, "fork");
	if (!child)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void end_child(void)
{
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

static double context_switch(void)
{
	struct sched_param fifo = { .sched_priority = 1 }, normal = {};
	double cost;

	/* Under SCHED_FIFO on one CPU, every yield is a switch. */
	if (sched_setscheduler(0, SCHED_FIFO, &fifo))
		err(CANNOT_RUN, "SCHED_FIFO is refused");
	fork_child();
	while (!child)
		give_way();
	cost = each(give_way) / 2;
	end_child();
	sched_setscheduler(0, SCHED_OTHER, &normal);
	return cost;
}

static void step_child(void)
{
	if (ptrace(STEP, child, NULL, NULL) || waitpid(child, NULL, 0) < 0)
		err(1, STEP_NAME);
}

static double ptrace_step(void)
{
	double cost;

	fork_child();
	if (!child) {
		ptrace(PTRACE_TRACEME, 0, NULL, NULL);
		raise(SIGSTOP);
		_exit(odds_loop(-1UL, 1));
	}
	waitpid(child, NULL, 0);
	cost = each(step_child);
	end_child();
	return cost;
}

/* What one run of the loop took under an event, beyond the run before it, and what it gave */
struct run {
	double extra, samples, entries;
};

static double timed_loop(unsigned long rounds)
{
	double start = now();

	odds_loop(rounds, 1);
	return now() - start;
}

static unsigned long rounds_for_a_loop(void)
{
	const unsigned long trial = 400000;

	timed_loop(trial);
	return trial * LOOP_NS / NS_PER_UNIT / timed_loop(trial);
}

/* Pairs of one length could lock on to the scheduler's tick, and one loop always get more. */
static void wait_at_random(unsigned long rounds)
{
	odds_loop(1 + random() % (rounds / 2), 1);
}

/* Reading the samples is not counted. */
static struct run pair(struct sampler *sampler, unsigned long rounds)
{
	struct run run = { .extra = -timed_loop(rounds) };
	struct sample sample;

	wait_at_random(rounds);
	ioctl(sampler->fd, PERF_EVENT_IOC_ENABLE, 0);
	run.extra += timed_loop(rounds);
	ioctl(sampler->fd, PERF_EVENT_IOC_DISABLE, 0);
	for (; sampler_next(sampler, &sample); run.samples++)
		run.entries += sample.nr_branches;
	wait_at_random(rounds);
	return run;
}

static int by_extra(const void *a, const void *b)
{
	const struct run *x = a, *y = b;

	return (x->extra > y->extra) - (x->extra < y->extra);
}

struct cost {
	double sample, entries;	/* the mean for each sample */
	double noise;		/* the range of the pairs that count, for each sample */
};

static struct cost sampled(unsigned long rounds, __u64 filter, long depth)
{
	struct perf_event_attr attr = branch_attr(filter);
	struct settings settings = default_settings;
	struct run runs[PAIRS], sum = {};
	struct sampler sampler;

	settings.depth = depth;
	attr.disabled = 1;
	if (!filter)
		attr.sample_type &= ~PERF_SAMPLE_BRANCH_STACK;
	errno = -(settings_set(&settings) ?: sampler_open(&sampler, &attr, 0, -1, -1));
	if (errno)
		err(1, "no software branch stack");
	for (int i = 0; i < PAIRS; i++)
		runs[i] = pair(&sampler, rounds);
	sampler_close(&sampler);

	qsort(runs, PAIRS, sizeof(*runs), by_extra);
	for (int i = OUTLIERS; i < PAIRS - OUTLIERS; i++) {
		sum.extra += runs[i].extra;
		sum.samples += runs[i].samples;
		sum.entries += runs[i].entries;
	}
	if (!sum.samples || (filter && !sum.entries))
		errx(1, "the event recorded nothing");
	return (struct cost){
		.sample = sum.extra / sum.samples,
		.entries = sum.entries / sum.samples,
		.noise = (runs[PAIRS - OUTLIERS - 1].extra - runs[OUTLIERS].extra) *
			 (PAIRS - 2 * OUTLIERS) / sum.samples,
	};
}

static void print_cost(double cost, const char *what)
{
	printf("%8.1f %s  %s\n", cost, UNIT, what);
}

#ifdef TRAPS_AN_ENTRY
static void print_trap_cost(unsigned long rounds, struct cost shallow)
{
	struct cost deep = sampled(rounds, BR(ANY), 127);
	double trap = (deep.sample - shallow.sample) / (deep.entries - shallow.entries) /
		      TRAPS_AN_ENTRY;

	print_cost(trap, "one more trap, with its output");
	printf("%8.2f null system calls for that trap\n", trap / each(null_call));
}
#else
#define print_trap_cost(rounds, shallow)
#endif

static void print_branch_costs(void)
{
	unsigned long rounds = rounds_for_a_loop();
	struct cost plain = sampled(rounds, 0, 16);
	struct cost shallow = sampled(rounds, BR(ANY), 16);
	struct cost typed = sampled(rounds, BR(ANY) | BR(TYPE_SAVE), 16);

	print_cost(plain.sample, "a sample with no branch stack");
	if (OUTLIERS)
		print_cost(plain.noise, "the range of the middle half of the runs behind that");
	print_cost(shallow.sample / shallow.entries,
		   "a recorded branch at depth 16, with its share of the whole sample");
	print_cost((shallow.sample - plain.sample) / shallow.entries,
		   "the same, beyond what a sample costs anyway");
	print_cost(typed.sample / typed.entries,
		   "a recorded branch with save_type, with its share of the whole sample");
	print_trap_cost(rounds, shallow);
}

static void stay_on_this_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t *set = CPU_ALLOC(cpu + 1);
	size_t size = CPU_ALLOC_SIZE(cpu + 1);

	CPU_ZERO_S(size, set);
	CPU_SET_S(cpu, size, set);
	if (sched_setaffinity(0, size, set))
		err(1, "sched_setaffinity");
	CPU_FREE(set);
}

int main(int argc, char **argv)
{
	const char *what = argc == 2 ? argv[1] : "";

	stay_on_this_cpu();
	if (!strcmp(what, "call"))
		print_cost(each(null_call), "a null system call");
	else if (!strcmp(what, "switch"))
		print_cost(context_switch(), "a yield and a context switch");
	else if (!strcmp(what, "step"))
		print_cost(ptrace_step(), STEP_NAME);
	else if (strcmp(what, "branches"))
		errx(2, "usage: cost call|switch|step|branches");
	else if (branches_unavailable())
		errx(CANNOT_RUN, "%s", branches_unavailable());
	else
		print_branch_costs();
	return 0;
}
