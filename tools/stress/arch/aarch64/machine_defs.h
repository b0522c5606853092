/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STRESS_MACHINE_DEFS_H
#define STRESS_MACHINE_DEFS_H

extern const struct member races_member;
#define ARCH_MEMBERS	&races_member,

/* The events of "races". Every CPU has this many registers. */
#define MAX_BREAKPOINTS	2
#define MAX_WATCHPOINTS	2

#define HAS_SCANNER	false

/* The image, and the vmalloc space above it */
#define KERNEL_SIZE	(128UL << 20)

/* The functions below it are static, and may be inlined. */
#define SIGNAL_ENTRY	"arch_do_signal_or_restart"

#define STEALABLE_END	etext
#define LONGEST_STEP	PTRACE_SINGLESTEP

#endif
