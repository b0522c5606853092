/* SPDX-License-Identifier: GPL-2.0 */
#include "circuit_macros.S"

#define MAX_PAGE_SIZE	65536

	.arch	armv8.5-a+sve

/* Only recent assemblers know these. They use x0 for the target, and x2 for the size. */
#define CPYFP_X0_X1_X2	0x19010440
#define SETP_X0_X2_X3	0x19c30440

.macro ILLEGAL
	udf	0
.endm

/* A round finds the memory in x10, and adds to the result in x11. */
.macro CIRCUIT name
	CIRCUIT_DATA \name
	bti	c
	mov	x15, x30
	mov	x9, x0
	mov	x10, x1
	mov	x11, 0
.L\name\()_top:
.endm

.macro END_CIRCUIT name
	subs	x9, x9, 1
.L\name\()_back:
	b.ne	.L\name\()_top
	mov	x0, x11
.L\name\()_return:
	ret	x15
	TAKES	.L\name\()_back, .L\name\()_top, COND
	TAKES	0, 0, 0
.endm

/* A call and a jump through the memory */
.macro THROUGH_POINTERS
	adr	x0, .Lcallee\@
	adr	x1, .Lonward\@
	stp	x0, x1, [x10]
	ldr	x2, [x10]
.Lcall\@: blr	x2
.Lback\@: ldr	x2, [x10, 8]
.Ljump\@: br	x2
.Lcallee\@:
	bti	c
	add	x11, x11, 1
.Lreturn\@:
	ret
.Lonward\@:
	bti	j
	TAKES	.Lcall\@, .Lcallee\@, IND_CALL
	TAKES	.Lreturn\@, .Lback\@, RET
	TAKES	.Ljump\@, .Lonward\@, IND
.endm

	.text
	.balign	4
CIRCUIT a_tight_loop
END_CIRCUIT a_tight_loop

CIRCUIT over_a_word
	ldr	x11, [x10]
	adds	x11, x11, 1
	HOP	COND, b.ne
	str	x11, [x10]
	HOP	UNCOND, b
END_CIRCUIT over_a_word

CIRCUIT over_a_long_block
	.rept	LONG_BLOCK
	add	x11, x11, 1
	.endr
END_CIRCUIT over_a_long_block

CIRCUIT over_floating_point
	ucvtf	d0, x9
	fadd	d1, d0, d0
	fcmp	d1, d0
	HOP	COND, b.gt
	fcvtzu	x0, d1
	add	x11, x11, x0
	cbz	x0, .Lover_floating_point_top	/* not taken */
END_CIRCUIT over_floating_point

CIRCUIT over_rare_instructions
	crc32x	w11, w11, x9
	HOP	UNCOND, b
	mov	x0, 1 << 29
	msr	nzcv, x0
	HOP	COND, b.cs
	mrs	x0, fpcr
	msr	fpcr, x0
	HOP	UNCOND, b
	str	x9, [x10]
	dc	zva, x10
	ldr	x0, [x10]
	HOP	COND, cbz x0,
	/* The kernel emulates this one. */
	mrs	x0, id_aa64pfr0_el1
	add	x11, x11, x0
END_CIRCUIT over_rare_instructions

CIRCUIT over_pointers
	THROUGH_POINTERS
END_CIRCUIT over_pointers

/* A retry is no edge of the circuit. */
CIRCUIT over_exclusives
1:	ldaxp	x0, x1, [x10]
	add	x0, x0, 1
	add	x1, x1, x0
	stlxp	w2, x0, x1, [x10]
	cbnz	w2, 1b
	HOP	UNCOND, b
2:	ldxrb	w0, [x10]
	stxrb	w2, w0, [x10]
	cbnz	w2, 2b
	HOP	UNCOND, b
	ldxr	x0, [x10]
	clrex
	add	x11, x11, x1
END_CIRCUIT over_exclusives

CIRCUIT over_lse
	mov	x0, 1
	ldaddal	x0, x1, [x10]
	add	x1, x1, 1
	mov	x2, x1
	add	x3, x1, 1
	casal	x2, x3, [x10]
	cmp	x2, x1
	HOP	COND, b.eq
	swp	x3, x4, [x10]
	HOP	COND, cbnz x4,
	add	x11, x11, x4
END_CIRCUIT over_lse

/* The prologue, the main part and the epilogue differ in a field at @shift. */
.macro MOPS prologue, shift
	.inst	\prologue, \prologue | 1 << \shift, \prologue | 2 << \shift
.endm

CIRCUIT over_mops
	mov	x0, x10
	mov	x2, 1000
	orr	x3, x9, 1
	MOPS	SETP_X0_X2_X3, 14
	HOP	COND, cbz x2,
	add	x0, x10, 2048
	mov	x1, x10
	mov	x2, 1000
	MOPS	CPYFP_X0_X1_X2, 22
	ldrb	w0, [x10, 2048 + 999]
	HOP	COND, cbnz x0,
	add	x11, x11, x0
END_CIRCUIT over_mops

CIRCUIT over_sve
	whilelo	p0.d, xzr, x9
	HOP	COND, b.mi
	mov	z0.d, x9
	st1d	z0.d, p0, [x10]
	ldr	x0, [x10]
	HOP	COND, cbnz x0,
	incp	x11, p0.d
END_CIRCUIT over_sve

CIRCUIT over_signed_pointers
	adr	x0, .Lsigned_callee
	pacia	x0, x9
.Lblraa: blraa	x0, x9
.Lbl:	bl	.Lplain_callee
.Lafter_bl:
	adr	x0, .Lsigned_onward
	pacizb	x0
.Lbrabz: brabz	x0
.Lsigned_callee:
	paciasp
	add	x11, x11, 1
.Lretaa: retaa
.Lplain_callee:
	paciasp
	stp	x29, x30, [sp, -16]!
	ldp	x29, x30, [sp], 16
	autiasp
.Lret:	ret
.Lsigned_onward:
	TAKES	.Lblraa, .Lsigned_callee, IND_CALL
	TAKES	.Lretaa, .Lbl, RET
	TAKES	.Lbl, .Lplain_callee, CALL
	TAKES	.Lret, .Lafter_bl, RET
	TAKES	.Lbrabz, .Lsigned_onward, IND
END_CIRCUIT over_signed_pointers

	.balign	MAX_PAGE_SIZE
CIRCUIT over_landing_pads
	THROUGH_POINTERS
END_CIRCUIT over_landing_pads
	.balign	MAX_PAGE_SIZE

	.section .note.GNU-stack, "", @progbits
