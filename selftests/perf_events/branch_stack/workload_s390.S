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
	EDGE .Lloop, .Ltop, COND
LABEL known_edges_end

	.section .note.GNU-stack, "", @progbits
