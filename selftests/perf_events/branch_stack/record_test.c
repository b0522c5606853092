// SPDX-License-Identifier: GPL-2.0
/* What a software branch stack records, for code whose branches are known */

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define ENOUGH	400
#define NOBODY	65534

#define MAX_RATE	"perf_event_max_sample_rate"

BEFORE_THE_TESTS(note_the_rate)
{
	restore_at_exit(MAX_RATE);
}

/* Most samples are of the loop, and most bursts reach their first branch. */
#define ASSERT_TRUE_RECORD(tally, depth)				\
do {									\
	ASSERT_EQ(0, (tally).wrong);					\
	ASSERT_LE(ENOUGH, (tally).entries);				\
	ASSERT_EQ(depth, (tally).longest);				\
	ASSERT_GE((tally).samples / 2, (tally).elsewhere);		\
	ASSERT_GE((tally).samples / 2, (tally).empty);			\
} while (0)

FIXTURE(filter) {
	struct sampler sampler;
};

FIXTURE_VARIANT(filter) {
	__u64 filter;
	unsigned int types;
};

FIXTURE_VARIANT_ADD(filter, any) { BR(ANY), ALL_TYPES };
FIXTURE_VARIANT_ADD(filter, any_with_fields) {
	BR(ANY) | BR(TYPE_SAVE) | BR(PRIV_SAVE) | BR(HW_INDEX), ALL_TYPES
};

FIXTURE_VARIANT_ADD(filter, any_call) {
	BR(ANY_CALL) | BR(TYPE_SAVE), TYPE(CALL) | TYPE(IND_CALL) | TYPE(COND_CALL)
};

FIXTURE_VARIANT_ADD(filter, any_ret) { BR(ANY_RETURN), TYPE(RET) | TYPE(COND_RET) };
FIXTURE_VARIANT_ADD(filter, ind_call) { BR(IND_CALL), TYPE(IND_CALL) };
FIXTURE_VARIANT_ADD(filter, ind_jmp) { BR(IND_JUMP), TYPE(IND) };
FIXTURE_VARIANT_ADD(filter, cond) { BR(COND), TYPE(COND) };
FIXTURE_VARIANT_ADD(filter, call) { BR(CALL), TYPE(CALL) };
FIXTURE_VARIANT_ADD(filter, call_and_cond) { BR(CALL) | BR(COND), TYPE(CALL) | TYPE(COND) };

FIXTURE_SETUP(filter)
{
	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
}

FIXTURE_TEARDOWN(filter)
{
	sampler_close(&self->sampler);
	restore_settings();
}

TEST_F(filter, known_sequence)
{
	struct perf_event_attr attr = branch_attr(variant->filter);
	struct tally tally;

	ASSERT_EQ(0, sampler_open(&self->sampler, &attr, 0, -1, -1));
	tally = sample_known_loop(&self->sampler, variant->types, ENOUGH);
	ASSERT_TRUE_RECORD(tally, 16);
}

FIXTURE(record) {
	struct perf_event_attr attr;
	struct sampler sampler, second;
	struct tally tally;
	int cpu;
};

FIXTURE_SETUP(record)
{
	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
	self->attr = branch_attr(BR(ANY) | BR(TYPE_SAVE) | BR(HW_INDEX));
	self->cpu = sched_getcpu();
	ASSERT_EQ(0, pin(self->cpu));
}

FIXTURE_TEARDOWN(record)
{
	sampler_close(&self->sampler);
	sampler_close(&self->second);
	restore_settings();
}

#define OPEN(pid, cpu)	ASSERT_EQ(0, sampler_open(&self->sampler, &self->attr, pid, cpu, -1))
#define SAMPLE(entries)	(self->tally = sample_known_loop(&self->sampler, ALL_TYPES, entries))

TEST_F(record, task_clock)
{
	self->attr.config = PERF_COUNT_SW_TASK_CLOCK;
	OPEN(0, -1);
	SAMPLE(ENOUGH);
	ASSERT_TRUE_RECORD(self->tally, 16);
}

TEST_F(record, whole_cpu)
{
	self->attr.exclude_kernel = 0;
	OPEN(-1, self->cpu);
	SAMPLE(ENOUGH);
	ASSERT_TRUE_RECORD(self->tally, 16);
}

