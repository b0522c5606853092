/* SPDX-License-Identifier: GPL-2.0 */
/* Is each file the one that was recorded? */
#ifndef STACKCHECK_FIT_H
#define STACKCHECK_FIT_H

#include "process.h"

void fit_note_mapping(struct image *image, u64 offset, u64 len);
void fit_note_address(const struct place *place, bool fits);
void fit_note_unreadable(struct image *image);
bool fit_report(void);

#endif
