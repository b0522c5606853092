/* SPDX-License-Identifier: GPL-2.0 */
/* Functions that touch the page at r3 in a known state. r4 is a word to leave lying about. */
	.abiversion 2

	.data
	.balign	8
	.globl	noted_returns
noted_returns:
	.zero	32

	.text

/* A traceback table ends the function before. */
.macro function name
	.long	0, 0, 0
	.globl	\name
	.type	\name, @function
\name:
.endm

.macro label name
	.globl	\name
\name:
.endm

.macro note index
	mflr	%r9
	addis	%r10, %r2, noted_returns@toc@ha
	addi	%r10, %r10, noted_returns@toc@l
	std	%r9, 8 * \index(%r10)
	li	%r9, 0
.endm

.macro prologue
	mflr	%r0
	std	%r0, 16(%r1)
	stdu	%r1, -32(%r1)
.endm

.macro epilogue
	addi	%r1, %r1, 32
	ld	%r0, 16(%r1)
	mtlr	%r0
	blr
.endm

.macro touch
	stb	%r3, 0(%r3)
.endm

function nothing
	blr

/* Never runs */
function makes_calls
	prologue
	bl	nothing
label some_return
	bl	nothing
label other_return
	bl	nothing
label stale_return
	nop
label no_return
	epilogue

function touch_frameless
	note	0
	std	%r4, 16(%r1)
	touch
	blr

/* A frame, and something else where the link register would be saved */
function touch_unsaved
	note	0
	std	%r4, 16(%r1)
	stdu	%r1, -32(%r1)
	touch
	addi	%r1, %r1, 32
	blr

/* A stale link register, and a callee's word in the frame */
function touch_framed
	note	0
	prologue
	bl	nothing
	std	%r4, 16(%r1)
	touch
	bl	nothing
	epilogue

function touch_popped
	note	0
	prologue
	bl	nothing
	addi	%r1, %r1, 32
	touch
	ld	%r0, 16(%r1)
	mtlr	%r0
	blr

function touch_lr_in_register
	note	0
	std	%r4, 16(%r1)
	mflr	%r12
	bcl	20, 31, 1f
1:	touch
	mtlr	%r12
	blr

/* As a wrapper is after scv */
function touch_lr_on_stack
	note	0
	mflr	%r0
	std	%r0, 16(%r1)
	li	%r0, 0
	mtlr	%r4
	touch
	ld	%r0, 16(%r1)
	mtlr	%r0
	blr

/* Like _savegpr0_31, but its store of r31 is to the page */
function touch_in_helper
	note	1
	addis	%r9, %r2, 1f@toc@ha
	addi	%r9, %r9, 1f@toc@l
	std	%r9, 0(%r10)
	std	%r4, 16(%r1)
	mr	%r12, %r3
	mflr	%r0
	bl	helper
1:	stdu	%r1, -32(%r1)
	bl	nothing
	epilogue

function helper
	std	%r31, 0(%r12)
	std	%r0, 16(%r1)
	blr

/* -fstack-clash-protection, in a function that makes no call */
function touch_in_probe_loop
	note	0
	std	%r4, 16(%r1)
	mr	%r12, %r1
	addi	%r0, %r1, -4 * 4096
1:	stdu	%r12, -4096(%r1)
	touch
	cmpd	%r1, %r0
	bne	1b
	addi	%r1, %r1, 4 * 4096
	blr

/* An interpreter, between two of its operations */
function touch_before_jump
	note	0
	prologue
	bl	nothing
	addis	%r9, %r2, 1f@toc@ha
	addi	%r9, %r9, 1f@toc@l
	touch
	mtctr	%r9
	bctr
1:	bl	nothing
	epilogue

/* Two frames with the return address at r1, and no back chain */
function touch_like_go
	note	2
	prologue
	std	%r31, 24(%r1)
	bl	go_outer
	ld	%r31, 24(%r1)
	epilogue

.macro go_prologue size
	mflr	%r31
	stdu	%r31, -\size(%r1)
	std	%r4, 16(%r1)
.endm

.macro go_epilogue size
	ld	%r31, 0(%r1)
	mtlr	%r31
	addi	%r1, %r1, \size
	blr
.endm

function go_outer
	note	1
	go_prologue 72
	bl	go_inner
	go_epilogue 72

function go_inner
	note	0
	go_prologue 40
	touch
	bl	nothing
	go_epilogue 40

/* An entry frame, and a frame that is linked to it through r31 */
function touch_like_v8
	note	1
	mflr	%r0
	std	%r0, 16(%r1)
	std	%r31, -8(%r1)
	li	%r0, -1
	stdu	%r0, -24(%r1)
	mr	%r31, %r1
	li	%r0, 2
	stdu	%r0, -16(%r1)
	bl	v8_function
	addi	%r1, %r1, 40
	ld	%r31, -8(%r1)
	ld	%r0, 16(%r1)
	mtlr	%r0
	blr

function v8_function
	note	0
	li	%r12, 38
	mflr	%r0
	stdu	%r12, -32(%r1)
	std	%r31, 16(%r1)
	std	%r0, 24(%r1)
	addi	%r31, %r1, 16
	stdu	%r4, -8(%r1)
	touch
	bl	nothing
	ld	%r0, 8(%r31)
	ld	%r12, 0(%r31)
	mtlr	%r0
	addi	%r1, %r31, 16
	mr	%r31, %r12
	blr

function only_touch
	touch
	blr

function touch_on_stack
	mflr	%r6
	mr	%r5, %r1
	mr	%r1, %r4
	nop
	nop
	bl	only_touch
	mr	%r1, %r5
	mtlr	%r6
	blr

	.section .note.GNU-stack, "", @progbits
