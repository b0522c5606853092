/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STRESS_MACHINE_DEFS_H
#define STRESS_MACHINE_DEFS_H

#define ARCH_MEMBERS

#define HAS_SCANNER	false

/* The linear mapping, vmalloc space and the rest */
#define KERNEL_SIZE	(1UL << 52)

#define SIGNAL_ENTRY	"handle_rt_signal64"
#define STEALABLE_END	etext

#define LONGEST_STEP	PTRACE_SINGLEBLOCK

#endif
