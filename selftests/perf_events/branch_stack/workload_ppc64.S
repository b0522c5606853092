/* SPDX-License-Identifier: GPL-2.0 */
#include "workload.h"

	.abiversion 2
	.text
	.balign	8
LABEL known_start
FUNCTION known_loop
	mflr	5
.Ltop:
.Lb:	b	.Lgetpc
	trap
.Lgetpc: bcl	20,31,.Lbase
.Lbase:	mflr	6
.Lbl:	bl	.Lcallee
.Lback1: addi	7,6,.Lcallee_cond - .Lbase
	mtctr	7
.Lbctrl: bctrl
.Lback2: addi	7,6,.Lafter_bctr - .Lbase
	mtctr	7
.Lbctr:	bctr
	trap
.Lafter_bctr:
	beq	.Ltop			/* not taken */
	beq	1f			/* not taken, to the same effect */
1:
.Lnext:	bne	.Lbnel			/* taken, to the same effect */
.Lbnel:	bnel	.Lcallee2
.Lback3: li	7,2
	mtctr	7
.Lbdnz:	bdnz	.Lafter_bdnz
	trap
.Lafter_bdnz:
	bdnz	.Ltop			/* not taken */
	addic.	3,3,-1
.Lloop:	bne	.Ltop
	mtlr	5
LABEL known_return
	blr
.Lcallee:
	blr
.Lcallee_cond:
	cmpdi	3,0
.Lbnelr: bnelr
	trap
.Lcallee2:
	blr
LABEL known_end

FUNCTION odds_loop
	mtctr	3
	lis	5,0x5851
	ori	5,5,0xf42d
	sldi	5,5,32
	oris	5,5,0x4c95
	ori	5,5,0x7f2d
1:	mulld	4,4,5
	addi	4,4,1
	srdi	6,4,48
	andi.	7,6,0xe000
LABEL odds_eighth
	beq	2f
	nop
2:	andi.	7,6,0x1000
LABEL odds_half
	beq	3f
	nop
3:	andi.	7,6,0x0e00
LABEL odds_seven_eighths
	bne	4f
	nop
4:	bdnz	1b
	mr	3,4
	blr

FUNCTION odd_frames
	mflr	0
	std	0,16(1)
	stdu	1,-32(1)
1:	bl	.Lplain
	addic.	3,3,-1
	bne	1b
	addi	1,1,32
	ld	0,16(1)
	mtlr	0
	blr
.Lplain:
	mflr	0
	std	0,16(1)
	stdu	1,-32(1)
	bl	.Lprobed
	bl	.Lsmall
	bl	.Lother_slot
	addi	1,1,32
	ld	0,16(1)
	mtlr	0
	blr
.Lprobed:				/* -fstack-clash-protection */
	mflr	0
	std	0,16(1)
	mr	0,1
	stdu	0,-4096(1)
	stdu	0,-32(1)
	bl	.Lleaf
	addi	1,1,4128
	ld	0,16(1)
	mtlr	0
	blr
.Lsmall:				/* -Os */
	mflr	0
	bl	.Lsavegpr0_30
	stdu	1,-48(1)
	bl	.Lleaf
	addi	1,1,48
	ld	0,16(1)
	mtlr	0
	blr
.Lsavegpr0_30:
	std	30,-16(1)
	std	31,-8(1)
	std	0,16(1)
	blr
.Lother_slot:				/* as Go does, with a copy in its own frame */
	mflr	0
	std	0,16(1)
	stdu	1,-48(1)
	std	0,32(1)
	bl	.Lframed
	ld	0,32(1)
	mtlr	0
	addi	1,1,48
	blr
.Lframed:
	mflr	0
	std	0,16(1)
	stdu	1,-32(1)
	bl	.Lleaf
	addi	1,1,32
	ld	0,16(1)
	mtlr	0
	blr
.Lleaf:
	blr
.Lodd_end:

	.pushsection .data
	.balign	8
LABEL odd_functions
	.quad	odd_frames, .Lplain, .Lprobed, .Lsmall, .Lsavegpr0_30, .Lother_slot, .Lframed
	.quad	.Lleaf, .Lodd_end
LABEL odd_functions_end
	.popsection

FUNCTION rseq_increment
	addis	5,2,.Lrseq_cs@toc@ha
	addi	5,5,.Lrseq_cs@toc@l
	std	5,0(4)
.Lrseq_start:
	ld	5,0(3)
	li	6,20
	mtctr	6
