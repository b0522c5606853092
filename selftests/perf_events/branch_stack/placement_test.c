// SPDX-License-Identifier: GPL-2.0
/*
 * A sample describes its tick, or with history placement the end of its run
 *
 * The program calls stairs() and ramp() in turn. The ramp takes much of the time,
 * but no run can end on it. At each address in the two, the registers, the frame
 * and the caller are known.
 */

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#include "kselftest_harness.h"
#include "branches.h"
#include "restore.h"

RESTORE_SYSCTLS_AT_EXIT

#define SAMPLES		3000
#define ENOUGH		30
/* They must last for several periods. */
#define CALLS		(LOOKS_AHEAD ? 8000 : 2000)

#define REG(name)	(1ULL << SAMPLE_REG_##name)
#define REGS		(REG(IP) | REG(SP) | REG(ARGUMENT(0)) | REG(ARGUMENT(1)))

enum { STAIRS, RAMP, NR_ROUTINES };

static struct routine {
	const char *first, *end;
	unsigned long steps, caller;
} routines[] = {
	[STAIRS] = { stairs_first, stairs_end, STAIRS_STEPS },
	[RAMP] = { ramp_first, ramp_end, RAMP_STEPS },
};

/* The time before each call and after the last. A call's mark is its index. */
static __u64 times[CALLS + 1];

static __u64 now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static noinline void make_calls(void)
{
	for (int mark = 0; mark < CALLS; mark += NR_ROUTINES) {
		times[mark + STAIRS] = now();
		routines[STAIRS].caller = stairs(mark + STAIRS, 0);
		times[mark + RAMP] = now();
		routines[RAMP].caller = ramp(mark + RAMP, 0);
	}
	times[CALLS] = now();
}

/* The routine on whose steps @ip is, or -1 */
static int routine_at(__u64 ip)
{
	for (int i = 0; i < NR_ROUTINES; i++) {
		if (ip >= (unsigned long)routines[i].first && ip < (unsigned long)routines[i].end)
			return i;
	}
	return -1;
}

static __u64 user_register(const struct sample *sample, __u64 bit)
{
	return sample->regs[__builtin_popcountll(REGS & (bit - 1))];
}

static void check_registers(struct __test_metadata *_metadata, const struct sample *sample,
			    int which)
{
	const struct routine *routine = &routines[which];
	unsigned long step = (routine->end - routine->first) / routine->steps;
	unsigned long into = sample->ip - (unsigned long)routine->first;
	__u64 mark;

	ASSERT_NE(NULL, sample->regs);
	ASSERT_EQ(sample->ip, user_register(sample, REG(IP)));
	ASSERT_EQ((into + step - 1) / step, user_register(sample, REG(ARGUMENT(1))));

	mark = user_register(sample, REG(ARGUMENT(0)));
	ASSERT_GT(CALLS, mark);
	ASSERT_EQ(which, mark % NR_ROUTINES);
	ASSERT_LE(times[mark], sample->time);
	ASSERT_GE(times[mark + 1], sample->time);
	if (sample->stack) {
		ASSERT_LT(MARK_OFFSET, sample->stack_size);
		ASSERT_EQ(mark, sample->stack[MARK_OFFSET / sizeof(*sample->stack)]);
	}
}

static void check_chain(struct __test_metadata *_metadata, const struct sample *sample, int which)
{
	__u64 frames[2];
	int nr = 0;

	for (__u64 i = 0; i < sample->nr_ips && nr < ARRAY_SIZE(frames); i++) {
		if (sample->ips[i] < PERF_CONTEXT_MAX)
			frames[nr++] = sample->ips[i];
	}
	ASSERT_EQ(ARRAY_SIZE(frames), nr);
	ASSERT_EQ(sample->ip, frames[0]);
	ASSERT_EQ(routines[which].caller, frames[1]);
}

struct profile {
	unsigned long samples, empty;
	unsigned long in[NR_ROUTINES];
	unsigned long run_ends_here;
	unsigned long run_starts_on_this_stair;
};

static void count_sample(struct profile *profile, const struct sample *sample, int which)
{
	unsigned long stair = (stairs_end - stairs_first) / STAIRS_STEPS;

	profile->samples++;
	if (which >= 0)
		profile->in[which]++;
	if (!sample->nr_branches) {
		profile->empty++;
		return;
	}
	profile->run_ends_here += sample->branches[0].to == sample->ip;
	if (which == STAIRS && sample->branches[sample->nr_branches - 1].from - sample->ip < stair)
		profile->run_starts_on_this_stair++;
}

/* Whatever the placement, all the fields of a sample must be of one moment. */
static struct profile take_profile(struct __test_metadata *_metadata, struct perf_event_attr attr)
{
	struct profile profile = {};
	double end = seconds() + 20;
	struct sampler sampler;
	struct sample sample;

