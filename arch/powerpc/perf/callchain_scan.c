// SPDX-License-Identifier: GPL-2.0
/*
 * Recognise 64-bit user code that has no frame, and whose return address is in
 * the LR save word at 16(r1) rather than in the link register.
 *
 * That is the state of a frameless function that has used scv or called the
 * vDSO, and of any function between popping its frame and its mtlr. Registers
 * and stack do not tell it from a function with a frame, whose 16(r1) is left
 * over from some callee, but the instructions that follow do.
 */
#include <linux/perf_event.h>
#include <linux/uaccess.h>
#include <asm/disassemble.h>
#include <asm/ppc-opcode.h>

#include "callchain.h"
#include "callchain_scan.h"

#define MAX_STEPS	32
#define WINDOW_INSNS	16

#define LOAD_SAVE_WORD	PPC_RAW_LD(_R0, _R1, STACK_FRAME_LR_SAVE * 8)
#define STORE_SAVE_WORD	PPC_RAW_STD(_R0, _R1, STACK_FRAME_LR_SAVE * 8)

/* Opening user access costs far more than copying a few instructions. */
struct text_window {
	unsigned long start;
	u32 insns[WINDOW_INSNS];
};

static bool fetch(struct text_window *text, unsigned long ip, u32 *insn)
{
	unsigned long start = round_down(ip, sizeof(text->insns));

	if (start != text->start &&
	    __read_user_stack((void __user *)start, text->insns, sizeof(text->insns)))
		return false;
	text->start = start;
	*insn = text->insns[(ip - start) / sizeof(*insn)];
	return true;
}

/* Errs towards true. Not for branches. */
static bool may_write(u32 insn, unsigned int gpr)
{
	bool rt = get_rt(insn) == gpr, ra = get_ra(insn) == gpr;

	switch (get_op(insn)) {
	case 10: case 11:			/* cmpli, cmpi */
		return false;
	case 17:				/* sc, scv */
		return gpr != _R1;
	case 14: case 15:			/* addi, addis */
	case OP_LWZ: case OP_LBZ: case OP_LHZ: case OP_LHA:
		return rt;
	case 24:				/* ori */
		return ra && insn != PPC_RAW_NOP();
	case 31:
		if (get_xop(insn) == 0 || get_xop(insn) == 32)	/* cmp, cmpl */
			return false;
		return rt || ra;
	case OP_STW: case OP_STB: case OP_STH:
	case OP_LFS: case OP_LFD: case OP_STFS: case OP_STFD:
	case 59: case 60: case 61: case 63:	/* floating point, VSX */
		return false;
	case OP_LD:				/* ldu has bit 0 set */
		return rt || (ra && (insn & 1));
	case OP_STD:				/* so has stdu */
		return ra && (insn & 1);
	default:
		return rt || ra;
	}
}

/**
 * returns_through_save_word() - Will user code load LR from the present 16(r1)?
 * @ip: the next instruction that it will execute
 * @in_r0: r0 holds the same value as 16(r1)
 *
 * Only a function that does not own the frame at r1 does that. All paths from
 * @ip have the same frame, so following one of them is enough.
 *
 * Return: true if it will, false if it will not or that is not known.
 */
bool returns_through_save_word(unsigned long ip, bool in_r0)
{
	struct text_window text = { .start = ULONG_MAX };
	u32 insn;

	for (int step = 0; step < MAX_STEPS && fetch(&text, ip, &insn); step++) {
		if (insn == PPC_RAW_MTLR(_R0))
			return in_r0;
		/* A prologue: the return address is still in the link register. */
		if (insn == PPC_RAW_MFLR(_R0) || insn == STORE_SAVE_WORD)
			return false;
		/* What follows a trap or a call may belong to another path. */
		if (insn == PPC_RAW_TRAP())
			return false;

		switch (get_op(insn)) {
		case 0:				/* a traceback table */
			return false;
		case 18:			/* b, unless absolute or a call */
			if (insn & 3)
				return false;
			ip += sign_extend32(insn, 25);
			continue;
		case 16:			/* bc */
		case 19:			/* bclr, bcctr, CR logic, isync */
			if ((insn & 1) || (get_rt(insn) & 0x14) == 0x14)
				return false;	/* a call, or always taken */
			break;
		default:
			if (may_write(insn, _R1))
				return false;
			in_r0 = insn == LOAD_SAVE_WORD || (in_r0 && !may_write(insn, _R0));
		}
		ip += sizeof(insn);
	}
	return false;
}
