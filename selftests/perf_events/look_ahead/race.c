// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/rseq.h>

#include "race.h"

/* Where the ticket is in a round's path */
#define TICKET_AT	1

const __u8 race_bytes[2] = { 0, 1 };

void race_set_cells(struct race_cells *cells, unsigned int bits)
{
	__atomic_store_n(&cells->flag, bits & 1 ? FLAG_BIT : 0, __ATOMIC_RELAXED);
	__atomic_store_n(&cells->pointer, &race_bytes[bits >> 1 & 1], __ATOMIC_RELAXED);
	__atomic_store_n(&cells->function, race_functions[bits >> 2 & 1], __ATOMIC_RELAXED);
}

bool race_run_lap(struct race *race)
{
	char *thread_pointer;
	struct rseq *area;

	if (race->rounds == RACE_ROUNDS)
		return false;
	GET_THREAD_POINTER(thread_pointer);
	area = (void *)(thread_pointer + __rseq_offset);
	memset(race->log[race->rounds], 0, RACE_LAP * LOG_SIZE);
	race_loop(race->rounds, race->log[race->rounds], race->flag, race->cells, &area->rseq_cs);
	race->rounds += RACE_LAP;
	return true;
}

int race_path(const struct race *race, unsigned long round, struct edge path[RACE_MAX_PATH])
{
	unsigned long low = (unsigned long)race_low_tickets[round % TICKETS];
	unsigned long high = (unsigned long)race_high_tickets[round / TICKETS];
	int nr = 0;

	path[nr++] = (struct edge){ (unsigned long)race_dispatch, low, PERF_BR_IND };
	path[nr++] = (struct edge){ low, high, PERF_BR_IND };
	path[nr++] = (struct edge){ high, (unsigned long)race_choices, PERF_BR_UNCOND };
	for (const struct turn *turn = race_turns; turn < race_turns_end; turn++) {
		if (race->log[round][turn->choice] == turn->value)
			path[nr++] = turn->edge;
	}
	if (round % RACE_LAP == RACE_LAP - 1)
		path[nr - 1] = (struct edge){ (unsigned long)race_return, 0, PERF_BR_RET };
	return nr;
}

static bool in_race(__u64 addr)
{
	return addr >= (unsigned long)race_loop && addr < (unsigned long)race_end;
}

static bool is_edge(const struct perf_branch_entry *entry, const struct edge *edge)
{
	return entry->from == edge->from && entry->type == edge->type &&
	       (edge->to ? entry->to == edge->to : !in_race(entry->to));
}

/* The round whose ticket this is, or -1 */
static long round_of(const struct perf_branch_entry *entry)
{
	__u64 low = (entry->from - (unsigned long)race_low_tickets) / TICKET_SIZE;
	__u64 high = (entry->to - (unsigned long)race_high_tickets) / TICKET_SIZE;

	return low < TICKETS && high < TICKETS ? (long)(high * TICKETS + low) : -1;
}

/* Compare the entries from @oldest down to @newest with the log. */
static bool follows_log(const struct race *race, const struct perf_branch_entry *oldest,
			const struct perf_branch_entry *ticket,
			const struct perf_branch_entry *newest)
{
	long at = TICKET_AT - (oldest - ticket);
	unsigned long round = round_of(ticket);
	struct edge path[RACE_MAX_PATH];

	while (at < 0 && round % RACE_LAP)
		at += race_path(race, --round, path);
	for (; oldest >= newest; round++, at = 0) {
		if (at < 0 || round >= race->rounds)
			return false;
		for (int nr = race_path(race, round, path); at < nr && oldest >= newest; at++) {
			if (!is_edge(oldest--, &path[at]))
				return false;
		}
	}
	return true;
}

/* Other code, such as a signal handler, meets the loop only at its call and its return. */
static bool may_follow(const struct perf_branch_entry *older, const struct perf_branch_entry *newer)
{
	if (in_race(older->to) != in_race(newer->from))
		return false;
	if (in_race(older->from) == in_race(older->to))
		return true;
	if (in_race(older->from))
		return older->from == (unsigned long)race_return;
	return older->to == (unsigned long)race_loop && newer->from == (unsigned long)race_dispatch;
}

static bool is_true(const struct race *race, const struct sample *sample, struct race_tally *tally)
{
	const struct perf_branch_entry *entry = sample->branches, *end, *newest, *ticket;

	for (__u64 i = 1; i < sample->nr_branches; i++) {
		if (!may_follow(&entry[i], &entry[i - 1]))
			return false;
	}
	for (end = entry + sample->nr_branches; entry < end; entry++) {
		for (newest = entry, ticket = NULL; entry < end && in_race(entry->from); entry++) {
			if (round_of(entry) >= 0)
				ticket = entry;
		}
		if (!ticket)
			tally->unplaced += entry - newest;
		else if (follows_log(race, entry - 1, ticket, newest))
			tally->entries += entry - newest;
		else
			return false;
	}
	return true;
}

static void print_run(const struct race *race, const struct sample *sample)
{
	printf("# a false run, oldest first, with race_loop at %p\n", race_loop);
	for (__u64 i = sample->nr_branches; i--; ) {
		const struct perf_branch_entry *entry = &sample->branches[i];
		long round = round_of(entry);

		printf("# race_loop+%#llx -> +%#llx, type %d",
		       (long long)(entry->from - (unsigned long)race_loop),
		       (long long)(entry->to - (unsigned long)race_loop), entry->type);
		if (round >= 0) {
			printf(": round %ld, which logged", round);
			for (int choice = 0; choice < NEVER_SET; choice++)
				printf(" %d", race->log[round][choice]);
		}
		printf("\n");
	}
	fflush(stdout);
}

void race_judge(const struct race *race, const struct sample *sample, struct race_tally *tally)
{
	if (!is_true(race, sample, tally) && !tally->wrong++)
		print_run(race, sample);
}
