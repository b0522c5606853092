/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ASM_LOOK_AHEAD_H
#define __ASM_LOOK_AHEAD_H

#include <linux/perf_look_ahead.h>

/* The registers that a back end supplies, after x0 to x30 */
enum {
	ARM64_LA_LR = 30,
	ARM64_LA_SP,
	ARM64_LA_NZCV,		/* in bits 28 to 31, with the others 0 */
	ARM64_LA_TPIDR,
	ARM64_LA_NR_REGS
};

#define ARM64_LA_NR_VECTORS	32
#define ARM64_LA_NR_PREDICATES	16

/* The low 128 bits of a vector register */
struct arm64_la_vector {
	struct look_ahead_value word[2];
};

/**
 * struct arm64_look_ahead - a leg of a little-endian task that is in AArch64 state
 * @la:		with arm64_look_ahead_arch as its instruction set
 * @pac_mask:	set by the caller: the bits of a user pointer that may hold a signature,
 *		which are those between the address and bit 55
 * @sve_bytes:	set by the caller: the length of an SVE vector, or 0 if that is not certain
 * @interrupted: set by the caller: an interrupt may have come since the last leg was armed
 * @refused_retry: so the leg has not followed its first instruction, which retries a store
 * @exclusive:	how many instructions have run since the last load-exclusive
 * @vector:	unknown at the start of a leg, so that the FPU's state is never touched
 * @counted:	a bit for each SVE predicate that is known to choose only the first bytes
 * @active:	how many bytes that is
 */
struct arm64_look_ahead {
	struct look_ahead la;
	u64 pac_mask;
	unsigned int sve_bytes;
	bool interrupted;
	bool refused_retry;
	unsigned int exclusive;
	struct arm64_la_vector vector[ARM64_LA_NR_VECTORS];
	u16 counted;
	u16 active[ARM64_LA_NR_PREDICATES];
};

extern const struct look_ahead_arch arm64_look_ahead_arch;

#endif /* __ASM_LOOK_AHEAD_H */
