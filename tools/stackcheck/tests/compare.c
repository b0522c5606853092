// SPDX-License-Identifier: GPL-2.0
/* test-compare: what "stackcheck run" calls exact, short and wrong. */
#include <stdio.h>

#include "../compare.h"

/* A stack has a letter for each frame, whose addresses are 1, 2, ... A chain has their digits. */
static const struct {
	const char *stack, *chain;
	enum match match;
	bool unfinished, at_limit;
} cases[] = {
	/* i: interrupted, followed by its caller; r: a return address */
	{ "irrr", "1234", MATCH_EXACT, false, false },
	{ "irrr", "123", MATCH_SHORT, false, false },
	{ "irrr", "", MATCH_SHORT, false, false },
	{ "irrr", "123", MATCH_EXACT, false, true },
	{ "irrr", "134", MATCH_WRONG, false, false },
	{ "irrr", "1324", MATCH_WRONG, false, false },
	{ "irrr", "12934", MATCH_WRONG, false, false },
	{ "irrr", "12349", MATCH_WRONG, false, false },
	{ "irrr", "9234", MATCH_WRONG, false, false },
	{ "irrr", "19", MATCH_WRONG, false, true },
	{ "irr", "12399", MATCH_EXACT, true, false },
	{ "irr", "12", MATCH_SHORT, true, false },
	{ "irr", "13", MATCH_WRONG, true, false },
	{ "irr", "123", MATCH_EXACT, true, false },
	/* Only the outermost function returns to 0. */
	{ "irr", "1230", MATCH_EXACT, false, false },
	{ "irr", "120", MATCH_WRONG, false, false },
	{ "irr", "12300", MATCH_WRONG, false, false },
	/* c: interrupted, and known to have a caller that the oracle cannot name */
	{ "c", "1", MATCH_SHORT, true, false },
	{ "c", "19", MATCH_EXACT, true, false },
	/* s: interrupted, with a stale link register; u: with a stale save word */
	{ "srr", "1923", MATCH_EXACT, false, false },
	{ "srr", "1223", MATCH_EXACT, false, false },
	{ "srr", "1m23", MATCH_WRONG, false, false },	/* m: a context marker */
	{ "srr", "123", MATCH_WRONG, false, false },
	{ "srr", "19", MATCH_SHORT, false, false },
	{ "urr", "1293", MATCH_EXACT, false, false },
	{ "urr", "1923", MATCH_WRONG, false, false },
	{ "ur", "129", MATCH_EXACT, false, false },
	{ "srrsr", "1923495", MATCH_EXACT, false, false },
	{ "srrsr", "192395", MATCH_WRONG, false, false },
	/* =: the kernel says that no entry is stale */
	{ "srr", "=123", MATCH_EXACT, false, false },
	{ "srr", "=1923", MATCH_WRONG, false, false },
	{ "urr", "=123", MATCH_EXACT, false, false },
	{ "urr", "=1293", MATCH_WRONG, false, false },
	{ "srrsr", "=12345", MATCH_EXACT, false, false },
	{ "srr", "=12", MATCH_SHORT, false, false },
	{ "srr", "=1230", MATCH_WRONG, false, false },
};

static enum match run_case(size_t n)
{
	static struct process process;
	struct snapshot snapshot = { .arch = &arch_ppc64le, .process = &process };
	struct frame frames[8] = {};
	u64 ips[8];
	struct stack stack = { .frames = frames };
	struct chain chain = { .ips = ips, .at_limit = cases[n].at_limit };

	for (const char *c = cases[n].stack; *c; c++, stack.count++) {
		frames[stack.count] = (struct frame){
			.place.ip = stack.count + 1,
			.interrupted = *c != 'r',
		};
		stack.goes_on = *c == 'c';
		if (*c == 's')
			frames[stack.count].layout = LAYOUT_STALE_CALLER;
		if (*c == 'u')
			frames[stack.count].layout = LAYOUT_CALLER_STALE;
	}
	chain.no_slots = *cases[n].chain == '=';
	for (const char *c = cases[n].chain + chain.no_slots; *c; c++)
		ips[chain.count++] = *c == 'm' ? -22 : *c - '0';
	if (cases[n].unfinished)
		stack.unfinished = "cut";
	return compare(&snapshot, &stack, &chain);
}

int main(void)
{
	int failed = 0;

	for (size_t n = 0; n < ARRAY_SIZE(cases); n++) {
		enum match match = run_case(n);

		if (match == cases[n].match)
			continue;
		printf("stack %s, chain %s: got %d, not %d\n", cases[n].stack, cases[n].chain,
		       match, cases[n].match);
		failed = 1;
	}
	return failed;
}
