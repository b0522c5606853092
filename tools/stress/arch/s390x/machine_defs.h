/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STRESS_MACHINE_DEFS_H
#define STRESS_MACHINE_DEFS_H

extern const struct member shapes_member, cpum_sf_member;
#define ARCH_MEMBERS	&shapes_member, &cpum_sf_member,

#define HAS_SCANNER	true

/* The functions below it are static, and may be inlined. */
#define SIGNAL_ENTRY	"arch_do_signal_or_restart"

/* The kernel has an address space of its own, so only its image can be told by its address. */
#define KERNEL_SIZE	(64UL << 20)

/* QEMU cannot take an exception between an EXECUTE and its target, so spare known_loop(). */
#define STEALABLE_END	known_start

#define LONGEST_STEP	PTRACE_SINGLEBLOCK

#endif
