/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STRESS_MACHINE_DEFS_H
#define STRESS_MACHINE_DEFS_H

#define ARCH_MEMBERS
#define HAS_SCANNER	false

/* The two instructions of the global entry point */
#define LOCAL_ENTRY	8

/* The linear mapping, vmalloc space and the rest */
#define KERNEL_SIZE	(1UL << 52)

#define STEALABLE_END	etext

/* MSR[SE] and MSR[BE] */
#define STEPPING(uc)	((uc)->uc_mcontext.gp_regs[PT_MSR] & 0x600)

#endif
