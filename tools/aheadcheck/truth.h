/* SPDX-License-Identifier: GPL-2.0 */
/* What a step was, judged from its bytes and from where the CPU went. */
#ifndef AHEADCHECK_TRUTH_H
#define AHEADCHECK_TRUTH_H

#define TRUTH_BYTES	20

#define NOT_TAKEN	(-1)
/* A conditional branch to the next instruction, whose outcome does not show */
#define MAYBE_TAKEN	(-2)

/* Returns one of those, or the PERF_BR_* type of a taken branch. */
int truth_branch(const u8 *code, u64 from, u64 to);
/* One step has done only a part of the instruction. */
bool truth_is_unfinished(const u8 *code, u64 from, u64 to);

#endif
