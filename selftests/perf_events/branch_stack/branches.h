/* SPDX-License-Identifier: GPL-2.0 */
/* What the software branch stack's tests share */
#ifndef SELFTESTS_BRANCH_STACK_BRANCHES_H
#define SELFTESTS_BRANCH_STACK_BRANCHES_H

#include "sampler.h"
#include "workload.h"

#define BR(name)	PERF_SAMPLE_BRANCH_##name
#define TYPE(name)	(1U << PERF_BR_##name)
#define ALL_TYPES	(~0U)

#define DEPTH		"perf_sw_branch_depth"
#define MAX_TRAPS	"perf_sw_branch_max_traps"
#define MAX_PERCENT	"perf_sw_branch_max_percent"
#define REFUSALS	"perf_sw_branch_refused"

/* In attr.config1 */
#define HISTORY		1

#ifndef noinline
#define noinline	__attribute__((__noinline__))
#endif

/*
 * A period that leaves the allowance room for full runs, even on an emulator.
 * Interpreting a branch's instructions takes longer there than a trap does.
 */
#define PERIOD(ns)	((ns) * (LOOKS_AHEAD ? 4 : 1))

/* cpu-clock, for user branches that pass @filter, with the PERIOD() of a millisecond */
struct perf_event_attr branch_attr(__u64 filter);

/* Why these tests cannot run here, or NULL if they can */
const char *branches_unavailable(void);

#define REQUIRE_BRANCHES()						\
do {									\
	if (branches_unavailable())					\
		SKIP(return, "%s", branches_unavailable());		\
} while (0)

/* For a program that changes the sysctls. It needs restore.h. */
#define RESTORE_SYSCTLS_AT_EXIT						\
BEFORE_THE_TESTS(note_the_sysctls)					\
{									\
	restore_at_exit(DEPTH);						\
	restore_at_exit(MAX_TRAPS);					\
	restore_at_exit(MAX_PERCENT);					\
}

struct settings {
	long depth, max_traps, max_percent;
};

extern const struct settings default_settings;

/* Returns 0 or a negative errno. */
int settings_set(const struct settings *settings);

struct tally {
	unsigned long samples;		/* taken in known_loop() */
	unsigned long elsewhere;	/* taken in other code */
	unsigned long empty;
	unsigned long longest;
	unsigned long entries;		/* that are known_loop()'s */
	unsigned long wrong;
};

/*
 * In any stack, the branches of known_loop() must be its edges of the given
 * @types, with nothing added, nothing left out and no stray field set. Branches
 * in other code are not known, and may only come before or after whole rounds.
 */
void judge_known_sample(struct sample sample, __u64 filter, unsigned int types,
			struct tally *tally);

/* Drain @s, and judge each sample of this program. */
void judge_known_samples(struct sampler *s, unsigned int types, struct tally *tally);

/* Run known_loop() until @entries have been judged, or 20 seconds have passed. */
struct tally sample_known_loop(struct sampler *s, unsigned int types, unsigned long entries);

double seconds(void);

/* Keep this thread on @cpu. Returns 0 or -1. */
int pin(int cpu);

#endif
