// SPDX-License-Identifier: GPL-2.0
/* Whatever changes a program's path behind the kernel's back, no entry is false. */

#include <linux/membarrier.h>
#include <sys/rseq.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>

#include "kselftest_harness.h"
#include "race.h"
#include "restore.h"
#include "rival.h"

RESTORE_SYSCTLS_AT_EXIT

#define ENTRIES		4000
/* How often the loop must have seen the thing change */
#define CHANGES		100
#define TIME_LIMIT	60

#define RACE(name)	TEST_F_TIMEOUT(race, name, 2 * TIME_LIMIT)

static struct race race;
static struct race_cells own_cells;

FIXTURE(race) {
	struct rival rival;
	struct sampler sampler;
};

FIXTURE_SETUP(race)
{
	REQUIRE_BRANCHES();
	if (!has_two_cpus())
		SKIP(return, "needs two CPUs");
	ASSERT_NE(0, __rseq_size);
	ASSERT_EQ(0, settings_set(&default_settings));
	/* Several rounds to a run, so that most have a ticket */
	ASSERT_EQ(0, sysctl_set(DEPTH, 32));
	race_set_cells(&own_cells, 0);
	race.cells = &own_cells;
	race.flag = &own_cells.flag;
}

FIXTURE_TEARDOWN(race)
{
	EXPECT_EQ(0, rival_stop(&self->rival));
	sampler_close(&self->sampler);
	restore_settings();
}

static unsigned long changes_in_last_lap(int choice)
{
	unsigned long changes = 0;

	for (unsigned long round = race.rounds - RACE_LAP; round < race.rounds; round++)
		changes += round && race.log[round][choice] != race.log[round - 1][choice];
	return changes;
}

static void run_race(struct __test_metadata *_metadata, struct sampler *sampler, int choice)
{
	struct perf_event_attr attr = branch_attr(BR(ANY) | BR(TYPE_SAVE));
	double end = seconds() + TIME_LIMIT;
	struct race_tally tally = {};
	unsigned long changes = 0;
	struct sample sample;

	while ((tally.entries < ENTRIES || changes < CHANGES) && seconds() < end) {
		if (!race.rounds)
			ASSERT_EQ(0, sampler_open(sampler, &attr, 0, -1, -1));
		if (!race_run_lap(&race)) {
			sampler_close(sampler);
			race.rounds = 0;
			continue;
		}
		changes += changes_in_last_lap(choice);
		while (sampler_next(sampler, &sample))
			race_judge(&race, &sample, &tally);
	}
	TH_LOG("%lu entries were compared, and %lu had no ticket; the path changed %lu times",
	       tally.entries, tally.unplaced, changes);
	EXPECT_EQ(0, tally.wrong);
	EXPECT_LE(ENTRIES, tally.entries);
	EXPECT_LE(CHANGES, changes);
	EXPECT_GE(tally.entries, tally.unplaced);
}

#define RUN_RACE(choice)	run_race(_metadata, &self->sampler, choice)

#define RACE_WITH(what, process, choice)					\
do {										\
	self->rival = (struct rival){ .act = what, .is_process = process };	\
	ASSERT_EQ(0, rival_start(&self->rival));				\
	RUN_RACE(choice);							\
} while (0)

#define RACE_WITH_A_THREAD(act, choice)		RACE_WITH(act, false, choice)
#define RACE_WITH_A_PROCESS(act, choice)	RACE_WITH(act, true, choice)

static int change_cells(unsigned int bits)
{
	race_set_cells(race.cells, bits);
	return 0;
}

RACE(a_thread)
{
	RACE_WITH_A_THREAD(change_cells, FUNCTION_SET);
}

RACE(a_process_in_shared_memory)
{
	race.cells = mmap(NULL, sizeof(*race.cells), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, race.cells);
	race.flag = &race.cells->flag;
	race_set_cells(race.cells, 0);
	RACE_WITH_A_PROCESS(change_cells, POINTER_SET);
}

static int flag_file;

static int write_flag(unsigned int bits)
{
	__u8 flag = bits & FLAG_BIT;

	return pwrite(flag_file, &flag, 1, 0) == 1 ? 0 : -1;
}

/* A private mapping shows the file's changes until it is written to. */
static int map_flag(int file)
{
	flag_file = file;
	if (write_flag(0))
		return -1;
	race.flag = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, file, 0);
	return race.flag == MAP_FAILED ? -1 : 0;
}

RACE(a_process_that_writes_a_mapped_file)
{
	FILE *file = tmpfile();

	ASSERT_NE(NULL, file);
	ASSERT_EQ(0, map_flag(fileno(file)));
	RACE_WITH_A_PROCESS(write_flag, FLAG_SET);
}

RACE(a_process_that_writes_a_mapped_memfd)
{
	ASSERT_EQ(0, map_flag(memfd_create("flag", 0)));
	RACE_WITH_A_PROCESS(write_flag, FLAG_SET);
}

