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

#ifndef noinline
#define noinline	__attribute__((__noinline__))
#endif

/* cpu-clock, for user branches that pass @filter, every millisecond */
struct perf_event_attr branch_attr(__u64 filter);

/* Why these tests cannot run here, or NULL if they can */
const char *branches_unavailable(void);

#define REQUIRE_BRANCHES()						\
do {									\
	if (branches_unavailable())					\
		SKIP(return, "%s", branches_unavailable());		\
} while (0)

struct settings {
	long depth, max_traps, max_percent;
};

/* Both return 0 or a negative errno. */
int settings_save(struct settings *settings);
int settings_set(const struct settings *settings);

struct tally {
	unsigned long samples;		/* taken in known_loop() */
	unsigned long empty;
	unsigned long longest;
	unsigned long entries;
	unsigned long wrong;
};

/*
 * A stack from known_loop() must be a run of its edges of the given @types,
 * with nothing left out and no stray field set.
 */
void judge_known_sample(struct sample sample, __u64 filter, unsigned int types,
			struct tally *tally);

/* Drain @s, and judge each sample. */
void judge_known_samples(struct sampler *s, unsigned int types, struct tally *tally);

void run_known_loop(unsigned long rounds);

/* Run known_loop() until @entries have been judged, or 20 seconds have passed. */
struct tally sample_known_loop(struct sampler *s, unsigned int types, unsigned long entries);

double seconds(void);

#endif
