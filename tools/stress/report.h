/* SPDX-License-Identifier: GPL-2.0 */
/* What a run prints, as KTAP diagnostics */
#ifndef STRESS_REPORT_H
#define STRESS_REPORT_H

#include "member.h"

unsigned long total_samples(void);
void report_progress(double elapsed);

/* Returns true if the run has passed. @mix has MAX_MEMBERS places, some of them empty. */
bool report(const struct member *const *mix, unsigned long seed, double elapsed);

#endif
