/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _POWERPC_PERF_CALLCHAIN_VDSO_H
#define _POWERPC_PERF_CALLCHAIN_VDSO_H

extern char vdso64_start, vdso64_end;

/* Where the vDSO will return to, and r1 at that point. Both are 0 if unknown. */
struct vdso_caller {
	unsigned long ip;
	unsigned long sp;
};

struct vdso_caller find_vdso_caller(unsigned long nip, unsigned long lr, unsigned long sp);

#endif /* _POWERPC_PERF_CALLCHAIN_VDSO_H */
