// SPDX-License-Identifier: GPL-2.0
/*
 * The instructions that a leg can pass
 *
 * Whatever enters the kernel, changes the trap flag, a segment or the protection
 * keys, or starts a transaction must never get a row. APX has none yet, and
 * AVX-512 has only those of the C library's string functions.
 */

#include "internal.h"

enum {
	ALU, SHIFT, POP_E, MOV_IZ, UNARY, INC_BYTE, INC_JUMP, FENCE, BIT_IB, HINT_1E, BLS,
	SCAN_UP, SCAN_DOWN, LOAD_10, STORE_11, LOAD_16, SHUFFLE_70, MOVE_7E, BMI_F5, BMI_F7,
};

#define BY_REG(group)		{ OP_BY_REG, .arg = group }
#define BY_REG_WITH(group, src)	{ OP_BY_REG, .b = src, .arg = group }
#define BY_PREFIX(group)	{ OP_BY_PREFIX, .arg = group }

/* BND and REP change nothing about a branch. */
#define BRANCH			(STACK | ANY_PREFIX)

/* A vector instruction that writes only its register; the same with an immediate */
#define OPAQUE(prefixes)	{ OP_FORGET, V, NO, NO, SSE | (prefixes) }
#define OPAQUE_IB(prefixes)	{ OP_FORGET, V, NO, IB, SSE | (prefixes) }
#define PACKED(op, size)	{ op, V, H, W, SSE | P66, size }

