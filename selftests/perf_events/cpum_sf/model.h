/* SPDX-License-Identifier: GPL-2.0 */
/* The switches and counters of the kernel's model of the sampling facility */
#ifndef CPUM_SF_MODEL_H
#define CPUM_SF_MODEL_H

#include <stdbool.h>

#define MODEL_DIR "/sys/kernel/debug/s390/cpum_sf_model"

bool model_present(void);
int model_set(const char *name, bool on);
long model_count(const char *name);

#endif
