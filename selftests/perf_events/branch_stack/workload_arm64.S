/* SPDX-License-Identifier: GPL-2.0 */
#include "workload.h"

	.text
	.balign	4
LABEL known_start
FUNCTION known_loop
	mov	x15, x30
.Ltop:
.Lb:	b	.Lbl
	udf	0
.Lbl:	bl	.Lcallee
.Lback1: adr	x1, .Lcallee_reg
.Lblr:	blr	x1
.Lback2: adr	x1, .Lafter_br
.Lbr:	br	x1
	udf	0
.Lafter_br:
	cbz	x0, .Ltop		/* not taken */
.Lcbnz:	cbnz	x0, .Ltbz
	udf	0
.Ltbz:	tbz	x0, 63, .Lbl_copy
	udf	0
.Lbl_copy:
	bl	.Lcallee_copy
.Lback3: subs	x0, x0, 1
.Lloop:	b.ne	.Ltop
LABEL known_return
	ret	x15
.Lcallee:
	ret
.Lcallee_reg:
	ret
.Lcallee_copy:
	mov	x2, x30
.Lret_copy:
	ret	x2
LABEL known_end

FUNCTION odds_loop
	movz	x2, 0x5851, lsl 48
	movk	x2, 0xf42d, lsl 32
	movk	x2, 0x4c95, lsl 16
	movk	x2, 0x7f2d
1:	mul	x1, x1, x2
	add	x1, x1, 1
	tst	x1, 0xe000000000000000
LABEL odds_eighth
	b.eq	2f
	nop
2:
LABEL odds_half
	tbz	x1, 60, 3f
	nop
3:	ubfx	x3, x1, 57, 3
LABEL odds_seven_eighths
	cbnz	x3, 4f
	nop
4:	subs	x0, x0, 1
	b.ne	1b
	mov	x0, x1
	ret

FUNCTION rseq_increment
	adrp	x2, .Lrseq_cs
	add	x2, x2, :lo12:.Lrseq_cs
	str	x2, [x1]
.Lrseq_start:
	ldr	x2, [x0]
	mov	x3, 20
1:	subs	x3, x3, 1
	b.ne	1b
	add	x2, x2, 1
	str	x2, [x0]
.Lrseq_end:
	mov	x0, 1
	ret
	.inst	0xd428bc00		/* glibc's RSEQ_SIG */
.Lrseq_abort:
	mov	x0, 0
	ret

.macro STEPS name, steps, branch:vararg
FUNCTION \name
	stp	x29, x30, [sp, -(MARK_OFFSET + 16)]!
	mov	x29, sp
	str	x0, [sp, MARK_OFFSET]
LABEL \name\()_first
	.rept	\steps
	add	x1, x1, 1
	\branch
	.endr
LABEL \name\()_end
	ldp	x29, x30, [sp], MARK_OFFSET + 16
	mov	x0, x30
	ret
.endm

	STEPS	stairs, STAIRS_STEPS, b .+4
	STEPS	ramp, RAMP_STEPS

/* The obstacle finds the memory in x10, and the stride in x2. */
.macro CROSSING name
.L\name\()_start:
	mov	x9, x0
	mov	x10, x1
.L\name\()_top:
.endm

.macro END_CROSSING name
	sub	x9, x9, 1
.L\name\()_jump:
	b	.L\name\()_back
.L\name\()_back:
	cbnz	x9, .L\name\()_top
.L\name\()_return:
	ret
	CROSSING_DATA \name
.endm

CROSSING across_a_system_call
	ldr	x8, [x10]
	ldp	x0, x1, [x10, 8]
	svc	0
END_CROSSING across_a_system_call

CROSSING across_memory
	ldr	x0, [x10]
	str	x0, [x10]
	add	x10, x10, x2
END_CROSSING across_memory

CROSSING across_an_atomic_add
1:	ldxr	x0, [x10]
	add	x0, x0, 1
	stxr	w1, x0, [x10]
	cbnz	w1, 1b
END_CROSSING across_an_atomic_add

CROSSING across_a_compare_and_swap
1:	ldr	x3, [x10]
	add	x4, x3, 1
2:	ldaxr	x0, [x10]
	cmp	x0, x3
	b.ne	3f
	stlxr	w1, x4, [x10]
	cbnz	w1, 2b
3:	b.ne	1b
END_CROSSING across_a_compare_and_swap

CROSSING across_a_subtract_and_swap
1:	ldr	x3, [x10]
	add	x4, x3, 1
2:	ldxr	x0, [x10]
	sub	x0, x0, x3
	cbnz	x0, 1b
	stxr	w1, x4, [x10]
	cbnz	w1, 2b
END_CROSSING across_a_subtract_and_swap

CROSSING across_a_conditional_add
1:	ldxr	x0, [x10]
	tbnz	x0, 63, 2f
	add	x0, x0, 1
	stxr	w1, x0, [x10]
	cbnz	w1, 1b
2:
END_CROSSING across_a_conditional_add

CROSSING across_straight_code
	.rept	RAMP_STEPS
	add	x0, x0, 1
	.endr
END_CROSSING across_straight_code

	.data
	.balign	32
.Lrseq_cs:
	.quad	0, .Lrseq_start, .Lrseq_end - .Lrseq_start, .Lrseq_abort
LABEL known_edges
	EDGE .Lb, .Lbl, UNCOND
	EDGE .Lbl, .Lcallee, CALL
	EDGE .Lcallee, .Lback1, RET
	EDGE .Lblr, .Lcallee_reg, IND_CALL
	EDGE .Lcallee_reg, .Lback2, RET
	EDGE .Lbr, .Lafter_br, IND
	EDGE .Lcbnz, .Ltbz, COND
	EDGE .Ltbz, .Lbl_copy, COND
	EDGE .Lbl_copy, .Lcallee_copy, CALL
	EDGE .Lret_copy, .Lback3, RET
LABEL known_way_back
	EDGE .Lloop, .Ltop, COND
LABEL known_edges_end

	.section .note.GNU-stack, "", @progbits
