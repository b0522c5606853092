// SPDX-License-Identifier: GPL-2.0
/*
 * A kind whose name ends in "-often" brings the evidence for an excuse, and must
 * break its cap. Most others bring part of the evidence at most.
 */
#include <err.h>
#include <string.h>

#include "branch_stack/branches.h"
#include "child.h"
#include "damage.h"
#include "job.h"
#include "lib/arch.h"
#include "machine.h"

#define FOREIGN_CODE	(1UL << 41)
#define HIGH_KERNEL	(3UL << 40)

/* In the chain of a user-mode sample, after the markers */
enum { SAMPLED = USER_MARKERS, CALLER, SECOND_CALLER };

enum damage damage;

/* The sample in hand. Its arrays are the sampler's copies. */
static struct sample *sample;
static struct perf_event_attr *attr;
static struct perf_branch_entry *branches;
static __u64 *ips;

#define DROP(array, nr, at)								\
do {											\
	if ((nr) > (at) + 2)								\
		memmove(&(array)[at], &(array)[(at) + 1], (--(nr) - (at)) * sizeof(*(array))); \
} while (0)

static bool has_calls(void)
{
	return attr->branch_sample_type & BR(CALL_STACK);
}

static bool has_all_branches(void)
{
	return attr->branch_sample_type & BR(ANY) && sample->nr_branches;
}

static bool has_user_chain(void)
{
	return in_user_mode(sample) && sample->nr_ips > SECOND_CALLER + 2;
}

static bool has_route(void)
{
	return has_user_chain() && in_odds_loop(sample->ip);
}

static void move_sample(__u64 ip)
{
	sample->ip = ip;
	sample->nr_branches = 0;
	attr->branch_sample_type = 0;
}

static void move_to_kernel(__u64 ip)
{
	move_sample(ip);
	sample->misc = PERF_RECORD_MISC_KERNEL;
	attr->exclude_kernel = 0;
}

static void drop_branch(void)
{
	if (!has_calls())
		DROP(branches, sample->nr_branches, 1);
}

/* In the kernel the second entry is the innermost call, which has a check of its own. */
static void drop_call(void)
{
	if (has_calls() && in_user_mode(sample))
		DROP(branches, sample->nr_branches, 1);
}

static void drop_frame(void)
{
	DROP(ips, sample->nr_ips, SECOND_CALLER);
}

static void leak(void)
{
	if (sample->nr_branches)
		branches->from = kernel_text;
}

static void exceed_depth(void)
{
	if (sample->nr_ips > 4 && !sample->nr_branches)
		attr->sample_max_stack = 1;
}

/* In known_loop(), the oldest branch comes from elsewhere in the program. */
static void make_wild(void)
{
	struct perf_branch_entry *oldest = branches + sample->nr_branches - 1;

	if (!has_calls() && sample->nr_branches > 1 &&
	    oldest->from - (unsigned long)known_start < (unsigned long)(known_end - known_start))
		oldest->from = (unsigned long)odds_half;
}

static void tear_at(__u64 ip)
{
	if (has_route()) {
		drop_frame();
		move_to_kernel(ip);
	}
}

static void tear(void)
{
	tear_at(kernel_text);
}

static void tear_often(void)
{
	tear_at(some_signal_path());
}

/* A chain from @start has a kernel address among its callers. */
static void leak_below(__u64 start)
{
	/* The judge could not tell a low kernel's address from a program's number. */
	if (!(kernel_text >> 32))
		kernel_text = HIGH_KERNEL;
	if (has_user_chain()) {
		move_sample(start);
		ips[SAMPLED] = start;
		ips[SECOND_CALLER] = kernel_text;
	}
}

static void leak_in_foreign_code(void)
{
	leak_below(FOREIGN_CODE);
}

static void leak_often(void)
{
	leak_below((unsigned long)child_job);
}

/* Leave the sample with a route's chain or with none, so that all its known chains are damaged. */
static bool keep_only_a_route(void)
{
	attr->branch_sample_type = 0;
	sample->nr_branches = 0;
	if (!has_route())
		sample->nr_ips = 0;
	return sample->nr_ips;
}

static void drop_caller(void)
{
	if (keep_only_a_route()) {
		DROP(ips, sample->nr_ips, CALLER);
		/* Or it would seem cut short. */
		attr->sample_max_stack = frames_of(sample);
	}
}

static void cut_short(void)
{
	if (keep_only_a_route())
		sample->nr_ips = CALLER;
}

static void cut_short_in_kernel(void)
{
	cut_short();
	move_to_kernel(kernel_text);
}

static void fake_trampoline(void)
{
	if (has_user_chain() && !in_odds_loop(sample->ip))
		move_sample((getauxval(AT_EXECFN) | (getpagesize() - 1)) + 1);
}

