// SPDX-License-Identifier: GPL-2.0
/*
 * Every sample of cpum_sf has exactly the chain, and the task, that the
 * hardware knew
 */
#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <asm/ptrace.h>

#include "kselftest_harness.h"
#include "bpf_stacks.h"
#include "model.h"
#include "restore.h"
#include "sampler.h"
#include "sf_event.h"
#include "workload.h"

/* Each test runs until it has seen this many samples of each kind it is about. */
#define ENOUGH		20
#define TIMEOUT		120
#define NAP_US		50000
#define REPORTS_A_ROUND	128

/* The addresses of the entries that the model injects */
#define GUEST_ADDRESS	0x10U
#define IDLE_ADDRESS	0x20U
#define INVALID_ADDRESS	0x30U

BEFORE_THE_TESTS(note_the_switches)
{
	restore_at_exit(MODEL_DIR "/delay_alerts");
	restore_at_exit(MODEL_DIR "/hold_alerts");
	restore_at_exit(MODEL_DIR "/inject");
}

static struct perf_event_attr chain_attr(__u32 type, __u64 config)
{
	struct perf_event_attr attr = sf_attr(type, config);

	attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr.exclude_callchain_user = 1;
	return attr;
}

static struct perf_event_attr cycles_attr(void)
{
	return chain_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

/* Samples seen, by PERF_RECORD_MISC_CPUMODE_MASK */
struct tally {
	int modes[PERF_RECORD_MISC_CPUMODE_MASK + 1];
	int workers[NR_WORKERS];
};

static int mode_of(const struct sample *sample)
{
	return sample->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

static void check_chain(struct __test_metadata *_metadata, const struct perf_event_attr *attr,
			const struct sample *sample)
{
	if (mode_of(sample) == PERF_RECORD_MISC_KERNEL && !attr->exclude_callchain_kernel &&
	    attr->sample_type & PERF_SAMPLE_CALLCHAIN) {
		ASSERT_EQ(2U, sample->nr_ips);
		ASSERT_EQ(PERF_CONTEXT_KERNEL, sample->ips[0]);
		ASSERT_EQ(sample->ip, sample->ips[1]);
	} else {
		ASSERT_EQ(0U, sample->nr_ips);
	}
}

/* Checks and counts the samples that have arrived. @pids are the workers'. */
static void drain(struct __test_metadata *_metadata, struct sampler *sampler,
		  const pid_t *pids, struct tally *tally)
{
	struct sample sample;

	while (sampler_next(sampler, &sample)) {
		int mode = mode_of(&sample);
		int worker = mode == PERF_RECORD_MISC_USER ? worker_at(sample.ip) : -1;

		check_chain(_metadata, &sampler->attr, &sample);
		ASSERT_NE(IDLE_ADDRESS, sample.ip);
		ASSERT_NE(INVALID_ADDRESS, sample.ip);
		if (sample.ip == GUEST_ADDRESS) {
			ASSERT_TRUE(mode == PERF_RECORD_MISC_GUEST_KERNEL ||
				    mode == PERF_RECORD_MISC_GUEST_USER);
		}
		if (worker >= 0) {
			ASSERT_EQ(pids[worker], (pid_t)sample.pid);
			ASSERT_EQ(pids[worker], (pid_t)sample.tid);
			tally->workers[worker]++;
		}
		tally->modes[mode]++;
	}
}

static bool saw_enough_host(const struct perf_event_attr *attr, const struct tally *tally)
{
	return (attr->exclude_user || tally->workers[0] >= ENOUGH) &&
	       (attr->exclude_kernel || tally->modes[PERF_RECORD_MISC_KERNEL] >= ENOUGH);
}

/* Works in this process until the event has shown enough of user space and the kernel. */
static void sample_self(struct __test_metadata *_metadata, struct sampler *sampler,
			struct tally *tally)
{
	pid_t pids[NR_WORKERS] = { getpid() };

	do {
		work(0);
		drain(_metadata, sampler, pids, tally);
	} while (!saw_enough_host(&sampler->attr, tally));
}

static void start(struct __test_metadata *_metadata, struct sampler *sampler,
		  const struct perf_event_attr *attr, pid_t pid, int cpu)
{
	ASSERT_EQ(0, sampler_open(sampler, attr, pid, cpu, -1));
	ASSERT_EQ(0, ioctl(sampler->fd, PERF_EVENT_IOC_ENABLE, 0));
}

FIXTURE(chain) {};

FIXTURE_VARIANT(chain) {
	bool raw, no_user, no_kernel, no_kernel_chain;
	__u16 max_stack;
};

FIXTURE_VARIANT_ADD(chain, all) {};
FIXTURE_VARIANT_ADD(chain, user) { .no_kernel = true };
FIXTURE_VARIANT_ADD(chain, kernel) { .no_user = true };
FIXTURE_VARIANT_ADD(chain, all_excluded) { .no_kernel_chain = true };
FIXTURE_VARIANT_ADD(chain, user_excluded) { .no_kernel = true, .no_kernel_chain = true };
FIXTURE_VARIANT_ADD(chain, kernel_excluded) { .no_user = true, .no_kernel_chain = true };
FIXTURE_VARIANT_ADD(chain, raw_event) { .raw = true };
FIXTURE_VARIANT_ADD(chain, depth_one) { .max_stack = 1 };

FIXTURE_SETUP(chain)
{
	if (sf_obstacle(false))
		SKIP(return, "%s", sf_obstacle(false));
}

FIXTURE_TEARDOWN(chain) {}

TEST_F_TIMEOUT(chain, is_exact, TIMEOUT)
{
	struct perf_event_attr attr = variant->raw ? chain_attr(PERF_TYPE_RAW, SF_BASIC) :
						     cycles_attr();
	struct sampler sampler;
	struct tally tally = {};

	attr.exclude_user = variant->no_user;
	attr.exclude_kernel = variant->no_kernel;
	attr.exclude_callchain_kernel = variant->no_kernel_chain;
	attr.sample_max_stack = variant->max_stack;
	start(_metadata, &sampler, &attr, 0, -1);
	sample_self(_metadata, &sampler, &tally);

	if (variant->no_user)
		EXPECT_EQ(0, tally.modes[PERF_RECORD_MISC_USER]);
	if (variant->no_kernel)
		EXPECT_EQ(0, tally.modes[PERF_RECORD_MISC_KERNEL]);
}

/*
 * Two tasks take turns on one CPU, so each block has entries of both. The model
 * also holds each alert back until the other task runs.
 */
FIXTURE(two_tasks) {
	pid_t pids[NR_WORKERS];
	int cpu;
};

FIXTURE_VARIANT(two_tasks) {
	bool inherit, bpf, no_chain, no_kernel_chain, lose_records;
};

FIXTURE_VARIANT_ADD(two_tasks, per_cpu) {};
FIXTURE_VARIANT_ADD(two_tasks, inherited) { .inherit = true };
FIXTURE_VARIANT_ADD(two_tasks, lost_records) { .lose_records = true };
FIXTURE_VARIANT_ADD(two_tasks, bpf) { .bpf = true };
FIXTURE_VARIANT_ADD(two_tasks, bpf_excluded) { .bpf = true, .no_kernel_chain = true };
FIXTURE_VARIANT_ADD(two_tasks, bpf_unrecorded) { .bpf = true, .no_chain = true };

FIXTURE_SETUP(two_tasks)
{
	if (sf_obstacle(false))
		SKIP(return, "%s", sf_obstacle(false));
	if (variant->bpf && bpf_obstacle())
		SKIP(return, "%s", bpf_obstacle());
	self->cpu = pin_to_first_cpu();
	ASSERT_LE(0, self->cpu);
	if (model_present())
		ASSERT_EQ(0, model_set("delay_alerts", true));
}

FIXTURE_TEARDOWN(two_tasks)
{
	restore_settings();
}

/* Returns how many of the program's reports were of the kernel. */
static int check_bpf_stacks(struct __test_metadata *_metadata, const struct bpf_reporter *reporter,
			    const struct perf_event_attr *attr)
{
	int marks = !!(attr->sample_type & PERF_SAMPLE_CALLCHAIN), in_kernel = 0;
	struct bpf_stacks stacks;

	/* On a slow machine the queue fills faster than it can be read. */
	for (int i = 0; i < REPORTS_A_ROUND && bpf_stacks_next(reporter, &stacks); i++) {
		bool kernel = !(stacks.status & PSW_MASK_PSTATE);

		ASSERT_EQ(0, stacks.user_size);
		ASSERT_EQ(-EFAULT, stacks.user_id);
		if (kernel && !attr->exclude_callchain_kernel) {
			ASSERT_EQ((marks + 1) * (int)sizeof(__u64), stacks.kernel_size);
			if (marks)
				ASSERT_EQ(PERF_CONTEXT_KERNEL, stacks.kernel[0]);
			ASSERT_EQ(stacks.ip, stacks.kernel[marks]);
			ASSERT_LE(0, stacks.kernel_id);
		} else {
			ASSERT_EQ(0, stacks.kernel_size);
			ASSERT_EQ(-EFAULT, stacks.kernel_id);
		}
		in_kernel += kernel;
	}
	return in_kernel;
}

/* Returns true if samples were lost, so that the next follows a PERF_RECORD_LOST. */
static bool lose_records(struct __test_metadata *_metadata, int fd)
{
	struct { __u64 count, lost; } before, after;

	ASSERT_LT(0, read(fd, &before, sizeof(before)));
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 1));
	usleep(NAP_US);
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 0));
	ASSERT_LT(0, read(fd, &after, sizeof(after)));
	return after.lost > before.lost;
}

