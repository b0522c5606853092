// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdio.h>

#include "score.h"

static unsigned long total(const struct tally *tally)
{
	return tally->count[RIGHT] + tally->count[DECLINED] + tally->count[WRONG];
}

static double percent(unsigned long part, unsigned long whole)
{
	return whole ? 100.0 * part / whole : 0;
}

static double share(const struct tally *tally, enum verdict verdict)
{
	return percent(tally->count[verdict], total(tally));
}

static void add(struct tally *sum, const struct tally *tally)
{
	for (int verdict = 0; verdict < VERDICTS; verdict++)
		sum->count[verdict] += tally->count[verdict];
	sum->amended += tally->amended;
	sum->work += tally->work;
}

void score_add(struct score *sum, const struct score *score)
{
	add(&sum->anywhere, &score->anywhere);
	add(&sum->returns, &score->returns);
	sum->described += score->described;
	sum->left_out += score->left_out;
}

void score_print_heading(void)
{
	printf("%-28s %9s %8s %8s %5s %9s %8s %8s %5s %8s %8s\n", "", "addresses", "right", "wrong",
	       "work", "returns", "right", "wrong", "work", "amended", "left-out");
}

static void print_tally(const struct tally *tally)
{
	printf(" %9lu %7.3f%% %7.4f%% %5lu", total(tally), share(tally, RIGHT), share(tally, WRONG),
	       total(tally) ? tally->work / total(tally) : 0);
}

void score_print(const char *name, const struct score *score)
{
	printf("%-28s", name);
	print_tally(&score->anywhere);
	print_tally(&score->returns);
	printf(" %7.3f%% %7.3f%%\n", percent(score->anywhere.amended, total(&score->anywhere)),
	       percent(score->left_out, score->described + score->left_out));
}

static bool at_most(const char *name, unsigned long part, unsigned long whole, const char *things,
		    const char *state, unsigned long most)
{
	if (part > most)
		warnx("%s: %lu of %lu %s are %s, and at most %lu may be", name, part, whole, things,
		      state, most);
	return part <= most;
}

static unsigned long part_of(unsigned long whole, double percentage)
{
	return whole * percentage / 100;
}

static bool tally_is_within(const char *name, const char *things, const struct tally *tally,
			    const struct limits *limits)
{
	unsigned long all = total(tally);
	bool within;

	within = at_most(name, all - tally->count[RIGHT], all, things, "declined or wrong",
			 part_of(all, 100 - limits->right));
	within &= at_most(name, tally->count[WRONG], all, things, "wrong",
			  part_of(all, limits->wrong));
	within &= at_most(name, tally->amended, all, things, "amended",
			  part_of(all, limits->amended));
	return within;
}

bool score_is_within(const char *name, const struct score *score, const struct limits *limits)
{
	unsigned long instructions = score->described + score->left_out;
	bool within;

	within = tally_is_within(name, "addresses", &score->anywhere, limits);
	within &= tally_is_within(name, "return addresses", &score->returns, limits);
	within &= at_most(name, score->left_out, instructions, "instructions", "left out",
			  part_of(instructions, limits->left_out));
	return within;
}
