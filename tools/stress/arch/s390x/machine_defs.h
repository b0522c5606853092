/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STRESS_MACHINE_DEFS_H
#define STRESS_MACHINE_DEFS_H

extern const struct member shapes_member, cpum_sf_member;
#define ARCH_MEMBERS	&shapes_member, &cpum_sf_member,

#define HAS_SCANNER	true
#define LOCAL_ENTRY	0

/* The kernel has an address space of its own, so only its image can be told by its address. */
#define KERNEL_SIZE	(64UL << 20)

/* QEMU cannot take an exception between an EXECUTE and its target, so spare known_loop(). */
#define STEALABLE_END	known_start

/* PER */
#define STEPPING(uc)	((uc)->uc_mcontext.psw.mask & 0x4000000000000000UL)

#endif
