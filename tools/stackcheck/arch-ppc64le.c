// SPDX-License-Identifier: GPL-2.0
/*
 * The Power ISA with the ELFv2 ABI. Every branch has primary opcode 16, 18 or 19, and every
 * eight-byte instruction has 1. The tests compare this with objdump over the opcode space.
 */
#include <elf.h>

#include "arch.h"

#define NOP		0x60000000
#define NOP_END_GROUP	0x60420000
#define TRAP		0x7fe00008
#define SAVE_TOC	0xf8410018	/* std r2,24(r1) */
#define RESTORE_TOC	0xe8410018	/* ld r2,24(r1) */
#define MTCTR_R12	0x7d8903a6
#define BCTR		0x4e800420
#define BCTRL		0x4e800421

/* The instructions in which a function saves or restores all its registers */
#define MAX_SAVES	64

#define SIGNAL_FRAMESIZE 128
#define UCONTEXT_GPRS	232
#define GREG_NIP	32
#define GREG_LINK	36

/* Zero, which is no instruction, where there is none */
static u32 word(const struct code *code, u64 addr)
{
	const u8 *p = code_at(code, addr, 4);

	return p ? load(p, 4, false) : 0;
}

static void branch(struct insn *insn, u32 w, bool has_condition)
{
	/* These two bits of BO say to ignore the condition and the count register. */
	insn->always = !has_condition || (w >> 21 & 0x14) == 0x14;
	insn->conditional = !insn->always;
	insn->kind = w & 1 ? INSN_CALL : INSN_JUMP;
}

static void displaced(struct insn *insn, u32 w, u64 addr, int bits)
{
	insn->target = addr + sign_extend(w & ~3, bits);
	insn->odd_link = (w & 1) && insn->target == addr + 4;
	/* An absolute target is no address in this file. */
	if (w & 2)
		insn->kind = INSN_OPAQUE;
}

static void through_register(struct insn *insn, u32 w)
{
	unsigned int extended = w >> 1 & 1023;

	switch (extended) {
	case 16: case 528: case 560:			/* bclr, bcctr, bctar */
		branch(insn, w, true);
		insn->indirect = true;
		if (extended == 16 && insn->kind == INSN_JUMP)
			insn->kind = INSN_RETURN;
		break;
	case 18: case 82: case 146: case 274: case 306:	/* rfid, rfscv, rfebb, hrfid, urfid */
		insn->kind = INSN_OPAQUE;
		break;
	}
}

static bool decode(const struct code *code, u64 addr, struct insn *insn)
{
	u32 w = word(code, addr);

	*insn = (struct insn){ .len = w >> 26 == 1 ? 8 : 4 };
	if (addr & 3 || !code_at(code, addr, insn->len))
		return false;
	switch (w >> 26) {
	case 0:
		insn->kind = INSN_STOP;
		break;
	case 16:
		branch(insn, w, true);
		displaced(insn, w, addr, 16);
		break;
	case 17:
		insn->kind = INSN_SYSCALL;
		break;
	case 18:
		branch(insn, w, false);
		displaced(insn, w, addr, 26);
		break;
	case 19:
		through_register(insn, w);
		break;
	default:
		if (w == TRAP)
			insn->kind = INSN_STOP;
		else if (w == NOP || w == NOP_END_GROUP || w == RESTORE_TOC)
			insn->kind = INSN_FILLER;
	}
	return true;
}

/* [bctrl;] addi r1,r1,128; li r0,__NR_rt_sigreturn; sc */
static bool sigframe(const struct code *code, u64 addr, struct sigframe *frame)
{
	for (int at = word(code, addr) == BCTRL ? -4 : 0; at <= 12; at += 4) {
		u64 start = addr - at;
		unsigned int gprs = UCONTEXT_GPRS + (at <= 0 ? SIGNAL_FRAMESIZE : 0);

		if (word(code, start) != 0x38210080 || word(code, start + 4) != 0x380000ac ||
		    word(code, start + 8) != 0x44000002)
			continue;
		*frame = (struct sigframe){
			.gprs = gprs,
			.pc = gprs + 8 * GREG_NIP,
			.link = gprs + 8 * GREG_LINK,
			.is_return_address = !at,
		};
		return true;
	}
	return false;
}

/* After "addi r1,r1,SIZE", an epilogue may still restore every register from below r1. */
static bool frame_is_popped(const struct code *code, u64 addr, u64 size)
{
	struct insn insn;

	for (u64 at = addr - 4; addr - at <= 4 * MAX_SAVES && size < 0x8000; at -= 4) {
		if (!decode(code, at, &insn) || insn_is_branch(&insn))
			return false;
		if (word(code, at) == (0x38210000 | size))
			return true;
	}
	return false;
}

/* Is there a "stdu r1,-SIZE(r1)" in the straight code from @at on, in steps of @step bytes? */
static bool meets_stdu(const struct code *code, u64 at, int step, u64 size)
{
	struct insn insn;

	for (int i = 0; i <= MAX_SAVES && size < 0x8000; i++, at += step) {
		if (!decode(code, at, &insn) || insn_is_branch(&insn))
			return false;
		if (word(code, at) == (0xf8210001 | (-size & 0xffff)))
			return true;
	}
	return false;
}

/* A prologue may save every register below r1 first. The vDSO makes two frames of one size. */
static bool frame_is_due(const struct code *code, u64 addr, u64 size)
{
	return meets_stdu(code, addr, 4, size) && !meets_stdu(code, addr - 4, -4, size);
}

/* [std r2,24(r1);] a load of r12 relative to the TOC or to itself; mtctr r12; bctr */
static unsigned int plt_stub(const struct code *code, u64 start, u64 toc, u64 *slot)
{
	u64 addr = start;
	u32 first, second;

	if (word(code, addr) == SAVE_TOC)
		addr += 4;
	if (word(code, addr) == NOP)
		addr += 4;
	first = word(code, addr);
	second = word(code, addr + 4);
	if (first >> 18 == 0x0410 >> 2 && second >> 16 == 0xe580) {	/* pld */
		*slot = addr + sign_extend((u64)first << 16 | (second & 0xffff), 34);
		addr += 8;
	} else if (first >> 16 == 0x3d82 && second >> 16 == 0xe98c) {	/* addis; ld */
		*slot = toc ? toc + sign_extend(first, 16) * 65536 + sign_extend(second, 16) : 0;
		addr += 8;
	} else if (first >> 16 == 0xe982) {				/* ld */
		*slot = toc ? toc + sign_extend(first, 16) : 0;
		addr += 4;
	} else {
		return 0;
	}
	return word(code, addr) == MTCTR_R12 && word(code, addr + 4) == BCTR ? addr + 8 - start : 0;
}

const struct arch arch_ppc64le = {
	.name = "ppc64le",
	.machine = EM_PPC64,
	.min_len = 4,
	.max_len = 4,
	.nr_gprs = 32,
	.sp = 1,
	.link = REG_LINK,
	.dwarf_link = 65,
	.link_slot = true,
	.back_chain = true,
	.has_bhrb = true,
	.kernel_start = 0xc000000000000000,
	.kernel_end = 0xc00a000000000000,	/* the linear mapping, then modules */
	.perf_regs = 0xffffffff | BIT(32) | BIT(36),
	.perf_pc = 32,
	.perf_link = 33,
	.decode = decode,
	.sigframe = sigframe,
	.frame_is_popped = frame_is_popped,
	.frame_is_due = frame_is_due,
	.plt_stub = plt_stub,
};