const struct opcode x86_la_opcodes[NR_MAPS][256] = {
[MAP_PLAIN] = {
	[0x00 ... 0x01] = { OP_ADD, E, E, G, W_BIT },
	[0x02 ... 0x03] = { OP_ADD, G, G, E, W_BIT },
	[0x04 ... 0x05] = { OP_ADD, AX, AX, IZ, W_BIT },
	[0x08 ... 0x09] = { OP_OR, E, E, G, W_BIT },
	[0x0a ... 0x0b] = { OP_OR, G, G, E, W_BIT },
	[0x0c ... 0x0d] = { OP_OR, AX, AX, IZ, W_BIT },
	[0x10 ... 0x11] = { OP_ADC, E, E, G, W_BIT },
	[0x12 ... 0x13] = { OP_ADC, G, G, E, W_BIT },
	[0x14 ... 0x15] = { OP_ADC, AX, AX, IZ, W_BIT },
	[0x18 ... 0x19] = { OP_SBB, E, E, G, W_BIT },
	[0x1a ... 0x1b] = { OP_SBB, G, G, E, W_BIT },
	[0x1c ... 0x1d] = { OP_SBB, AX, AX, IZ, W_BIT },
	[0x20 ... 0x21] = { OP_AND, E, E, G, W_BIT },
	[0x22 ... 0x23] = { OP_AND, G, G, E, W_BIT },
	[0x24 ... 0x25] = { OP_AND, AX, AX, IZ, W_BIT },
	[0x28 ... 0x29] = { OP_SUB, E, E, G, W_BIT },
	[0x2a ... 0x2b] = { OP_SUB, G, G, E, W_BIT },
	[0x2c ... 0x2d] = { OP_SUB, AX, AX, IZ, W_BIT },
	[0x30 ... 0x31] = { OP_XOR, E, E, G, W_BIT },
	[0x32 ... 0x33] = { OP_XOR, G, G, E, W_BIT },
	[0x34 ... 0x35] = { OP_XOR, AX, AX, IZ, W_BIT },
	[0x38 ... 0x39] = { OP_SUB, NO, E, G, W_BIT },			/* cmp */
	[0x3a ... 0x3b] = { OP_SUB, NO, G, E, W_BIT },
	[0x3c ... 0x3d] = { OP_SUB, NO, AX, IZ, W_BIT },
	[0x50 ... 0x57] = { OP_PUSH, NO, Z, NO, STACK },
	[0x58 ... 0x5f] = { OP_POP, Z, NO, NO, STACK },
	[0x63]		= { OP_MOVSX, G, ED, NO, NP },
	[0x68]		= { OP_PUSH, NO, IZ, NO, STACK },
	[0x69]		= { OP_IMUL, G, E, IZ },
	[0x6a]		= { OP_PUSH, NO, IB, NO, STACK },
	[0x6b]		= { OP_IMUL, G, E, IB },
	[0x70 ... 0x7f] = { OP_JCC, NO, IB, NO, BRANCH },
	[0x80 ... 0x81] = BY_REG_WITH(ALU, IZ),
	[0x83]		= BY_REG_WITH(ALU, IB),
	[0x84 ... 0x85] = { OP_AND, NO, E, G, W_BIT },			/* test */
	[0x86 ... 0x87] = { OP_XCHG, E, G, NO, W_BIT },
	[0x88 ... 0x89] = { OP_MOV, E, G, NO, W_BIT },
	[0x8a ... 0x8b] = { OP_MOV, G, E, NO, W_BIT },
	[0x8d]		= { OP_MOV, G, M },				/* lea */
	[0x8f]		= BY_REG(POP_E),
	[0x90 ... 0x97] = { OP_XCHG, Z, AX },
	[0x98]		= { OP_MOVSX, AX, HALF_AX },			/* cltq */
	[0x99]		= { OP_SAR, DX, AX, ONES, KEEP_FLAGS },		/* cqto */
	[0x9b]		= { OP_NOP },					/* fwait */
	[0xa4 ... 0xa5] = { OP_STRING, NO, NO, NO, W_BIT | NP | P66 | PF3 },	/* movs */
	[0xa8 ... 0xa9] = { OP_AND, NO, AX, IZ, W_BIT },		/* test */
	[0xaa ... 0xab] = { OP_STRING, NO, AX, NO, W_BIT | NP | P66 | PF3 },	/* stos */
	[0xb0 ... 0xb7] = { OP_MOV, Z, IV, NO, BYTE },
	[0xb8 ... 0xbf] = { OP_MOV, Z, IV },
	[0xc0 ... 0xc1] = BY_REG_WITH(SHIFT, IB),
	[0xc2]		= { OP_RET, NO, IW, NO, BRANCH },
	[0xc3]		= { OP_RET, NO, ZERO, NO, BRANCH },
	[0xc6 ... 0xc7] = BY_REG(MOV_IZ),
	[0xc9]		= { OP_LEAVE, NO, NO, NO, STACK },
	[0xd0 ... 0xd1] = BY_REG_WITH(SHIFT, ONE),
	[0xd2 ... 0xd3] = BY_REG_WITH(SHIFT, CL),
	[0xd8 ... 0xdf] = { OP_X87, NO, E },
	[0xe8]		= { OP_CALL, NO, IZ, NO, BRANCH },
	[0xe9]		= { OP_JMP, NO, IZ, NO, BRANCH },
	[0xeb]		= { OP_JMP, NO, IB, NO, BRANCH },
	[0xf6 ... 0xf7] = BY_REG(UNARY),
	[0xfe]		= BY_REG(INC_BYTE),
	[0xff]		= BY_REG(INC_JUMP),
},
[MAP_0F] = {
	[0x0d]		= { OP_NOP, NO, M },				/* prefetchw */
	[0x10]		= BY_PREFIX(LOAD_10),
	[0x11]		= BY_PREFIX(STORE_11),
	[0x12]		= OPAQUE(ANY_PREFIX),
	[0x13]		= { OP_VMOV, WQ, VQ, NO, SSE },			/* movlps */
	[0x14 ... 0x15] = OPAQUE(NP | P66),
	[0x16]		= BY_PREFIX(LOAD_16),
	[0x17]		= { OP_VMOVHIGH, WQ, V, NO, SSE },		/* movhps */
	[0x18]		= { OP_NOP, NO, M },				/* prefetch */
	[0x1e]		= BY_REG(HINT_1E),
	[0x1f]		= { OP_NOP, NO, M },
	[0x28]		= { OP_VMOV, V, W, NO, SSE },			/* movaps */
	[0x29]		= { OP_VMOV, W, V, NO, SSE },
	[0x2a]		= OPAQUE(PF3 | PF2),				/* cvtsi2sd */
	[0x2b]		= { OP_VMOV, W, V, NO, SSE },			/* movntps */
	[0x2c ... 0x2d] = { OP_FORGET, G, NO, NO, SSE | PF3 | PF2 },	/* cvtsd2si */
	[0x2e ... 0x2f] = { OP_FORGET, NO, NO, W, SSE, AND_FLAGS },	/* comisd */
	[0x31]		= { OP_FORGET, NO, NO, NO, NP, AND_AX | AND_DX },	/* rdtsc */
	[0x40 ... 0x4f] = { OP_CMOV, G, G, E },
	[0x50]		= { OP_FORGET, G, NO, NO, SSE },		/* movmskps */
	[0x51 ... 0x53] = OPAQUE(ANY_PREFIX),
	[0x54]		= { OP_VAND, V, H, W, SSE, 8 },
	[0x55]		= { OP_VANDN, V, H, W, SSE, 8 },
	[0x56]		= { OP_VOR, V, H, W, SSE, 8 },
	[0x57]		= { OP_VXOR, V, H, W, SSE, 8 },
	[0x58 ... 0x5f] = OPAQUE(ANY_PREFIX),				/* arithmetic */
	[0x60]		= PACKED(OP_VUNPACK, 1),
	[0x61]		= PACKED(OP_VUNPACK, 2),
	[0x62]		= PACKED(OP_VUNPACK, 4),
	[0x63]		= OPAQUE(P66),
	[0x64]		= PACKED(OP_VGT, 1),
	[0x65]		= PACKED(OP_VGT, 2),
	[0x66]		= PACKED(OP_VGT, 4),
	[0x67 ... 0x6b] = OPAQUE(P66),
	[0x6c]		= PACKED(OP_VUNPACK, 8),
	[0x6d]		= OPAQUE(P66),
	[0x6e]		= { OP_VMOV, V, E, NO, SSE | P66 },		/* movd */
	[0x6f]		= { OP_VMOV, V, W, NO, SSE | P66 | PF3 },	/* movdqa */
	[0x70]		= BY_PREFIX(SHUFFLE_70),
	[0x71 ... 0x73] = { OP_FORGET, HW, NO, IB, SSE | P66 },		/* shifts */
	[0x74]		= PACKED(OP_VEQ, 1),
	[0x75]		= PACKED(OP_VEQ, 2),
	[0x76]		= PACKED(OP_VEQ, 4),
	[0x77]		= { OP_VZERO, NO, NO, NO, VEX | NP },
	[0x7c ... 0x7d] = OPAQUE(P66 | PF2),
	[0x7e]		= BY_PREFIX(MOVE_7E),
	[0x7f]		= { OP_VMOV, W, V, NO, SSE | P66 | PF3 },	/* movdqa */
	[0x80 ... 0x8f] = { OP_JCC, NO, IZ, NO, BRANCH },
	[0x90 ... 0x9f] = { OP_SETCC, E, NO, NO, BYTE },
	[0xa3]		= { OP_BT, NO, E, G, REG_ONLY },
	[0xa4]		= { OP_FORGET, E, NO, IB, 0, AND_FLAGS },	/* shld */
	[0xa5]		= { OP_FORGET, E, NO, NO, 0, AND_FLAGS },
	[0xab]		= { OP_BTS, E, E, G, REG_ONLY },
	[0xac]		= { OP_FORGET, E, NO, IB, 0, AND_FLAGS },	/* shrd */
	[0xad]		= { OP_FORGET, E, NO, NO, 0, AND_FLAGS },
	[0xae]		= BY_REG(FENCE),
	[0xaf]		= { OP_IMUL, G, G, E },
	[0xb0 ... 0xb1] = { OP_FORGET, E, NO, NO, W_BIT, AND_AX | AND_FLAGS },	/* cmpxchg */
	[0xb3]		= { OP_BTR, E, E, G, REG_ONLY },
	[0xb6]		= { OP_MOV, G, EB },
	[0xb7]		= { OP_MOV, G, EW },
	[0xb8]		= { OP_POPCNT, G, E, ZERO, PF3 },
	[0xba]		= BY_REG(BIT_IB),
	[0xbb]		= { OP_BTC, E, E, G, REG_ONLY },
	[0xbc]		= BY_PREFIX(SCAN_UP),
	[0xbd]		= BY_PREFIX(SCAN_DOWN),
	[0xbe]		= { OP_MOVSX, G, EB },
	[0xbf]		= { OP_MOVSX, G, EW },
	[0xc0 ... 0xc1] = { OP_FORGET, E, G, NO, W_BIT, AND_A | AND_FLAGS },	/* xadd */
	[0xc2]		= OPAQUE_IB(ANY_PREFIX),
	[0xc3]		= { OP_MOV, E, G, NO, NP },			/* movnti */
	[0xc4]		= OPAQUE_IB(P66),
	[0xc5]		= { OP_FORGET, G, NO, IB, SSE | P66 },		/* pextrw */
	[0xc6]		= OPAQUE_IB(NP | P66),
	[0xc8 ... 0xcf] = { OP_BSWAP, Z, Z, ZERO, NP | KEEP_FLAGS },
	[0xd0 ... 0xd3] = OPAQUE(P66),
	[0xd4]		= PACKED(OP_VADD, 8),
	[0xd5]		= OPAQUE(P66),
	[0xd6]		= { OP_VMOV, WQ, VQ, NO, SSE | P66 },		/* movq */
	[0xd7]		= { OP_VSIGNS, G, W, NO, SSE | P66, 1 },	/* pmovmskb */
	[0xd8 ... 0xd9] = OPAQUE(P66),
	[0xda]		= PACKED(OP_VMINU, 1),
	[0xdb]		= PACKED(OP_VAND, 8),
	[0xdc ... 0xde] = OPAQUE(P66),
	[0xdf]		= PACKED(OP_VANDN, 8),
	[0xe0 ... 0xe5] = OPAQUE(P66),
	[0xe6]		= OPAQUE(P66 | PF3 | PF2),
	[0xe7]		= { OP_VMOV, W, V, NO, SSE | P66 },		/* movntdq */
	[0xe8 ... 0xea] = OPAQUE(P66),
	[0xeb]		= PACKED(OP_VOR, 8),
	[0xec ... 0xee] = OPAQUE(P66),
	[0xef]		= PACKED(OP_VXOR, 8),
	[0xf1 ... 0xf6] = OPAQUE(P66),
	[0xf8]		= PACKED(OP_VSUB, 1),
	[0xf9]		= PACKED(OP_VSUB, 2),
	[0xfa]		= PACKED(OP_VSUB, 4),
	[0xfb]		= PACKED(OP_VSUB, 8),
	[0xfc]		= PACKED(OP_VADD, 1),
	[0xfd]		= PACKED(OP_VADD, 2),
	[0xfe]		= PACKED(OP_VADD, 4),
},
[MAP_0F38] = {
	[0x00 ... 0x0d] = OPAQUE(P66),
	[0x0e ... 0x0f] = { OP_FORGET, NO, NO, W, SSE | P66, AND_FLAGS },	/* vtestps */
	[0x10]		= OPAQUE(P66),
	[0x13 ... 0x16] = OPAQUE(P66),
	[0x17]		= { OP_FORGET, NO, NO, W, SSE | P66, AND_FLAGS },	/* ptest */
	[0x18 ... 0x1a] = OPAQUE(P66),
	[0x1c ... 0x1e] = OPAQUE(P66),
	[0x20 ... 0x25] = OPAQUE(P66),
	[0x28 ... 0x2d] = OPAQUE(P66),
	[0x30 ... 0x41] = OPAQUE(P66),
	[0x45 ... 0x47] = OPAQUE(P66),
	[0x58]		= { OP_VBROADCAST, V, WD, NO, VEX | P66, 4 },
	[0x59]		= { OP_VBROADCAST, V, WQ, NO, VEX | P66, 8 },
	[0x5a]		= OPAQUE(P66),
	[0x78]		= { OP_VBROADCAST, V, WB, NO, VEX | P66, 1 },
	[0x79]		= OPAQUE(P66),
	[0x96 ... 0x9f] = OPAQUE(P66),					/* FMA */
	[0xa6 ... 0xaf] = OPAQUE(P66),
	[0xb6 ... 0xbf] = OPAQUE(P66),
	[0xdb ... 0xdf] = OPAQUE(P66),					/* AES */
	[0xf0]		= { OP_BSWAP, G, E, ZERO, KEEP_FLAGS },	/* movbe */
	[0xf1]		= { OP_BSWAP, E, G, ZERO, KEEP_FLAGS },
	[0xf2]		= { OP_ANDN, G, B, E, VEX | NP },
	[0xf3]		= BY_REG(BLS),
	[0xf5]		= BY_PREFIX(BMI_F5),
	[0xf6]		= { OP_FORGET, G, B, NO, VEX | PF2, AND_A },	/* mulx */
	[0xf7]		= BY_PREFIX(BMI_F7),
},
[MAP_0F3A] = {
	[0x00 ... 0x02] = OPAQUE_IB(P66),
	[0x04 ... 0x06] = OPAQUE_IB(P66),
	[0x08 ... 0x0f] = OPAQUE_IB(P66),
	[0x14 ... 0x17] = { OP_FORGET, E, NO, IB, SSE | P66 },		/* pextr */
	[0x18]		= OPAQUE_IB(P66),
	[0x19]		= { OP_FORGET, WO, NO, IB, VEX | P66 },		/* vextractf128 */
	[0x20 ... 0x22] = OPAQUE_IB(P66),
	[0x38]		= OPAQUE_IB(P66),
	[0x39]		= { OP_FORGET, WO, NO, IB, VEX | P66 },		/* vextracti128 */
	[0x40 ... 0x42] = OPAQUE_IB(P66),
	[0x44]		= OPAQUE_IB(P66),
	[0x46]		= OPAQUE_IB(P66),
	[0x4a ... 0x4c] = OPAQUE_IB(P66),
	[0x63]		= { OP_FORGET, NO, W, IB, SSE | P66, AND_CX | AND_FLAGS }, /* pcmpistri */
	[0xf0]		= { OP_ROR, G, E, IB, VEX | PF2 | KEEP_FLAGS },
},
};

