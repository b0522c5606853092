/* SPDX-License-Identifier: GPL-2.0 */
/* A member of the mix is a process that does one kind of round, over and over. */
#ifndef STRESS_MEMBER_H
#define STRESS_MEMBER_H

#include <stdbool.h>
#include <sys/types.h>

#include "excuse.h"

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define MAX_MEMBERS		20
#define GUEST_CPUS			2

enum counter {
	ROUNDS,
	OPERATIONS,
	RESULTS,	/* computed, and found right */
	SAMPLES,
	TICKS,		/* the samples that a clock took */
	ENTRIES,	/* frames and branches that were held to the general rules */
	BRANCHES,	/* those that were compared with a known answer too */
	FRAMES,
	CALLS,		/* the same, in call-stack mode */
	WHOLE,		/* known chains that were not cut short */
	CHAINS,		/* all known chains */
	THROTTLES,
	BURSTS,		/* branch stacks that are not empty, nor in call-stack mode */
	OPENS,
	NR_COUNTERS
};

extern const char *const counter_names[NR_COUNTERS];

#define NEEDS(counter)	(1U << (counter))

struct member {
	const char *name;
	void (*setup)(void);
	void (*round)(void);
	void (*teardown)(void);
	unsigned int needs;	/* the counters that must not stay 0, beside OPERATIONS */
	bool takes_signals;
};

extern const struct member tasks_member, unprivileged_member, cpus_member, faults_member,
	syscalls_member, forks_member, signals_member, ptrace_member, uprobes_member, unmap_member,
	garbage_member, bursts_member, hotplug_member, sysctls_member;

/* In the member "unmap": was its stack's mapping gone, unreadable or changing at this time? */
bool stack_was_stolen_at(unsigned long long time);
/* Had its stack's pages been dropped from the page tables? They stay in memory. */
bool stack_was_dropped_by(unsigned long long time);

/* Give the sysctls values that hinder no member. */
void sysctls_settle(void);

/* States that one member brings about, and that change what the others may expect */
enum spell {
	CPU_OFFLINE,
	BRANCHES_OFF,
	SCAN_PARTLY_OFF,
	SCAN_OFF,
	RETURN_PROBE,
	NR_SPELLS
};

struct moment {
	unsigned int changes[NR_SPELLS];	/* odd during a spell */
};

struct score {
	unsigned long counts[NR_COUNTERS];
	unsigned long excused[NR_EXCUSES];
	unsigned long choices;	/* a digest of those in the first round */
	pid_t signalled_pid;
	bool failed;
};

/* Shared by all processes */
struct board {
	struct score scores[MAX_MEMBERS];
	struct moment now;
	bool time_is_up, failed;
};

extern struct board *board;

void board_create(void);
void board_leave(void);
void board_join(const struct member *member, unsigned int index);

void count(enum counter counter, unsigned long amount);
bool takes_signals(pid_t pid);

/* Begin a spell before its cause, and end it afterwards. */
void spell_set(enum spell spell, bool on);
struct moment moment_now(void);
bool spell_since(enum spell spell, const struct moment *then);

void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* Fail, with errno, unless a call succeeded. */
#define MUST(succeeded)	((succeeded) ? (void)0 : fail("%s: %m", #succeeded))

/* The first counter that @member needs and that is still 0, or NR_COUNTERS */
enum counter first_unmet(const struct member *member, const struct score *score);

void member_run(const struct member *member, unsigned int index, unsigned long seed);

#endif
