// SPDX-License-Identifier: GPL-2.0
/*
 * z/Architecture. The first two bits of any instruction give its length, so only those that
 * branch need to be known. The tests compare this with objdump over the whole opcode space.
 */
#include <elf.h>

#include "arch.h"

#define R14		14
#define R15		15
#define OP_SVC		0x0a
#define OP_AGHI		0xa70b
#define OP_LMG		0xeb04
#define SYS_SIGRETURN	119
#define SYS_RT_SIGRETURN 173

/* The PSW and registers, after the save area and a sigcontext, or a siginfo and a ucontext head */
#define SIGREGS		(160 + 16)
#define RT_SIGREGS	(160 + 8 + 128 + 40)

static unsigned int length(u8 opcode)
{
	return opcode < 0x40 ? 2 : opcode < 0xc0 ? 4 : 6;
}

/* The opcode with its extension, wherever the format keeps that */
static unsigned int opcode(const u8 *p)
{
	switch (p[0]) {
	case 0x01: case 0xb2: case 0xb9:
		return p[0] << 8 | p[1];
	case 0xa7: case 0xc0: case 0xc6: case 0xcc:
		return p[0] << 8 | (p[1] & 15);
	case 0xe3: case 0xeb: case 0xec:
		return p[0] << 8 | p[5];
	default:
		return p[0];
	}
}

static u64 relative(const u8 *p, u64 addr, int size)
{
	return addr + 2 * sign_extend(load(p + 2, size, true), 8 * size);
}

static void on_condition(struct insn *insn, unsigned int mask)
{
	insn->kind = mask ? INSN_JUMP : INSN_FILLER;
	insn->always = mask == 15;
	insn->conditional = !insn->always;
}

/* A comparison has three outcomes; the mask's last bit is reserved. */
static void on_comparison(struct insn *insn, unsigned int mask)
{
	insn->kind = mask & 14 ? INSN_JUMP : INSN_PLAIN;
	insn->always = (mask & 14) == 14;
	insn->conditional = true;
}

static void on_count(struct insn *insn)
{
	insn->kind = INSN_JUMP;
	insn->conditional = true;
}

static void and_save(struct insn *insn, unsigned int link)
{
	insn->kind = INSN_CALL;
	insn->always = true;
	insn->odd_link = link != R14;
}

static void classify(const u8 *p, u64 addr, struct insn *insn)
{
	unsigned int high = p[1] >> 4, low = p[1] & 15;
	int offset_size = 0;

	switch (opcode(p)) {
	case 0x07:						/* BCR */
		on_condition(insn, low ? high : 0);
		if (high && low == R14)
			insn->kind = INSN_RETURN;
		break;
	case 0x47: case 0xe347:					/* BC, BIC */
		on_condition(insn, high);
		break;
	case 0xa704: case 0xc004:				/* BRC, BRCL */
		on_condition(insn, high);
		offset_size = length(p[0]) - 2;
		break;
	case 0x05: case 0x0c: case 0x0d:			/* BALR, BASSM, BASR */
		if (low)
			and_save(insn, high);
		break;
	case 0x45: case 0x4d:					/* BAL, BAS */
		and_save(insn, high);
		break;
	case 0xa705: case 0xc005:				/* BRAS, BRASL */
		and_save(insn, high);
		offset_size = length(p[0]) - 2;
		break;
	case 0x0b:						/* BSM */
		if (low)
			on_condition(insn, 15);
		break;
	case 0x06: case 0xb946:					/* BCTR, BCTGR */
		if (p[length(p[0]) - 1] & 15)
			on_count(insn);
		break;
	case 0x46: case 0xe346:					/* BCT, BCTG */
	case 0x86: case 0x87: case 0xeb44: case 0xeb45:		/* BXH, BXLE and their G forms */
		on_count(insn);
		break;
	case 0xa706: case 0xa707:				/* BRCT, BRCTG */
	case 0x84: case 0x85: case 0xec44: case 0xec45:		/* BRXH, BRXLE and their G forms */
		on_count(insn);
		offset_size = 2;
		break;
	case 0xcc06:						/* BRCTH */
		on_count(insn);
		offset_size = 4;
		break;
	case 0xec64: case 0xec65: case 0xec76: case 0xec77:	/* C[L][G]RJ */
		on_comparison(insn, p[4] >> 4);
		offset_size = 2;
		break;
	case 0xec7c ... 0xec7f:					/* C[L][G]IJ */
		on_comparison(insn, low);
		offset_size = 2;
		break;
	case 0xece4: case 0xece5: case 0xecf6: case 0xecf7:	/* C[L][G]RB */
		on_comparison(insn, p[4] >> 4);
		break;
	case 0xecfc ... 0xecff:					/* C[L][G]IB */
		on_comparison(insn, low);
		break;
	case OP_SVC:
		insn->kind = INSN_SYSCALL;
		break;
	case 0x00:
		insn->kind = INSN_STOP;
		break;
	case 0x44: case 0xc600:					/* EX, EXRL */
	case 0x82: case 0xb2b2: case 0xeb71:			/* LPSW, LPSWE, LPSWEY */
	case 0x0101: case 0xb218: case 0xb228: case 0xb99e:	/* PR, PC, PT, PTI */
	case 0xb240: case 0xb258: case 0xb25a: case 0xb277:	/* BAKR, BSG, BSA, RP */
	case 0x01ff: case 0xb2ff: case 0xb2fc:			/* TRAP2, TRAP4, TABORT */
		insn->kind = INSN_OPAQUE;
		break;
	}
	if (offset_size)
		insn->target = relative(p, addr, offset_size);
	else
		insn->indirect = true;
}

