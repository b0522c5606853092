// SPDX-License-Identifier: GPL-2.0
/*
 * A loop logs its own path, while a thread changes what it branches on, and
 * breakpoint events hold some or all of the registers that bursts borrow.
 */
#include <linux/hw_breakpoint.h>
#include <pthread.h>
#include <unistd.h>

#include "choice.h"
#include "damage.h"
#include "events.h"
#include "look_ahead/race.h"
#include "machine.h"

#define MAX_LAPS	16

static struct race_cells cells;
static struct race race = { .cells = &cells, .flag = &cells.flag };
static bool done;

/* The first watchpoint counts the stores to @laps. */
static struct {
	unsigned long laps, neighbour;
} watched __attribute__((aligned(2 * sizeof(long))));
/* What the other watchpoints watch, since QEMU miscounts if several strike */
static unsigned long unused[MAX_WATCHPOINTS];

static void *change_cells(void *nothing)
{
	for (unsigned int i = 0; !__atomic_load_n(&done, __ATOMIC_RELAXED); i++)
		race_set_cells(&cells, i);
	return NULL;
}

static void judge_path(const struct evidence *evidence)
{
	struct race_tally tally = {};

	race_judge(&race, &evidence->sample, &tally);
	if (tally.wrong)
		convict(evidence, "not the path that was logged");
	count(BRANCHES, tally.entries);
}

static int open_counter(int type, const void *addr, size_t length)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = type,
		.bp_addr = (unsigned long)addr,
		.bp_len = length,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	int fd = event_open(&attr, 0, -1, -1);

	if (fd < 0)
		fail("cannot open a breakpoint event: error %d", -fd);
	return fd;
}

static void close_counter(int fd, unsigned long right)
{
	__u64 hits;

	MUST(read(fd, &hits, sizeof(hits)) == sizeof(hits));
	hits += damage == DAMAGE_BREAKPOINT;
	if (hits != right)
		fail("a changed result: a breakpoint counted %lu hits, of %lu", (long)hits, right);
	count(RESULTS, 1);
	close(fd);
}

static void run_lap(struct watch *watch, unsigned long lap)
{
	MUST(race_run_lap(&race));
	__atomic_store_n(&watched.laps, lap, __ATOMIC_RELAXED);
	/* QEMU reports the hit again at every single step, until another store to its page. */
	__atomic_store_n(&watched.neighbour, lap, __ATOMIC_RELEASE);
	for (int i = 1; damage == DAMAGE_RACE && i <= RACE_LAP; i++)
		race.log[race.rounds - i][POINTER_SET] ^= 1;
	watch_drain(watch);
}

static void run_race(void)
{
	struct perf_event_attr attr = branch_attr(BR(ANY) | BR(TYPE_SAVE));
	int counters[MAX_BREAKPOINTS + MAX_WATCHPOINTS], nr_counters = 0, nr_struck;
	int nr_watchpoints = choose_below(MAX_WATCHPOINTS + 1);
	unsigned long nr_laps = 1 + choose_below(MAX_LAPS);
	struct watch watch;
	pthread_t thread;

	for (int i = choose_below(MAX_BREAKPOINTS + 1); i; i--)
		counters[nr_counters++] = open_counter(HW_BREAKPOINT_X, race_run_lap,
						       BREAKPOINT_LENGTH);
	if (nr_watchpoints)
		counters[nr_counters++] = open_counter(HW_BREAKPOINT_W, &watched.laps,
						       sizeof(long));
	nr_struck = nr_counters;
	for (int i = 1; i < nr_watchpoints; i++)
		counters[nr_counters++] = open_counter(HW_BREAKPOINT_W, &unused[i], sizeof(long));

	race.rounds = 0;
	race_set_cells(&cells, 0);
	done = false;
	MUST(!pthread_create(&thread, NULL, change_cells, NULL));
	attr.sample_period = stretch * (100000 + choose_below(600000));
	attr.sample_max_stack = 127;
	choose_placement(&attr);
	watch_open(&watch, &attr, 0, -1, NULL);
	watch.also = judge_path;
	for (unsigned long lap = 0; lap < nr_laps; lap++)
		run_lap(&watch, lap);
	watch_close(&watch);
	__atomic_store_n(&done, true, __ATOMIC_RELAXED);
	MUST(!pthread_join(thread, NULL));

	while (nr_counters--)
		close_counter(counters[nr_counters], nr_counters < nr_struck ? nr_laps : 0);
}

const struct member races_member = {
	.name = "races",
	.round = run_race,
	.needs = NEEDS(BRANCHES) | NEEDS(RESULTS),
};
