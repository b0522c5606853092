/* SPDX-License-Identifier: GPL-2.0 */
/* The file that a report goes to. It is not touched until there is a report to put in it. */
#ifndef STACKCHECK_OUTPUT_H
#define STACKCHECK_OUTPUT_H

#include <stdio.h>

void output_choose(const char *path);
void output_spare(const char *input);
void output_spare_recording(const char *path);
FILE *output_open(void);

#endif
