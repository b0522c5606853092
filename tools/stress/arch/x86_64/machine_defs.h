/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STRESS_MACHINE_DEFS_H
#define STRESS_MACHINE_DEFS_H

extern const struct member races_member;
#define ARCH_MEMBERS	&races_member,

/* The events of "races". Both kinds use the same registers, and QEMU loses breakpoints' hits. */
#define MAX_BREAKPOINTS	0
#define MAX_WATCHPOINTS	4

#define HAS_SCANNER	false

/* Only the image, since any small negative number is in the kernel's half */
#define KERNEL_SIZE	(64UL << 20)

/* The functions below it are static, and may be inlined. */
#define SIGNAL_ENTRY	"arch_do_signal_or_restart"

#define STEALABLE_END	etext
#define LONGEST_STEP	PTRACE_SINGLEBLOCK

#endif