static void fake_trampoline_often(void)
{
	if (has_user_chain() && !in_odds_loop(sample->ip)) {
		fake_trampoline();
		ips[SAMPLED] = child_job_return();
	}
}

static void drop_newest(void)
{
	if (has_all_branches() && attr->config1 & HISTORY)
		DROP(branches, sample->nr_branches, 0);
}

/* In a run of unknown code that need not lead to its sample */
static void leave_gap(void)
{
	if (has_all_branches() && !attr->config1 && sample->nr_branches > 1) {
		sample->nr_branches = 2;
		branches[0].from = FOREIGN_CODE;
		branches[1].to = 2 * FOREIGN_CODE;
	}
}

static void move_history_to_kernel(void)
{
	if (!has_calls() && attr->config1 & HISTORY && sample->nr_branches) {
		sample->misc = PERF_RECORD_MISC_KERNEL;
		attr->exclude_kernel = 0;
	}
}

static void move_innermost_call(void)
{
	if (has_calls() && sample->nr_branches && in_user_mode(sample))
		branches->to = (unsigned long)child_job;
}

static void drop_kernel_marker(void)
{
	if (has_calls() && !in_user_mode(sample))
		DROP(branches, sample->nr_branches, 0);
}

static void add_stray_marker(void)
{
	if (has_calls() && sample->nr_branches > 1)
		branches[1].from = PERF_CONTEXT_USER;
}

static void lose_task(void)
{
	if (in_user_mode(sample))
		sample->tid = -1;
}

static void lose_task_often(void)
{
	if (!sample->nr_branches) {
		move_to_kernel(kernel_text);
		sample->tid = -1;
	}
}

/* As in 6.1 on s390 */
static void lower_kernel(void)
{
	kernel_text = 0x100000;
	if (has_user_chain() && !in_odds_loop(sample->ip))
		ips[SECOND_CALLER] = kernel_text;
}

#define SPELL(spell)	(1U << (spell))
#define BACK_CHAIN	(HAS_SCANNER ? SPELL(SCAN_OFF) : 0)

static const struct kind {
	const char *name;
	void (*to_sample)(void);
	unsigned int spells;	/* those that it pretends are on */
	enum damage by_member;
} kinds[] = {
	{ "none" },
	{ "branch", drop_branch },
	{ "call", drop_call },
	{ "frame", drop_frame },
	{ "leak", leak },
	{ "depth", exceed_depth },
	{ "wild", make_wild },
	{ "torn", tear },
	{ "torn-often", tear_often },
	{ "stale", leak_in_foreign_code, BACK_CHAIN },
	{ "stale-often", leak_often, BACK_CHAIN },
	{ "no-caller", drop_caller },
	{ "no-caller-often", drop_caller, SPELL(SCAN_OFF) },
	{ "unscanned-often", NULL, SPELL(SCAN_PARTLY_OFF) },
	{ "short-often", cut_short },
	{ "short-in-kernel-often", cut_short_in_kernel },
	{ "unread-stack-often", cut_short_in_kernel, SPELL(SCAN_OFF) },
	{ "trampoline", fake_trampoline, SPELL(RETURN_PROBE) },
	{ "trampoline-often", fake_trampoline_often, SPELL(RETURN_PROBE) },
	{ "newest", drop_newest },
	{ "gap", leave_gap },
	{ "kernel-history", move_history_to_kernel },
	{ "innermost", move_innermost_call },
	{ "no-marker", drop_kernel_marker },
	{ "stray-marker", add_stray_marker },
	{ "other-task", lose_task },
	{ "other-task-often", lose_task_often },
	{ "low-kernel-often", lower_kernel },
	{ "result", .by_member = DAMAGE_RESULT },
	{ "race", .by_member = DAMAGE_RACE },
	{ "breakpoint", .by_member = DAMAGE_BREAKPOINT },
	{ "idle", .by_member = DAMAGE_IDLE },
	{ "unread", .by_member = DAMAGE_UNREAD },
	{ "refused-often", NULL, SPELL(BRANCHES_OFF), DAMAGE_REFUSED },
	{ "lost-often", .by_member = DAMAGE_LOST },
	{ "crashed-often", .by_member = DAMAGE_CRASHED },
}, *kind = kinds;

void damage_choose(const char *name)
{
	for (kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		if (!strcmp(name, kind->name))
			return;
	}
	errx(2, "--damage: no kind '%s'", name);
}

void damage_start(void)
{
	damage = kind->by_member;
	for (int spell = 0; spell < NR_SPELLS; spell++) {
		if (kind->spells & SPELL(spell))
			spell_set(spell, true);
	}
}

int damage_sample(struct evidence *evidence)
{
	if (!kind->to_sample)
		return 1;
	sample = &evidence->sample;
	attr = &evidence->attr;
	branches = (struct perf_branch_entry *)sample->branches;
	ips = (__u64 *)sample->ips;
	kind->to_sample();
	return 20;
}
