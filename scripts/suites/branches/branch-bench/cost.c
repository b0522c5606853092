// SPDX-License-Identifier: GPL-2.0
/* Costs in guest instructions. Only for the lab's --icount, where each takes 8 ns. */

#include <err.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "branches.h"

#define CALLS		200
#define ROUNDS		400000

static double instructions(void)
{
	return seconds() * 1e9 / 8;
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
		start = instructions();
		for (int i = 0; i < CALLS; i++)
			step();
		cost = (instructions() - start) / CALLS;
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

static void end_child(void)
{
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

static double context_switch(void)
{
	struct sched_param fifo = { .sched_priority = 1 }, normal = {};
	double cost;

	/* Under SCHED_FIFO, every yield is a switch. */
	if (sched_setscheduler(0, SCHED_FIFO, &fifo))
		err(1, "sched_setscheduler");
	child = fork();
	while (!child)
		give_way();
	cost = each(give_way) / 2;
	end_child();
	sched_setscheduler(0, SCHED_OTHER, &normal);
	return cost;
}

static void block_step(void)
{
	if (ptrace(PTRACE_SINGLEBLOCK, child, NULL, NULL) || waitpid(child, NULL, 0) < 0)
		err(1, "PTRACE_SINGLEBLOCK");
}

static double ptrace_step(void)
{
	double cost;

	child = fork();
	if (!child) {
		ptrace(PTRACE_TRACEME, 0, NULL, NULL);
		raise(SIGSTOP);
		_exit(odds_loop(-1UL, 1));
	}
	waitpid(child, NULL, 0);
	cost = each(block_step);
	end_child();
	return cost;
}

struct run {
	double extra, samples, entries;
};

static double timed_loop(void)
{
	double start = instructions();

	odds_loop(ROUNDS, 1);
	return instructions() - start;
}

/* How much longer the loop takes under the event. Reading the samples is not counted. */
static struct run sampled(__u64 filter, long depth)
{
	struct perf_event_attr attr = branch_attr(filter);
	struct settings settings = { depth, 512, 100 };
	struct sampler sampler;
	struct sample sample;
	struct run run = {};

	if (!filter)
		attr.sample_type &= ~PERF_SAMPLE_BRANCH_STACK;
	for (int i = 0; i < 10; i++)
		run.extra -= timed_loop();
	errno = -(settings_set(&settings) ?: sampler_open(&sampler, &attr, 0, -1, -1));
	if (errno)
		err(1, "no software branch stack");
	for (int i = 0; i < 10; i++) {
		run.extra += timed_loop();
		for (; sampler_next(&sampler, &sample); run.samples++)
			run.entries += sample.nr_branches;
	}
	sampler_close(&sampler);
	return run;
}

int main(int argc, char **argv)
{
	/* odds_loop() takes 2.5 of its 4 branches, and powerpc traps after them all. */
	double traps = strstr(argv[0], "ppc64") ? 4 / 2.5 : 1;
	struct run plain, shallow, deep, typed;
	double call = each(null_call), trap;

	printf("%6.1f  a null system call, with no event open\n", call);
	printf("%6.1f  a yield and a context switch, with no event open\n", context_switch());
	if (argc < 2 || strcmp(argv[1], "all"))
		return 0;

	plain = sampled(0, 16);
	shallow = sampled(BR(ANY), 16);
	typed = sampled(BR(ANY) | BR(TYPE_SAVE), 16);
	deep = sampled(BR(ANY), 127);
	trap = (deep.extra / deep.samples - shallow.extra / shallow.samples) /
	       (deep.entries / deep.samples - shallow.entries / shallow.samples) / traps;

	printf("%6.0f  a ptrace block step\n", ptrace_step());
	printf("%6.0f  a sample with no branch stack\n", plain.extra / plain.samples);
	printf("%6.0f  a recorded branch at depth 16, with its share of the whole sample\n",
	       shallow.extra / shallow.entries);
	printf("%6.0f  the same, beyond what a sample costs anyway\n",
	       (shallow.extra - shallow.samples * plain.extra / plain.samples) / shallow.entries);
	printf("%6.0f  a recorded branch with save_type, with its share of the whole sample\n",
	       typed.extra / typed.entries);
	printf("%6.0f  one more trap, with its output: %.2f null system calls\n",
	       trap, trap / call);
	return 0;
}
