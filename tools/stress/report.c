// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "report.h"

static struct score total(void)
{
	struct score sum = {};

	for (int i = 0; i < MAX_MEMBERS; i++) {
		for (int j = 0; j < NR_COUNTERS; j++)
			sum.counts[j] += board->scores[i].counts[j];
		sum.choices += board->scores[i].choices;
	}
	return sum;
}

unsigned long total_samples(void)
{
	return total().counts[SAMPLES];
}

void report_progress(double elapsed)
{
	printf("# %.0f s: %lu samples\n", elapsed, total_samples());
}

static void print_row(const char *name, const struct score *score)
{
	printf("# %-12s", name);
	for (int i = 0; i < NR_COUNTERS; i++)
		printf(" %10lu", score->counts[i]);
	printf(" %08x\n", (unsigned int)score->choices);
}

bool report(const struct member *const *mix, unsigned long seed, double elapsed)
{
	struct score sum = total();
	bool passed = !board->failed;
	enum counter unmet;

	printf("# %-12s", "member");
	for (int i = 0; i < NR_COUNTERS; i++)
		printf(" %10s", counter_names[i]);
	printf(" %8s\n", "choices");
	for (int i = 0; i < MAX_MEMBERS; i++) {
		if (mix[i])
			print_row(mix[i]->name, &board->scores[i]);
	}
	print_row("total", &sum);

	for (int i = 0; i < MAX_MEMBERS; i++) {
		if (mix[i])
			excuses_report(mix[i]->name, &board->scores[i]);
		passed &= !over_a_cap(&board->scores[i]);
	}

	/* A failure stops the others early, which is not their fault. */
	for (int i = 0; i < MAX_MEMBERS && !board->failed; i++) {
		unmet = mix[i] ? first_unmet(mix[i], &board->scores[i]) : NR_COUNTERS;
		if (unmet < NR_COUNTERS) {
			printf("# FAILED: %s: no %s\n", mix[i]->name, counter_names[unmet]);
			passed = false;
		}
	}
	printf("# seed %lu: %.0f s, %lu samples (%.0f a second), %lu of them from a clock\n", seed,
	       elapsed, sum.counts[SAMPLES], sum.counts[SAMPLES] / elapsed, sum.counts[TICKS]);
	printf("# %lu entries judged, %lu of them against a known answer\n", sum.counts[ENTRIES],
	       sum.counts[BRANCHES] + sum.counts[FRAMES] + sum.counts[CALLS]);
	return passed;
}
