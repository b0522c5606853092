/* SPDX-License-Identifier: GPL-2.0 */
#include "workload.h"

	.text
	.machine z10
	.balign	8
LABEL known_start
FUNCTION known_loop
	lgr	%r5,%r14
.Ltop:
.Lj:	j	1f
	.word	0
1:
.Lbrasl: brasl	%r14,.Lcallee
.Lback1: larl	%r1,.Lcallee_cond
.Lbasr:	basr	%r14,%r1
.Lback2: larl	%r1,.Lafter_br
.Lbr:	br	%r1
	.word	0
.Lafter_br:
	cgij	%r2,0,8,.Ltop		/* not taken */
.Lcgij:	cgij	%r2,0,2,.Lafter_cgij
	.word	0
.Lafter_cgij:
	larl	%r1,.Lafter_exrl
.Lexrl:	exrl	0,.Lbr			/* as in an expoline */
	.word	0
.Lafter_exrl:
.Lbras:	bras	%r14,.Lcallee_exrl
.Lback3:
.Lloop:	brctg	%r2,.Ltop
LABEL known_return
	br	%r5
.Lcallee:
	br	%r14
.Lcallee_cond:
	ltgr	%r2,%r2
.Lbner:	bner	%r14
	.word	0
.Lcallee_exrl:
	exrl	0,.Lcallee
	.word	0
LABEL known_end

FUNCTION odds_loop
	llihf	%r4,0x5851f42d
	oilf	%r4,0x4c957f2d
1:	msgr	%r3,%r4
	aghi	%r3,1
	tmhh	%r3,0xe000
LABEL odds_eighth
	jz	2f
	nopr
2:	tmhh	%r3,0x1000
LABEL odds_half
	jz	3f
	nopr
3:	tmhh	%r3,0x0e00
LABEL odds_seven_eighths
	jnz	4f
	nopr
4:	brctg	%r2,1b
	lgr	%r2,%r3
	br	%r14

FUNCTION lookalike_call
	stmg	%r12,%r15,96(%r15)
	lgr	%r12,%r15
	aghi	%r15,-160
	stg	%r12,0(%r15)
	lgr	%r1,%r2
	llgc	%r2,229(%r12)		/* e3 20 c0 e5 00 90 */
	basr	%r14,%r1
	lmg	%r12,%r15,256(%r15)
	br	%r14

FUNCTION rseq_increment
	larl	%r1,.Lrseq_cs
	stg	%r1,0(%r3)
.Lrseq_start:
	lg	%r1,0(%r2)
	lghi	%r4,20
1:	brctg	%r4,1b
	aghi	%r1,1
	stg	%r1,0(%r2)
.Lrseq_end:
	lghi	%r2,1
	br	%r14
	.long	0xb2ff0fff		/* glibc's RSEQ_SIG */
.Lrseq_abort:
	lghi	%r2,0
	br	%r14

.macro PUSH_FRAME
	stmg	%r14,%r15,112(%r15)
	lgr	%r1,%r15
	aghi	%r15,-(MARK_OFFSET + 8)
	stg	%r1,0(%r15)
.endm

.macro POP_FRAME
	lmg	%r14,%r15,MARK_OFFSET + 8 + 112(%r15)
.endm

.macro STEPS name, steps, branch:vararg
FUNCTION \name
	PUSH_FRAME
	stg	%r2,MARK_OFFSET(%r15)
LABEL \name\()_first
	.rept	\steps
	aghi	%r3,1
	\branch
	.endr
LABEL \name\()_end
	POP_FRAME
	lgr	%r2,%r14
	br	%r14
.endm

	STEPS	stairs, STAIRS_STEPS, j .+4
	STEPS	ramp, RAMP_STEPS

FUNCTION jump_loop
	PUSH_FRAME
1:	larl	%r1,2f
	j	jump_site		/* An emulator may stop only at a branch's target. */
LABEL jump_site
	br	%r1
2:	brctg	%r2,1b
	POP_FRAME
	br	%r14

FUNCTION tail_call
	larl	%r1,stairs
	br	%r1

/* The obstacle finds the memory in %r5, and the stride in %r4. */
.macro CROSSING name
.L\name\()_start:
	lgr	%r0,%r2
	lgr	%r5,%r3
.L\name\()_top:
.endm

.macro END_CROSSING name
.L\name\()_jump:
	j	.L\name\()_back
.L\name\()_back:
	brctg	%r0,.L\name\()_top
.L\name\()_return:
	br	%r14
	CROSSING_DATA \name
.endm

CROSSING across_a_system_call
	lmg	%r1,%r3,0(%r5)
	svc	0
END_CROSSING across_a_system_call

CROSSING across_memory
	lg	%r1,0(%r5)
	stg	%r1,0(%r5)
	agr	%r5,%r4
END_CROSSING across_memory

CROSSING across_an_atomic_add
	.machine push
	.machine z196
	lghi	%r2,1
	laag	%r1,%r2,0(%r5)
	.machine pop
END_CROSSING across_an_atomic_add

CROSSING across_a_compare_and_swap
	lg	%r1,0(%r5)
1:	la	%r2,1(%r1)
	csg	%r1,%r2,0(%r5)
	jne	1b
END_CROSSING across_a_compare_and_swap

CROSSING across_straight_code
	.rept	RAMP_STEPS
	aghi	%r1,1
	.endr
END_CROSSING across_straight_code

	.data
	.balign	32
.Lrseq_cs:
	.quad	0, .Lrseq_start, .Lrseq_end - .Lrseq_start, .Lrseq_abort
LABEL known_edges
	EDGE .Lj, .Lbrasl, UNCOND
	EDGE .Lbrasl, .Lcallee, CALL
	EDGE .Lcallee, .Lback1, RET
	EDGE .Lbasr, .Lcallee_cond, IND_CALL
	EDGE .Lbner, .Lback2, COND_RET
	EDGE .Lbr, .Lafter_br, IND
	EDGE .Lcgij, .Lafter_cgij, COND
	EDGE .Lexrl, .Lafter_exrl, IND
	EDGE .Lbras, .Lcallee_exrl, CALL
	EDGE .Lcallee_exrl, .Lback3, RET
LABEL known_way_back
	EDGE .Lloop, .Ltop, COND
LABEL known_edges_end

	.section .note.GNU-stack, "", @progbits
