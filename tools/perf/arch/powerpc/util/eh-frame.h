/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_POWERPC_EH_FRAME_H
#define __PERF_POWERPC_EH_FRAME_H

#include <stdbool.h>
#include <elfutils/libdw.h>

struct dso;

bool dso__is_same_build(const struct dso *dso, Elf *elf);
Dwarf_CFI *dso__eh_frame_get(struct dso *dso);
void dso__eh_frame_put(void);

#endif /* __PERF_POWERPC_EH_FRAME_H */
