/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_INSN_OUTLINE_H
#define __PERF_INSN_OUTLINE_H

#include <stdbool.h>
#include <linux/types.h>

struct perf_env;
struct perf_insn;

enum insn_outline_isa {
	INSN_OUTLINE_NONE,
	INSN_OUTLINE_S390,
	INSN_OUTLINE_PPC_BE,
	INSN_OUTLINE_PPC_LE,
};

enum insn_outline_isa insn_outline__isa(const struct perf_env *env);
int insn_outline__length(enum insn_outline_isa isa, const u8 *buf, int len);

const char *perf_insn__dump(struct perf_insn *x, u64 ip, u8 *buf, int len, int *lenp);
bool perf_insn__always_branches(struct perf_insn *x, const u8 *buf, int len);

#endif /* __PERF_INSN_OUTLINE_H */