const struct opcode x86_la_groups[][8] = {
	[ALU] = {
		[0] = { OP_ADD, E, E, NO, W_BIT },
		[1] = { OP_OR, E, E, NO, W_BIT },
		[2] = { OP_ADC, E, E, NO, W_BIT },
		[3] = { OP_SBB, E, E, NO, W_BIT },
		[4] = { OP_AND, E, E, NO, W_BIT },
		[5] = { OP_SUB, E, E, NO, W_BIT },
		[6] = { OP_XOR, E, E, NO, W_BIT },
		[7] = { OP_SUB, NO, E, NO, W_BIT },			/* cmp */
	},
	[SHIFT] = {
		[0] = { OP_ROL, E, E, NO, W_BIT },
		[1] = { OP_ROR, E, E, NO, W_BIT },
		[2 ... 3] = { OP_FORGET, E, NO, NO, W_BIT, AND_FLAGS },	/* rcl, rcr */
		[4] = { OP_SHL, E, E, NO, W_BIT },
		[5] = { OP_SHR, E, E, NO, W_BIT },
		[7] = { OP_SAR, E, E, NO, W_BIT },
	},
	[POP_E]		= { { OP_POP, E, NO, NO, STACK | REG_ONLY } },
	[MOV_IZ]	= { { OP_MOV, E, IZ, NO, W_BIT } },
	[UNARY] = {
		[0] = { OP_AND, NO, E, IZ, W_BIT },			/* test */
		[2] = { OP_XOR, E, E, ONES, W_BIT | KEEP_FLAGS },	/* not */
		[3] = { OP_SUB, E, ZERO, E, W_BIT },			/* neg */
		[4] = { OP_MUL, AX, AX, E, W_BIT | WIDE },
		[5] = { OP_IMUL, AX, AX, E, W_BIT | WIDE },
		[6] = { OP_DIV, AX, AX, E, W_BIT | WIDE },
		[7] = { OP_IDIV, AX, AX, E, W_BIT | WIDE },
	},
	[INC_BYTE] = {
		[0] = { OP_ADD, E, E, ONE, BYTE | KEEP_CF },
		[1] = { OP_SUB, E, E, ONE, BYTE | KEEP_CF },
	},
	[INC_JUMP] = {
		[0] = { OP_ADD, E, E, ONE, KEEP_CF },
		[1] = { OP_SUB, E, E, ONE, KEEP_CF },
		[2] = { OP_CALL, NO, E, NO, BRANCH },
		[4] = { OP_JMP, NO, E, NO, BRANCH },
		[6] = { OP_PUSH, NO, E, NO, STACK },
	},
	[FENCE] = {
		[5 ... 7] = { OP_NOP, NO, E, NO, NP | REG_ONLY },
	},
	[BIT_IB] = {
		[4] = { OP_BT, NO, E, IB },
		[5] = { OP_BTS, E, E, IB },
		[6] = { OP_BTR, E, E, IB },
		[7] = { OP_BTC, E, E, IB },
	},
	[HINT_1E] = {
		[1] = { OP_FORGET, E, NO, NO, PF3 | REG_ONLY },		/* rdssp */
		[7] = { OP_NOP, NO, E, NO, PF3 | REG_ONLY },		/* endbr64 */
	},
	[BLS] = {
		[1] = { OP_BLSR, B, E, ZERO, VEX | NP },
		[2] = { OP_BLSMSK, B, E, ZERO, VEX | NP },
		[3] = { OP_FORGET, B, NO, E, VEX | NP, AND_FLAGS },	/* blsi */
	},
	[SCAN_UP] = {
		[PREFIX_NONE ... PREFIX_66] = { OP_BSF, G, E, ZERO },
		[PREFIX_F3]	= { OP_TZCNT, G, E, ZERO, PF3 },
	},
	[SCAN_DOWN] = {
		[PREFIX_NONE ... PREFIX_66] = { OP_BSR, G, E, ZERO },
		[PREFIX_F3]	= { OP_LZCNT, G, E, ZERO, PF3 },
	},
	[LOAD_10] = {
		[PREFIX_NONE ... PREFIX_66] = { OP_VMOV, V, W, NO, SSE },	/* movups */
		[PREFIX_F3 ... PREFIX_F2] = OPAQUE(PF3 | PF2),
	},
	[STORE_11] = {
		[PREFIX_NONE ... PREFIX_66] = { OP_VMOV, W, V, NO, SSE },	/* movups */
		[PREFIX_F3]	= { OP_FORGET, WD, NO, NO, SSE | PF3 },		/* movss */
		[PREFIX_F2]	= { OP_FORGET, WQ, NO, NO, SSE | PF2 },		/* movsd */
	},
	[LOAD_16] = {
		[PREFIX_NONE ... PREFIX_66] = { OP_VUNPACK, V, H, WQ, SSE, 8 },	/* movhps */
		[PREFIX_F3]	= OPAQUE(PF3),
	},
	[SHUFFLE_70] = {
		[PREFIX_66]	= { OP_VSHUFFLE, V, W, IB, SSE | P66, 4 },	/* pshufd */
		[PREFIX_F3 ... PREFIX_F2] = OPAQUE_IB(PF3 | PF2),
	},
	[MOVE_7E] = {
		[PREFIX_66]	= { OP_VMOV, E, V, NO, SSE | P66 },		/* movd */
		[PREFIX_F3]	= { OP_VMOV, V, WQ, NO, SSE | PF3 },		/* movq */
	},
	[BMI_F5] = {
		[PREFIX_NONE]	= { OP_BZHI, G, E, B, VEX | NP },
		[PREFIX_F3 ... PREFIX_F2] = { OP_FORGET, G, NO, NO, VEX | PF3 | PF2 },	/* pext */
	},
	[BMI_F7] = {
		[PREFIX_NONE]	= { OP_FORGET, G, NO, NO, VEX | NP, AND_FLAGS },	/* bextr */
		[PREFIX_66]	= { OP_SHL, G, E, B, VEX | P66 | KEEP_FLAGS },
		[PREFIX_F3]	= { OP_SAR, G, E, B, VEX | PF3 | KEEP_FLAGS },
		[PREFIX_F2]	= { OP_SHR, G, E, B, VEX | PF2 | KEEP_FLAGS },
	},
};

