/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_INSN_OUTLINE_H
#define __PERF_INSN_OUTLINE_H

#include <stdbool.h>
#include <linux/types.h>

struct perf_insn;

int insn_outline__length(u16 e_machine, bool big_endian, const u8 *buf, int len);

const char *perf_insn__dump(struct perf_insn *x, u64 ip, u8 *buf, int len, int *lenp);
bool perf_insn__always_branches(struct perf_insn *x, const u8 *buf, int len);

#endif /* __PERF_INSN_OUTLINE_H */