/* Two children on one CPU, so that the kernel swaps their contexts at a switch */
TEST_F(record, inherited)
{
	double end = seconds() + 20;
	struct rusage children;
	int status;

	self->attr.inherit = 1;
	OPEN(0, self->cpu);
	while (self->tally.entries < 10 * ENOUGH && seconds() < end) {
		for (int i = 0; i < 2; i++) {
			if (!fork()) {
				known_loop(200000);
				_exit(0);
			}
		}
		while (wait(&status) > 0)
			ASSERT_EQ(0, status);
		judge_known_samples(&self->sampler, ALL_TYPES, &self->tally);
	}
	/* Each preemption can end one burst before its first branch. */
	ASSERT_EQ(0, getrusage(RUSAGE_CHILDREN, &children));
	self->tally.empty -= MIN(self->tally.empty, (unsigned long)children.ru_nivcsw);
	ASSERT_TRUE_RECORD(self->tally, 16);
}

/* Equal periods and different filters, in one group so that they start together */
TEST_F(record, group_of_two)
{
	struct perf_event_attr attr = branch_attr(BR(ANY_RETURN));
	struct tally second = {};
	double end = seconds() + 20;

	self->attr.disabled = 1;
	OPEN(0, -1);
	attr.config = PERF_COUNT_SW_TASK_CLOCK;
	ASSERT_EQ(0, sampler_open(&self->second, &attr, 0, -1, self->sampler.fd));
	ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP));
	while ((self->tally.entries < ENOUGH || second.entries < ENOUGH) && seconds() < end) {
		known_loop(20000);
		judge_known_samples(&self->sampler, ALL_TYPES, &self->tally);
		judge_known_samples(&self->second, TYPE(RET) | TYPE(COND_RET), &second);
	}
	ASSERT_TRUE_RECORD(self->tally, 16);
	ASSERT_TRUE_RECORD(second, 16);
}

/* Traps take far less than 15% of such a period, and are all that may put the timer back. */
TEST_F(record, no_tick_is_lost_in_a_group)
{
	struct tally tallies[16] = {};
	struct sampler group[16];
	double end = seconds() + 20;
	__u64 time;

	self->attr.sample_period = PERIOD(10000000);
	for (int i = 0; i < ARRAY_SIZE(group); i++) {
		self->attr.disabled = !i;
		ASSERT_EQ(0, sampler_open(&group[i], &self->attr, 0, -1, i ? group[0].fd : -1));
	}
	ASSERT_EQ(0, ioctl(group[0].fd, PERF_EVENT_IOC_ENABLE, 0));
	while (tallies[0].samples < 100 && seconds() < end) {
		known_loop(200000);
		judge_known_samples(&group[0], ALL_TYPES, &tallies[0]);
	}
	ASSERT_EQ(0, ioctl(group[0].fd, PERF_EVENT_IOC_DISABLE, 0));

	for (int i = 0; i < ARRAY_SIZE(group); i++) {
		struct tally *tally = &tallies[i];

		judge_known_samples(&group[i], ALL_TYPES, tally);
		ASSERT_TRUE_RECORD(*tally, 16);
		ASSERT_EQ(sizeof(time), read(group[i].fd, &time, sizeof(time)));
		EXPECT_LE(time / self->attr.sample_period * 85 / 100,
			  tally->samples + tally->elsewhere)
			TH_LOG("event %d", i);
		sampler_close(&group[i]);
	}
}

/* A sibling that exec has left without its leader must still leave the CPU with its task. */
TEST_F(record, leader_removed_on_exec)
{
	struct perf_event_attr attr = self->attr;
	double end = seconds() + 0.5;
	unsigned long own = 0, its = 0;
	struct sample sample;
	int status;
	pid_t pid;

	pid = fork();
	ASSERT_LE(0, pid);
	if (!pid) {
		raise(SIGSTOP);
		execl("/bin/sh", "sh", "-c", "while :; do :; done", NULL);
		_exit(1);
	}
	ASSERT_EQ(pid, waitpid(pid, &status, WUNTRACED));
	attr.remove_on_exec = 1;
	ASSERT_EQ(0, sampler_open(&self->second, &attr, pid, -1, -1));
	ASSERT_EQ(0, sampler_open(&self->sampler, &self->attr, pid, -1, self->second.fd));
	ASSERT_EQ(0, kill(pid, SIGCONT));
	while (seconds() < end) {
		known_loop(20000);
		while (sampler_next(&self->sampler, &sample)) {
			its += sample.pid == pid;
			own += sample.pid != pid;
		}
	}
	sampler_close(&self->sampler);
	ASSERT_EQ(0, kill(pid, SIGKILL));
	ASSERT_EQ(pid, waitpid(pid, &status, 0));
	EXPECT_LT(10, its);
	EXPECT_EQ(0, own);
}

