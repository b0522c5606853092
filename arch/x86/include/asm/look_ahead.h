/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_X86_LOOK_AHEAD_H
#define _ASM_X86_LOOK_AHEAD_H

#include <linux/perf_look_ahead.h>

/* The registers that a back end supplies. The general ones are in the order of their encoding. */
enum {
	X86_LA_AX, X86_LA_CX, X86_LA_DX, X86_LA_BX, X86_LA_SP, X86_LA_BP, X86_LA_SI, X86_LA_DI,
	X86_LA_FLAGS = 16,
	X86_LA_FS_BASE,
	X86_LA_GS_BASE,
	X86_LA_NR_REGS
};

#define X86_LA_NR_VECTORS	32
#define X86_LA_NR_MASKS		8

/* The low 256 bits of a vector register */
struct x86_la_vector {
	struct look_ahead_value word[4];
};

/**
 * struct x86_look_ahead - a leg of a task that is in 64-bit mode
 * @la:		with x86_look_ahead_arch as its instruction set
 * @vector:	unknown at the start of a leg, so that the FPU's state is never touched
 * @mask:	AVX-512's mask registers, likewise
 */
struct x86_look_ahead {
	struct look_ahead la;
	struct x86_la_vector vector[X86_LA_NR_VECTORS];
	struct look_ahead_value mask[X86_LA_NR_MASKS];
};

extern const struct look_ahead_arch x86_look_ahead_arch;

#endif /* _ASM_X86_LOOK_AHEAD_H */