static const u8 *fetch(const struct code *code, u64 addr)
{
	const u8 *p = code_at(code, addr, 2);

	return p && !(addr & 1) ? code_at(code, addr, length(*p)) : NULL;
}

/* EXRL does what its target does, and a relative branch there counts from the target. */
static void execute(const struct code *code, u64 addr, bool modified, struct insn *insn)
{
	const u8 *p = fetch(code, addr);
	u8 widest[6];

	if (!p)
		return;
	*insn = (struct insn){ .len = insn->len };
	if (!modified) {
		classify(p, addr, insn);
		return;
	}
	/* A register is ORed into the second byte: could any value of it make a branch? */
	for (unsigned int i = 0; i < length(*p); i++)
		widest[i] = p[i];
	for (unsigned int bits = 0; bits < 256 && insn->kind != INSN_OPAQUE; bits++) {
		struct insn variant = {};

		widest[1] = p[1] | bits;
		classify(widest, addr, &variant);
		if (insn_is_branch(&variant) || variant.kind == INSN_OPAQUE)
			insn->kind = INSN_OPAQUE;
	}
}

static bool decode(const struct code *code, u64 addr, struct insn *insn)
{
	const u8 *p = fetch(code, addr);

	if (!p)
		return false;
	*insn = (struct insn){ .len = length(*p) };
	classify(p, addr, insn);
	if (opcode(p) == 0xc600)
		execute(code, relative(p, addr, 4), p[1] >> 4, insn);
	return true;
}

static bool sigframe(const struct code *code, u64 addr, struct sigframe *frame)
{
	/* At the SVC, or past it while the system call runs */
	for (unsigned int back = 0; back <= 2; back += 2) {
		const u8 *p = fetch(code, addr - back);
		unsigned int regs;

		if (!p || p[0] != OP_SVC || (p[1] != SYS_SIGRETURN && p[1] != SYS_RT_SIGRETURN))
			continue;
		/* Those two bytes may also end another instruction; the vDSO has zeros next. */
		if (back && (!code_at(code, addr, 2) || p[2] || p[3]))
			continue;
		regs = p[1] == SYS_SIGRETURN ? SIGREGS : RT_SIGREGS;
		*frame = (struct sigframe){
			.pc = regs + 8,
			.gprs = regs + 16,
			.link = regs + 16 + 8 * R14,
			.is_return_address = !back,
		};
		return true;
	}
	return false;
}

/* The instruction that restores %r15 is the last before the branch that leaves. */
static bool frame_is_popped(const struct code *code, u64 addr, u64 size)
{
	const u8 *lmg = fetch(code, addr - 6), *aghi = fetch(code, addr - 4);
	struct insn insn;

	if (!decode(code, addr, &insn) || (insn.kind != INSN_RETURN && insn.kind != INSN_JUMP))
		return false;
	return (lmg && opcode(lmg) == OP_LMG && (lmg[1] & 15) == R15) ||
	       (aghi && opcode(aghi) == OP_AGHI && aghi[1] >> 4 == R15 &&
		load(aghi + 2, 2, true) == size);
}

/* larl %r1,slot; lg %r1,0(%r1); br %r1 */
static unsigned int plt_stub(const struct code *code, u64 addr, u64 toc, u64 *slot)
{
	const u8 *p = code_at(code, addr, 14);

	if (!p || load(p, 2, true) != 0xc010 || load(p + 6, 8, true) != 0xe3101000000407f1)
		return 0;
	*slot = relative(p, addr, 4);
	return 14;
}

const struct arch arch_s390x = {
	.name = "s390x",
	.machine = EM_S390,
	.big_endian = true,
	.min_len = 2,
	.max_len = 6,
	.nr_gprs = 16,
	.sp = 15,
	.link = R14,
	.dwarf_link = R14,
	.cfa_bias = 160,
	/* Not the floating-point registers: a sample of user mode has them as last saved. */
	.perf_regs = 0xffff | BIT(33),
	.perf_pc = 16,
	.perf_link = R14,
	.decode = decode,
	.sigframe = sigframe,
	.frame_is_popped = frame_is_popped,
	.plt_stub = plt_stub,
};
