// SPDX-License-Identifier: GPL-2.0
/* The memory in which the members keep their scores, and tell each other what they have changed */
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "member.h"

/* For a process that has left the board, or was started by exec */
static struct board private_board;

const char *const counter_names[NR_COUNTERS] = {
	"rounds", "operations", "results", "samples", "ticks", "entries", "branches", "frames",
	"calls", "whole", "chains", "throttles", "bursts", "opens",
};

struct board *board = &private_board;
static struct score *score = private_board.scores;
static const char *name = "a child";

void board_create(void)
{
	board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		     -1, 0);
	if (board == MAP_FAILED)
		err(2, "cannot map shared memory");
}

void board_leave(void)
{
	MUST(!munmap(board, sizeof(*board)));
	board = &private_board;
	score = board->scores;
}

void board_join(const struct member *member, unsigned int index)
{
	name = member->name;
	score = &board->scores[index];
	if (member->takes_signals)
		score->signalled_pid = getpid();
}

void count(enum counter counter, unsigned long amount)
{
	__atomic_fetch_add(&score->counts[counter], amount, __ATOMIC_RELAXED);
}

void excuse(enum excuse kind, unsigned long amount)
{
	__atomic_fetch_add(&score->excused[kind], amount, __ATOMIC_RELAXED);
}

bool takes_signals(pid_t pid)
{
	for (int i = 0; pid && i < MAX_MEMBERS; i++) {
		if (board->scores[i].signalled_pid == pid)
			return true;
	}
	return false;
}

void spell_set(enum spell spell, bool on)
{
	if ((board->now.changes[spell] & 1) != on)
		__atomic_fetch_add(&board->now.changes[spell], 1, __ATOMIC_SEQ_CST);
}

struct moment moment_now(void)
{
	struct moment now;

	for (int i = 0; i < NR_SPELLS; i++)
		now.changes[i] = __atomic_load_n(&board->now.changes[i], __ATOMIC_SEQ_CST);
	return now;
}

bool spell_since(enum spell spell, const struct moment *then)
{
	return then->changes[spell] & 1 || then->changes[spell] != moment_now().changes[spell];
}

void fail(const char *format, ...)
{
	char message[256];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	printf("# FAILED: %s, round %lu: %s\n", name, score->counts[ROUNDS], message);
	fflush(stdout);
	score->failed = true;
	board->failed = true;
	_exit(1);
}