TEST_F_TIMEOUT(two_tasks, stay_apart, TIMEOUT)
{
	struct perf_event_attr attr = cycles_attr();
	long delayed = model_count("delayed_alerts");
	int bpf_reports = 0, losses = 0;
	struct bpf_reporter reporter;
	struct sampler sampler;
	struct tally tally = {};
	bool done;

	if (variant->no_chain)
		attr.sample_type &= ~PERF_SAMPLE_CALLCHAIN;
	attr.exclude_callchain_kernel = variant->no_kernel_chain;
	attr.inherit = variant->inherit;
	attr.sample_id_all = 1;
	attr.read_format = PERF_FORMAT_LOST;
	/* A BPF program cannot tell a guest's samples from the host's. */
	attr.exclude_guest = variant->bpf;

	start(_metadata, &sampler, &attr, variant->inherit ? 0 : -1, self->cpu);
	if (variant->bpf)
		ASSERT_EQ(0, bpf_stacks_attach(&reporter, sampler.fd, NULL));
	for (int i = 0; i < NR_WORKERS; i++) {
		self->pids[i] = start_worker(i);
		ASSERT_LT(0, self->pids[i]);
	}

	do {
		if (variant->lose_records)
			losses += lose_records(_metadata, sampler.fd);
		usleep(NAP_US);
		if (variant->bpf)
			bpf_reports += check_bpf_stacks(_metadata, &reporter, &attr);
		drain(_metadata, &sampler, self->pids, &tally);

		done = saw_enough_host(&attr, &tally) && tally.workers[1] >= ENOUGH;
		if (variant->bpf)
			done &= bpf_reports >= ENOUGH;
		if (variant->lose_records)
			done &= losses >= ENOUGH / 2;
		if (model_present())
			done &= model_count("delayed_alerts") >= delayed + 3;
	} while (!done);

	for (int i = 0; i < NR_WORKERS; i++) {
		kill(self->pids[i], SIGKILL);
		waitpid(self->pids[i], NULL, 0);
	}
}