	ASSERT_EQ(0, sampler_open(&sampler, &attr, 0, -1, -1));
	while (profile.samples < SAMPLES && seconds() < end) {
		ASSERT_EQ(0, ioctl(sampler.fd, PERF_EVENT_IOC_ENABLE, 0));
		make_calls();
		ASSERT_EQ(0, ioctl(sampler.fd, PERF_EVENT_IOC_DISABLE, 0));
		while (sampler_next(&sampler, &sample)) {
			int which = routine_at(sample.ip);

			count_sample(&profile, &sample, which);
			if (which >= 0) {
				check_registers(_metadata, &sample, which);
				check_chain(_metadata, &sample, which);
			}
		}
	}
	sampler_close(&sampler);
	TH_LOG("%lu samples: %lu on the stairs, %lu on the ramp, %lu with no branches",
	       profile.samples, profile.in[STAIRS], profile.in[RAMP], profile.empty);
	ASSERT_LE(SAMPLES, profile.samples);
	return profile;
}

FIXTURE(placement) {
	struct perf_event_attr attr;
};

FIXTURE_SETUP(placement)
{
	struct perf_event_attr *attr = &self->attr;

	REQUIRE_BRANCHES();
	ASSERT_EQ(0, settings_set(&default_settings));
	*attr = branch_attr(BR(ANY));
	attr->sample_type |= PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER;
	attr->sample_regs_user = REGS;
	attr->sample_period = 500009;
	/* So many samples are needed that shorter runs are better than a longer period. */
	if (LOOKS_AHEAD) {
		attr->sample_period *= 3;
		attr->sample_max_stack = 4;
	}
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC;
	attr->disabled = 1;
}

FIXTURE_TEARDOWN(placement)
{
	restore_settings();
}

/* With this many samples, 6 points are over 4 standard deviations of the difference. */
static void expect_true_shares(struct __test_metadata *_metadata, struct perf_event_attr attr,
			       const struct profile *profile)
{
	struct profile plain;

	attr.sample_type &= ~PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = 0;
	plain = take_profile(_metadata, attr);
	for (int i = 0; i < NR_ROUTINES; i++) {
		long want = 1000 * plain.in[i] / plain.samples;
		long got = 1000 * profile->in[i] / profile->samples;

		EXPECT_LE(ENOUGH, profile->in[i]);
		EXPECT_GE(60, labs(got - want));
	}
}

TEST_F_TIMEOUT(placement, at_the_tick, 60)
{
	struct profile profile = take_profile(_metadata, self->attr);

	expect_true_shares(_metadata, self->attr, &profile);
	/* These samples had to wait for their branches. */
	EXPECT_LT(profile.in[STAIRS] / 2, profile.run_starts_on_this_stair);
	EXPECT_GT(profile.samples / 100, profile.empty);
}

/* Such a sample cannot wait, so the first after the event is enabled has no branches. */
TEST_F_TIMEOUT(placement, with_a_stack_dump, 60)
{
	struct profile profile;

	self->attr.sample_type |= PERF_SAMPLE_STACK_USER;
	self->attr.sample_stack_user = 256;
	profile = take_profile(_metadata, self->attr);
	expect_true_shares(_metadata, self->attr, &profile);
	EXPECT_GT(profile.samples / 2, profile.empty);
}

#if LOOKS_AHEAD
static __u64 first_user_frame(const struct sample *sample)
{
	for (__u64 i = 0; i + 1 < sample->nr_ips; i++) {
		if (sample->ips[i] == PERF_CONTEXT_USER)
			return sample->ips[i + 1];
	}
	return 0;
}

static long switches(void)
{
	struct rusage usage = {};

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

/*
 * An event's first sample has no spare run, so it has to wait and to keep its registers.
 * No sample waits beyond a context switch, and each close wakes kernel threads.
 */
TEST_F(placement, in_the_kernel_with_user_registers)
{
	unsigned long call[3] = { __NR_getppid }, waited = 0, empty = 0;
	struct sampler sampler;
	struct sample sample;

	self->attr.exclude_kernel = 0;
	self->attr.exclude_callchain_kernel = 1;
	for (int i = 0; i < 3 * ENOUGH; i++) {
		long before;

		self->attr.sample_period += 37;
		ASSERT_EQ(0, sampler_open(&sampler, &self->attr, 0, -1, -1));
		before = switches();
		ASSERT_EQ(0, ioctl(sampler.fd, PERF_EVENT_IOC_ENABLE, 0));
		while (!sampler_next(&sampler, &sample))
			across_a_system_call.run(100, call, 0);
		if (!in_user_mode(&sample)) {
			ASSERT_NE(NULL, sample.regs);
			ASSERT_EQ(first_user_frame(&sample), user_register(&sample, REG(IP)));
			waited += !!sample.nr_branches;
			empty += !sample.nr_branches && switches() == before;
		}
		sampler_close(&sampler);
	}
	EXPECT_LE(ENOUGH, waited);
	EXPECT_GE(waited / 10, empty);
}
#endif

TEST_F(placement, after_its_history)
{
	struct profile profile;

	self->attr.config1 = HISTORY;
	self->attr.sample_type |= PERF_SAMPLE_STACK_USER;
	self->attr.sample_stack_user = 256;
	profile = take_profile(_metadata, self->attr);
	EXPECT_LE(ENOUGH, profile.in[STAIRS]);
	/* A run that is cut short ends a little after its last branch. */
	EXPECT_LT(profile.samples * 9 / 10, profile.run_ends_here);
}

TEST_HARNESS_MAIN