1:	bdnz	1b
	addi	5,5,1
	std	5,0(3)
.Lrseq_end:
	li	3,1
	blr
	.long	0x0fe5000b		/* glibc's RSEQ_SIG */
.Lrseq_abort:
	li	3,0
	blr

.macro PUSH_FRAME
	mflr	0
	std	0,16(1)
	stdu	1,-(MARK_OFFSET + 16)(1)
.endm

.macro POP_FRAME
	addi	1,1,MARK_OFFSET + 16
	ld	0,16(1)
	mtlr	0
.endm

.macro STEPS name, steps, branch:vararg
FUNCTION \name
	PUSH_FRAME
	std	3,MARK_OFFSET(1)
LABEL \name\()_first
	.rept	\steps
	addi	4,4,1
	\branch
	.endr
LABEL \name\()_end
	POP_FRAME
	mflr	3
	blr
.endm

	STEPS	stairs, STAIRS_STEPS, b .+4
	STEPS	ramp, RAMP_STEPS

FUNCTION jump_loop
	PUSH_FRAME
	addis	4,2,2f@toc@ha
	addi	4,4,2f@toc@l
1:	mtctr	4
	b	jump_site		/* An emulator may stop only at a branch's target. */
LABEL jump_site
	bctr
2:	addic.	3,3,-1
	bne	1b
	POP_FRAME
	blr

FUNCTION tail_call
	addis	12,2,stairs@toc@ha
	addi	12,12,stairs@toc@l
	mtctr	12
	bctr

/* The obstacle finds the memory in r30, and the stride in r5. */
.macro CROSSING name
.L\name\()_start:
	std	30,-16(1)
	std	31,-8(1)
	mr	31,3
	mr	30,4
.L\name\()_top:
.endm

.macro END_CROSSING name
	addic.	31,31,-1
.L\name\()_jump:
	b	.L\name\()_back
.L\name\()_back:
	bne	.L\name\()_top
	ld	30,-16(1)
	ld	31,-8(1)
.L\name\()_return:
	blr
	CROSSING_DATA \name
.endm

CROSSING across_a_system_call
	ld	0,0(30)
	ld	3,8(30)
	ld	4,16(30)
	sc
END_CROSSING across_a_system_call

CROSSING across_memory
	ld	3,0(30)
	std	3,0(30)
	add	30,30,5
END_CROSSING across_memory

CROSSING across_an_atomic_add
1:	ldarx	3,0,30
	addi	3,3,1
	stdcx.	3,0,30
	bne	1b
END_CROSSING across_an_atomic_add

CROSSING across_a_compare_and_swap
1:	ld	3,0(30)
	addi	4,3,1
2:	ldarx	6,0,30
	cmpd	6,3
	bne	1b
	stdcx.	4,0,30
	bne	2b
END_CROSSING across_a_compare_and_swap

CROSSING across_a_subtract_and_swap
1:	ld	3,0(30)
	addi	4,3,1
2:	ldarx	6,0,30
	subf.	6,3,6
	bne	1b
	stdcx.	4,0,30
	bne-	2b
END_CROSSING across_a_subtract_and_swap

CROSSING across_a_conditional_add
1:	ldarx	3,0,30
	cmpdi	3,-1
	beq	1b
	addi	3,3,1
	stdcx.	3,0,30
	bne-	1b
END_CROSSING across_a_conditional_add

CROSSING across_straight_code
	.rept	RAMP_STEPS
	addi	3,3,1
	.endr
END_CROSSING across_straight_code

	.data
	.balign	32
.Lrseq_cs:
	.quad	0, .Lrseq_start, .Lrseq_end - .Lrseq_start, .Lrseq_abort
LABEL known_edges
	EDGE .Lb, .Lgetpc, UNCOND
	EDGE .Lgetpc, .Lbase, UNCOND
	EDGE .Lbl, .Lcallee, CALL
	EDGE .Lcallee, .Lback1, RET
	EDGE .Lbctrl, .Lcallee_cond, IND_CALL
	EDGE .Lbnelr, .Lback2, COND_RET
	EDGE .Lbctr, .Lafter_bctr, IND
	EDGE .Lnext, .Lbnel, COND
	EDGE .Lbnel, .Lcallee2, COND_CALL
	EDGE .Lcallee2, .Lback3, RET
	EDGE .Lbdnz, .Lafter_bdnz, COND
LABEL known_way_back
	EDGE .Lloop, .Ltop, COND
LABEL known_edges_end

	.section .note.GNU-stack, "", @progbits