TEST_F(record, unprivileged)
{
	int status;

	if (sysctl_get("perf_event_paranoid") > 2)
		SKIP(return, "perf_event_paranoid forbids all unprivileged events");
	if (!fork()) {
		if (setuid(NOBODY) || prctl(PR_SET_DUMPABLE, 1) ||
		    sampler_open(&self->sampler, &self->attr, 0, -1, -1))
			_exit(2);
		SAMPLE(ENOUGH);
		_exit(self->tally.wrong || self->tally.entries < ENOUGH);
	}
	ASSERT_LT(0, wait(&status));
	ASSERT_EQ(0, status);
}

TEST_F(record, greatest_depth)
{
	ASSERT_EQ(0, sysctl_set(DEPTH, 127));
	self->attr.sample_period = PERIOD(self->attr.sample_period);
	OPEN(0, -1);
	SAMPLE(10 * ENOUGH);
	ASSERT_TRUE_RECORD(self->tally, 127);
}

TEST_F(record, event_depth_limit)
{
	self->attr.sample_max_stack = 5;
	OPEN(0, -1);
	SAMPLE(ENOUGH);
	ASSERT_TRUE_RECORD(self->tally, 5);
}

TEST_F(record, history_placement)
{
	self->attr.config1 = HISTORY;
	OPEN(0, -1);
	SAMPLE(ENOUGH);
	ASSERT_TRUE_RECORD(self->tally, 16);
}

TEST_F(record, trap_budget)
{
	ASSERT_EQ(0, sysctl_set(MAX_TRAPS, 3));
	OPEN(0, -1);
	SAMPLE(ENOUGH);
	ASSERT_TRUE_RECORD(self->tally, 3);
}

TEST_F(record, turned_off_while_open)
{
	double end = seconds() + 20;

	self->attr.disabled = 1;
	OPEN(0, -1);
	ASSERT_EQ(0, sysctl_set(DEPTH, 0));
	ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_ENABLE, 0));
	while (self->tally.samples < 20 && seconds() < end) {
		known_loop(20000);
		judge_known_samples(&self->sampler, ALL_TYPES, &self->tally);
	}
	EXPECT_LE(20, self->tally.samples);
	EXPECT_EQ(self->tally.samples, self->tally.empty);
}

/* The overflow stops the event, from inside the end of its own burst. */
TEST_F(record, event_limit)
{
	double end = seconds() + 20;
	struct sample sample;
	int samples = 0;

	self->attr.disabled = 1;
	OPEN(0, -1);
	ASSERT_EQ(0, ioctl(self->sampler.fd, PERF_EVENT_IOC_REFRESH, 7));
	for (int after = 0; after < 20 && seconds() < end; after += samples >= 7) {
		known_loop(20000);
		while (sampler_next(&self->sampler, &sample))
			samples++;
	}
	EXPECT_EQ(7, samples);
}

/* At this rate, each of the scheduler's ticks allows one sample and then throttles the event. */
TEST_F(record, throttling_keeps_the_count)
{
	unsigned long samples = 0, throttles = 0;
	struct perf_event_header *record;
	double end = seconds() + 20;
	__u64 time;

	ASSERT_EQ(0, sysctl_set(MAX_RATE, 1));
	self->attr.sample_period = 200000;
	OPEN(0, -1);
	while (throttles < 50 && seconds() < end) {
		known_loop(20000);
		while ((record = sampler_next_record(&self->sampler))) {
			samples += record->type == PERF_RECORD_SAMPLE;
			throttles += record->type == PERF_RECORD_THROTTLE;
		}
	}
	ASSERT_LE(50, throttles);
	ASSERT_EQ(sizeof(time), read(self->sampler.fd, &time, sizeof(time)));
	TH_LOG("%lu samples, and a count of %llu periods", samples,
	       (unsigned long long)time / self->attr.sample_period);
	EXPECT_LE(samples * self->attr.sample_period / 2, time);
}

/* Throttling stops the whole group, and a member that only counts has no timer. */
TEST_F(record, a_throttled_group_can_sleep)
{
	struct perf_event_header *record;
	struct perf_event_attr counter;
	unsigned long throttles = 0;
	double end = seconds() + 20;

	ASSERT_EQ(0, sysctl_set(MAX_RATE, 1));
	self->attr.sample_period = 200000;
	OPEN(0, -1);
	counter = self->attr;
	counter.sample_period = 0;
	ASSERT_LE(0, event_open(&counter, 0, -1, self->sampler.fd));
	while (throttles < 50 && seconds() < end) {
		known_loop(20000);
		usleep(100);
		while ((record = sampler_next_record(&self->sampler)))
			throttles += record->type == PERF_RECORD_THROTTLE;
	}
	EXPECT_LE(50, throttles);
}

