// SPDX-License-Identifier: GPL-2.0
/*
 * Find the caller of the 64-bit vDSO.
 *
 * The vDSO's caller need not have a frame, so the vDSO leaves the LR save word
 * at the caller's r1 alone. The cvdso_call macros push two frames instead, and
 * save the return address in the outer one:
 *
 *	stdu	r1,-PPC_MIN_STKFRM(r1)
 *	mflr	r0
 *	stdu	r1,-PPC_MIN_STKFRM(r1)
 *	std	r0,PPC_MIN_STKFRM+16(r1)
 *	std	r2,...
 *	bcl or bl			LR now points into the vDSO
 *	...
 *	mtlr	r0			and now at the caller again
 *	addi	r1,r1,2*PPC_MIN_STKFRM
 *
 * The other entry points have no frame. Some keep the return address in r12 for
 * a few instructions, while they use LR to find the data page.
 */
#include <linux/nospec.h>
#include <linux/perf_event.h>
#include <linux/uaccess.h>
#include <asm/asm-compat.h>
#include <asm/ppc-opcode.h>
#include <asm/sigframe_64.h>
#include <asm/vdso.h>

#include "callchain.h"
#include "callchain_vdso.h"

#define PUSH_FRAME	PPC_RAW_STDU(_R1, _R1, -PPC_MIN_STKFRM)
#define POP_FRAMES	PPC_RAW_ADDI(_R1, _R1, 2 * PPC_MIN_STKFRM)
#define PROLOGUE_INSNS	5

/* From the instruction after a bcl up to and including the mtlr r12 */
#define BORROWED_LR_INSNS	5

/* More than the vDSO's C code nests */
#define MAX_FRAMES	4

/* The kernel's copy of the instruction, if ip is in a function of the vDSO */
static const u32 *vdso_insn(unsigned long ip)
{
	void __user *vdso = current->mm->context.vdso;
	unsigned long offset = ip - (unsigned long)vdso;
	unsigned long size = &vdso64_end - &vdso64_start;

	if (!vdso || offset < PROLOGUE_INSNS * sizeof(u32) || offset >= size)
		return NULL;
	if (ip - VDSO64_SYMBOL(vdso, sigtramp_rt64) <= TRAMP_END)
		return NULL;
	offset = array_index_nospec(offset, size);
	return (const u32 *)RELOC_HIDE(&vdso64_start, round_down(offset, sizeof(u32)));
}

/* How many frames has an entry point pushed, given that LR points at its caller? */
static unsigned int frames_pushed(const u32 *insn)
{
	unsigned int frames = 0;

	if (*insn == POP_FRAMES)
		return 2;
	for (int i = 1; i <= PROLOGUE_INSNS; i++)
		frames += insn[-i] == PUSH_FRAME;
	return frames;
}

static bool returns_through_r12(const u32 *insn)
{
	const u32 *end = (const u32 *)&vdso64_end;

	for (int i = 0; i < BORROWED_LR_INSNS && insn + i < end; i++) {
		if (insn[i] == PPC_RAW_MTLR(_R12))
			return true;
	}
	return false;
}

static bool read_frame(unsigned long sp, unsigned int word, unsigned long *value)
{
	return !__read_user_stack((unsigned long __user *)sp + word, value, sizeof(*value));
}

struct vdso_caller find_vdso_caller(unsigned long nip, unsigned long lr, unsigned long sp)
{
	const u32 *insn = vdso_insn(nip);
	unsigned long outer, caller_sp, ip;

	if (!insn)
		return (struct vdso_caller){};
	if (!vdso_insn(lr))
		return (struct vdso_caller){ lr, sp + frames_pushed(insn) * PPC_MIN_STKFRM };
	/* The frames are all the program's, whatever their size. */
	if (returns_through_r12(insn))
		return (struct vdso_caller){};

	for (int i = 0; i < MAX_FRAMES && read_frame(sp, 0, &outer); i++, sp = outer) {
		if (outer == sp + PPC_MIN_STKFRM &&
		    read_frame(outer, 0, &caller_sp) && caller_sp == outer + PPC_MIN_STKFRM &&
		    read_frame(outer, STACK_FRAME_LR_SAVE, &ip) && !vdso_insn(ip))
			return (struct vdso_caller){ ip, caller_sp };
	}
	return (struct vdso_caller){};
}
