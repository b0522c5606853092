/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Functions of every shape. Each takes the address of an absent page in %r2
 * and reads it at a known instruction, so that a page fault event samples it
 * exactly there. None but call_shape() keeps a back chain.
 */
#include <asm/unistd.h>

.macro	LABEL name
	.globl	\name
\name:
.endm

.macro	FUNCTION name
	.balign	8
	.type	\name, @function
	LABEL	\name
.endm

.macro	TOUCH name
	LABEL	\name\()_at
	cli	0(%r2),0
.endm

.macro	CALL name, callee
	brasl	%r14,.L\callee
	LABEL	\name\()_return
.endm

.macro	ENTER size=160
	stmg	%r11,%r15,88(%r15)
	aghi	%r15,-\size
	mvghi	0(%r15),-8
.endm

.macro	LEAVE size=160
	lmg	%r11,%r15,88+\size(%r15)
	br	%r14
.endm

	.text

/* void call_shape(void *page, void (*shape)(void *)) */
FUNCTION call_shape
	stmg	%r6,%r15,48(%r15)
	lgr	%r1,%r15
	aghi	%r15,-160
	stg	%r1,0(%r15)
	stgrl	%r14,.Lcaller
	stgrl	%r15,.Lsp
	basr	%r14,%r3
LABEL	call_shape_return
.Lback:	lmg	%r6,%r15,208(%r15)
	br	%r14

FUNCTION leaf
.Lleaf:	TOUCH	leaf
	br	%r14

FUNCTION before_prologue
	TOUCH	before_prologue
	ENTER
	CALL	before_prologue, leaf
	LEAVE

FUNCTION in_prologue
	stmg	%r11,%r15,88(%r15)
	TOUCH	in_prologue
	aghi	%r15,-200
	CALL	in_prologue, leaf
	LEAVE	200

FUNCTION in_body
	ENTER	176
	lghi	%r14,0
	TOUCH	in_body
	LEAVE	176

FUNCTION in_epilogue
	ENTER
	lmg	%r11,%r15,248(%r15)
	TOUCH	in_epilogue
	br	%r14

FUNCTION indirect_tail_call
	ENTER
	larl	%r1,.Lleaf
	lmg	%r11,%r15,248(%r15)
	TOUCH	indirect_tail_call
	br	%r1

FUNCTION saves_in_fprs
	ldgr	%f0,%r15
	ldgr	%f5,%r14
	aghi	%r15,-168
	lghi	%r14,0
	TOUCH	saves_in_fprs
	lgdr	%r14,%f5
	lgdr	%r15,%f0
	br	%r14

FUNCTION expoline
	TOUCH	expoline
	jg	1f
1:	exrl	0,2f
	j	.
2:	br	%r14

FUNCTION jump_table
	ENTER
	lghi	%r3,0
	TOUCH	jump_table
	larl	%r4,.Ltable
	lg	%r3,0(%r3,%r4)
	b	0(%r3,%r4)
	br	%r14
.Lcase:	LEAVE

FUNCTION no_chain
.Lno_chain:
	ENTER	4000
	CALL	no_chain, leaf
	LEAVE	4000

FUNCTION packed_stack
	stmg	%r14,%r15,144(%r15)
	aghi	%r15,-16
	CALL	packed_stack, leaf
	lmg	%r14,%r15,160(%r15)
	br	%r14

/* The callee changes the frame pointer, so it has to be restored on the way. */
FUNCTION variable_frame
	ENTER
	lgr	%r11,%r15
	lghi	%r0,808
	sgr	%r15,%r0
	CALL	variable_frame, uses_r11
	lmg	%r11,%r15,248(%r11)
	br	%r14

FUNCTION uses_r11
.Luses_r11:
	ldgr	%f2,%r11
	lghi	%r11,0
	TOUCH	uses_r11
	lgdr	%r11,%f2
	br	%r14

/* The next function, whose frame is of another size, follows directly. */
FUNCTION never_returns
.Lnever_returns:
	ENTER	184
	CALL	never_returns, leaf
	brasl	%r14,.Lescape
	ENTER	160
	LEAVE	160

/* The function before the one that never returns has a frame as large as these two together. */
FUNCTION two_frames
	ENTER
	CALL	two_frames, second_frame
	LEAVE

	ENTER	320
	brasl	%r14,.Lleaf
	LEAVE	320

FUNCTION second_frame
.Lsecond_frame:
	ENTER
	CALL	second_frame, leaf
	brasl	%r14,.Lescape
	ENTER
	LEAVE

FUNCTION escape
.Lescape:
	lgrl	%r15,.Lsp
	j	.Lback

FUNCTION system_call
	lghi	%r3,4096
	svc	__NR_getcwd
LABEL	system_call_at
	br	%r14

/* Sends itself SIGUSR1, with the return address in a floating-point register. */
FUNCTION raises
	ldgr	%f1,%r14
	lghi	%r14,0
	stgrl	%r2,.Lpage
	svc	__NR_getpid
	lghi	%r3,10
	svc	__NR_kill
LABEL	raises_at
	lgdr	%r14,%f1
	br	%r14

FUNCTION handler
	lgrl	%r2,.Lpage
	j	.Lno_chain

/* Ends in __builtin_trap(), with a stale %r14. The next function follows directly. */
FUNCTION traps
	ENTER
	stgrl	%r2,.Lpage
	brasl	%r14,1f
	j	.+2
LABEL	traps_at
	ENTER
	lmg	%r11,%r15,248(%r15)
1:	br	%r14

/* The same with a hand-written trap */
FUNCTION undefined
	ENTER
	stgrl	%r2,.Lpage
	brasl	%r14,1f
	.short	0
LABEL	undefined_at
	ENTER
	lmg	%r11,%r15,248(%r15)
1:	br	%r14

FUNCTION escaping_handler
	lgrl	%r2,.Lpage
	j	.Lnever_returns

/* Stops itself. Five instructions later it has slept, with a stack that cannot be read. */
FUNCTION stepped
	svc	__NR_getpid
	lghi	%r3,19
	svc	__NR_kill
	lghi	%r15,0
	lghi	%r2,0
	lghi	%r3,0
	lghi	%r4,20
	svc	__NR_poll
LABEL	stepped_at
	nopr
	LEAVE

/* void run_with(const unsigned long gprs[16]): load them all, and jump to %r1 */
FUNCTION run_with
	lmg	%r0,%r15,0(%r2)
	br	%r1

	.section .rodata
	.balign	8
.Ltable:
	.quad	.Lcase - .Ltable

	.bss
	.balign	8
LABEL	call_shape_caller
.Lcaller:
	.zero	8
.Lsp:	.zero	8
.Lpage:	.zero	8

	.section .note.GNU-stack, "", @progbits