/* What hardware does only now and then, the model does on demand. */
FIXTURE(model) {};

FIXTURE_SETUP(model)
{
	if (sf_obstacle(false))
		SKIP(return, "%s", sf_obstacle(false));
	if (!model_present())
		SKIP(return, "Needs the model's switches in debugfs");
}

FIXTURE_TEARDOWN(model)
{
	restore_settings();
}

TEST_F_TIMEOUT(model, guest_idle_and_invalid_entries, TIMEOUT)
{
	struct perf_event_attr attr = cycles_attr();
	struct sampler sampler;
	struct tally tally = {};

	ASSERT_EQ(0, model_set("inject", true));
	start(_metadata, &sampler, &attr, 0, -1);
	do {
		sample_self(_metadata, &sampler, &tally);
	} while (tally.modes[PERF_RECORD_MISC_GUEST_KERNEL] < ENOUGH ||
		 tally.modes[PERF_RECORD_MISC_GUEST_USER] < ENOUGH);
}

TEST_F_TIMEOUT(model, excluded_guest, TIMEOUT)
{
	struct perf_event_attr attr = cycles_attr();
	struct sampler sampler;
	struct tally tally = {};

	attr.exclude_guest = 1;
	ASSERT_EQ(0, model_set("inject", true));
	start(_metadata, &sampler, &attr, 0, -1);
	sample_self(_metadata, &sampler, &tally);
	EXPECT_EQ(0, tally.modes[PERF_RECORD_MISC_GUEST_KERNEL]);
	EXPECT_EQ(0, tally.modes[PERF_RECORD_MISC_GUEST_USER]);
}

TEST_F_TIMEOUT(model, buffer_overflow, TIMEOUT)
{
	struct perf_event_attr attr = cycles_attr();
	struct tally backlog = {}, afterwards = {};
	long lost = model_count("lost");
	int cpu = pin_to_first_cpu();
	struct sampler sampler;

	/* A task's event would be drained at each context switch. */
	ASSERT_LE(0, cpu);
	ASSERT_EQ(0, model_set("hold_alerts", true));
	start(_metadata, &sampler, &attr, -1, cpu);
	while (model_count("lost") < lost + ENOUGH)
		work(0);

	ASSERT_EQ(0, model_set("hold_alerts", false));
	sample_self(_metadata, &sampler, &backlog);
	sample_self(_metadata, &sampler, &afterwards);
}

TEST_HARNESS_MAIN