static int write_parents_flag(unsigned int bits)
{
	__u8 flag = bits & FLAG_BIT;
	struct iovec from = { &flag, 1 }, to = { &own_cells.flag, 1 };

	return process_vm_writev(getppid(), &from, 1, &to, 1, 0) == 1 ? 0 : -1;
}

RACE(a_process_that_writes_into_this_one)
{
	if (process_vm_writev(getpid(), NULL, 0, NULL, 0, 0))
		SKIP(return, "needs CONFIG_CROSS_MEMORY_ATTACH");
	RACE_WITH_A_PROCESS(write_parents_flag, FLAG_SET);
}

static int protect_site(int also)
{
	return mprotect(race_patch_site, getpagesize(), PROT_READ | PROT_EXEC | also);
}

static int patch(void)
{
	__atomic_store_n(race_patch_site, race_patches[*race_patch_site == race_patches[0]],
			 __ATOMIC_RELAXED);
	__builtin___clear_cache((char *)race_patch_site, (char *)(race_patch_site + 1));
	return 0;
}

/*
 * The kernel cannot notice code that is changed and changed back between two of
 * its stops, as its documentation says. So let a whole lap pass between patches.
 */
static bool is_time_to_patch(void)
{
	static unsigned long patched_at;
	unsigned long rounds = __atomic_load_n(&race.rounds, __ATOMIC_RELAXED);

	if (rounds - patched_at < 2 * RACE_LAP)
		return false;
	patched_at = rounds;
	return true;
}

static int patch_now_and_then(unsigned int bits)
{
	return usleep(bits % 1000) ?: is_time_to_patch() ? patch() : 0;
}

RACE(a_thread_that_patches_code)
{
	ASSERT_EQ(0, protect_site(PROT_WRITE));
	RACE_WITH_A_THREAD(patch_now_and_then, CODE_PATCHED);
}

/* Each new protection drops the runs under way, so leave time for some. */
static int unprotect_and_patch(unsigned int bits)
{
	return protect_site(PROT_WRITE) ?: patch() ?: protect_site(0) ?: usleep(bits % 8192);
}

RACE(a_thread_that_unprotects_and_patches_code)
{
	RACE_WITH_A_THREAD(unprotect_and_patch, CODE_PATCHED);
}

static int abort_sequences(unsigned int bits)
{
	/* Few of these find the loop in its sequence. */
	for (int i = 0; i < 16; i++) {
		if (syscall(__NR_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ, 0, 0))
			return -1;
	}
	return usleep(bits % 1000);
}

/* The task neither takes a signal nor is switched out. */
RACE(rseq_aborts)
{
	ASSERT_EQ(0, syscall(__NR_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ,
			     0, 0));
	RACE_WITH_A_THREAD(abort_sequences, RSEQ_ABORTED);
}

static void change_cells_on_signal(int sig)
{
	change_cells(random_bits());
}

/* With one thread, the kernel believes all that it reads. */
RACE(a_signal_handler)
{
	struct itimerval timer = { { 0, 5300 }, { 0, 5300 } };

	ASSERT_NE(SIG_ERR, signal(SIGALRM, change_cells_on_signal));
	ASSERT_EQ(0, setitimer(ITIMER_REAL, &timer, NULL));
	RUN_RACE(FLAG_SET);
}

static const __u8 *find_vdso_data(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	unsigned long start = 0;
	char line[512];

	if (!maps)
		return NULL;
	while (!start && fgets(line, sizeof(line), maps)) {
		if (strstr(line, "[vvar]"))
			start = strtoul(line, NULL, 16);
	}
	fclose(maps);
	return (const __u8 *)start;
}

#define VDSO_BYTES	512

/* The layout is no ABI, so watch for the byte in which the flag's bit changes most often. */
static const __u8 *liveliest_byte(const __u8 *data)
{
	unsigned int changes[VDSO_BYTES] = {}, best = 0;
	__u8 last[VDSO_BYTES] = {};

	for (double end = seconds() + 0.1; seconds() < end; ) {
		for (int i = 0; i < VDSO_BYTES; i++) {
			__u8 bit = __atomic_load_n(&data[i], __ATOMIC_RELAXED) & FLAG_BIT;

			changes[i] += bit != last[i];
			last[i] = bit;
			if (changes[i] > changes[best])
				best = i;
		}
	}
	return &data[best];
}

/* The mapping is private and read-only, but each tick of the kernel's clock writes to it. */
RACE(the_data_of_the_vdso)
{
	const __u8 *data = find_vdso_data();

	if (!data)
		SKIP(return, "there is no vDSO");
	race.flag = liveliest_byte(data);
	RUN_RACE(FLAG_SET);
}

TEST_HARNESS_MAIN
