// SPDX-License-Identifier: GPL-2.0
/* The life of one member */
#include <unistd.h>

#include "choice.h"
#include "damage.h"
#include "member.h"

/*
 * When the time is up, a member goes on until it has seen all that it needs.
 * That is bounded in rounds, so that a slow host makes no failure.
 */
#define EXTRA_ROUNDS	300

enum counter first_unmet(const struct member *member, const struct score *score)
{
	unsigned int needs = member->needs | NEEDS(OPERATIONS);
	enum counter counter = 0;

	while (counter < NR_COUNTERS && (score->counts[counter] || !(needs & NEEDS(counter))))
		counter++;
	return counter;
}

void member_run(const struct member *member, unsigned int index, unsigned long seed)
{
	struct score *score = &board->scores[index];
	unsigned int extra = 0;

	board_join(member, index);
	MUST(!setpgid(0, 0));
	if (member->setup)
		member->setup();
	do {
		choices_start(seed, index, score->counts[ROUNDS]);
		if (damage != DAMAGE_IDLE)
			member->round();
		if (!score->counts[ROUNDS])
			score->choices = choices_digest();
		count(ROUNDS, 1);
	} while (!board->failed &&
		 (!board->time_is_up ||
		  (first_unmet(member, score) < NR_COUNTERS && !over_a_cap(score) &&
		   extra++ < EXTRA_ROUNDS)));
	if (member->teardown)
		member->teardown();
}