static unsigned int traps, stepping_frames;

static void note_trap(int sig, siginfo_t *info, void *context)
{
	traps++;
	stepping_frames += !!CONTEXT_IS_STEPPING((ucontext_t *)context);
}

/* The signal comes when the run ends, which a sleep can make it do in the kernel. */
TEST_F(record, sigtrap)
{
	struct sigaction action = { .sa_sigaction = note_trap, .sa_flags = SA_SIGINFO };
	double end = seconds() + 20;

	ASSERT_EQ(0, sigaction(SIGTRAP, &action, NULL));
	self->attr.sigtrap = 1;
	self->attr.remove_on_exec = 1;
	OPEN(0, -1);
	while (self->tally.samples < 100 && seconds() < end) {
		known_loop(2000);
		usleep(1);
		judge_known_samples(&self->sampler, ALL_TYPES, &self->tally);
	}
	ASSERT_TRUE_RECORD(self->tally, 16);
	EXPECT_LE(self->tally.samples, traps);
	EXPECT_EQ(0, stepping_frames);
}

static int map_code(void)
{
	void *code = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return code == MAP_FAILED ? -1 : munmap(code, 1);
}

static int map_code_in_a_child(void)
{
	int status;

	if (!fork())
		_exit(map_code());
	return wait(&status) < 0 ? -1 : status;
}

/* With a stack dump, a sample has only spare runs. Count the empty stacks just after @act. */
static int percent_empty_after(struct __test_metadata *_metadata, struct sampler *sampler,
			       int (*act)(void))
{
	struct sample sample;
	int empty = 0;

	for (int i = 0; i < 100; i++) {
		do {
			known_loop(1000);
		} while (!sampler_next(sampler, &sample));
		known_loop(1000);
		ASSERT_EQ(0, act());
		while (!sampler_next(sampler, &sample))
			known_loop(1000);
		empty += !sample.nr_branches;
	}
	return empty;
}

TEST_F(record, only_its_own_new_code_drops_runs)
{
	self->attr.sample_type |= PERF_SAMPLE_STACK_USER;
	self->attr.sample_stack_user = 8;
	self->attr.sample_period = PERIOD(2000000);
	OPEN(0, -1);
	EXPECT_LE(90, percent_empty_after(_metadata, &self->sampler, map_code));
	EXPECT_GE(10, percent_empty_after(_metadata, &self->sampler, map_code_in_a_child));
}

struct odds {
	const char *branch;
	double percent;
	unsigned long run, taken;
};

/* As profile generators do: the code from each target to the next source has run. */
static void count_odds(struct odds *odds, const struct sample *sample)
{
	unsigned long at = (unsigned long)odds->branch;

	for (__u64 i = 1; i < sample->nr_branches; i++) {
		odds->run += sample->branches[i].to <= at && at <= sample->branches[i - 1].from;
		odds->taken += sample->branches[i - 1].from == at;
	}
}

TEST_F_TIMEOUT(record, known_odds, 150)
{
	struct odds odds[] = {
		{ odds_eighth, 12.5 }, { odds_half, 50 }, { odds_seven_eighths, 87.5 },
	};
	double end = seconds() + 120, seen;
	unsigned long seed = 1;
	struct sample sample;

	self->attr = branch_attr(BR(ANY));
	/* Runs that the allowance cuts short would favour the branches that follow a tick. */
	self->attr.sample_period = PERIOD(PERIOD(200000));
	OPEN(0, -1);
	/* With this many, 2 points are over 5 standard deviations. */
	while (odds[0].run < 20000 && seconds() < end) {
		seed = odds_loop(50000, seed);
		while (sampler_next(&self->sampler, &sample)) {
			for (int i = 0; i < 3; i++)
				count_odds(&odds[i], &sample);
		}
	}
	ASSERT_LE(20000, odds[0].run);
	for (int i = 0; i < 3; i++) {
		seen = 100.0 * odds[i].taken / odds[i].run;
		TH_LOG("odds of %.1f%% came out as %.1f%%", odds[i].percent, seen);
		EXPECT_TRUE(seen > odds[i].percent - 2 && seen < odds[i].percent + 2);
	}
}

TEST_HARNESS_MAIN