#define BYTES(op, dst, more)	{ op, dst, H, W, EVEX | MASKED | (more), 1 }

const struct listed_opcode x86_la_avx512_opcodes[] = {
	{ MAP_0F, 0x6f, { OP_VMOV, V, W, NO, EVEX | P66 | PF3 } },		/* vmovdqu64 */
	{ MAP_0F, 0x7f, { OP_VMOV, W, V, NO, EVEX | P66 | PF3 } },
	{ MAP_0F, 0x6f, { OP_VMOV, V, W, NO, EVEX | PF2 | MASKED } },		/* vmovdqu8 */
	{ MAP_0F, 0x7f, { OP_VMOV, W, V, NO, EVEX | PF2 | MASKED } },
	{ MAP_0F, 0x10, { OP_VMOV, V, W, NO, EVEX } },				/* vmovups */
	{ MAP_0F, 0x11, { OP_VMOV, W, V, NO, EVEX } },
	{ MAP_0F, 0xe7, { OP_VMOV, W, V, NO, EVEX | P66 } },			/* vmovntdq */
	{ MAP_0F, 0x6e, { OP_VMOV, V, E, NO, EVEX | P66 } },			/* vmovd */
	{ MAP_0F, 0x7e, { OP_VMOV, E, V, NO, EVEX | P66 } },
	{ MAP_0F, 0xef, { OP_VXOR, V, H, W, EVEX | P66, 8 } },
	{ MAP_0F, 0x74, BYTES(OP_VEQ, K, P66) },
	{ MAP_0F, 0xda, BYTES(OP_VMINU, V, P66) },
	{ MAP_0F, 0xf8, BYTES(OP_VSUB, V, P66) },
	{ MAP_0F, 0xfc, BYTES(OP_VADD, V, P66) },
	{ MAP_0F38, 0x26, BYTES(OP_VTEST, K, P66) },				/* vptestmb */
	{ MAP_0F38, 0x26, BYTES(OP_VTESTN, K, PF3) },				/* vptestnmb */
	{ MAP_0F38, 0x78, { OP_VBROADCAST, V, WB, NO, EVEX | P66, 1 } },
	{ MAP_0F38, 0x7a, { OP_VBROADCAST, V, E, NO, EVEX | P66 | REG_ONLY, 1 } },
	{ MAP_0F3A, 0x25, { OP_FORGET, V, NO, IB, EVEX | P66 } },		/* vpternlog */
	{ MAP_0F3A, 0x3e, BYTES(OP_VCMPU, K, P66 | THEN_IB) },
	{ MAP_0F3A, 0x3f, BYTES(OP_VCMP, K, P66 | THEN_IB) },

	{ MAP_0F, 0x92, { OP_MOV, K, E, NO, VEX | PF2 | REG_ONLY } },		/* kmovd, kmovq */
	{ MAP_0F, 0x93, { OP_MOV, G, KR, NO, VEX | PF2 | REG_ONLY } },
	{ MAP_0F, 0x45, { OP_FORGET, K, NO, NO, VEX } },			/* kor */
	{ MAP_0F, 0x4b, { OP_FORGET, K, NO, NO, VEX } },			/* kunpck */
	{ MAP_0F, 0x98, { OP_FORGET, NO, NO, KR, VEX, AND_FLAGS } },		/* kortest */
	{ MAP_0F, 0x99, { OP_FORGET, NO, NO, KR, VEX, AND_FLAGS } },		/* ktest */
	{}
};
