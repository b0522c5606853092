/* SPDX-License-Identifier: GPL-2.0 */
/* A file's figures, and the limits that each file must keep. */
#ifndef SCANCHECK_SCORE_H
#define SCANCHECK_SCORE_H

#include <stdbool.h>

enum verdict { RIGHT, DECLINED, WRONG, VERDICTS };

struct tally {
	unsigned long count[VERDICTS];
	unsigned long amended;		/* right, but not by the table as it stands */
	unsigned long work;
};

struct score {
	struct tally anywhere, returns;
	unsigned long described, left_out;	/* instructions, whatever the stride */
};

struct limits {
	double right, wrong, amended, left_out;		/* in percent */
};

void score_add(struct score *sum, const struct score *score);
void score_print_heading(void);
void score_print(const char *name, const struct score *score);

/* Names each limit that is broken, on standard error. */
bool score_is_within(const char *name, const struct score *score, const struct limits *limits);

#endif
