/* SPDX-License-Identifier: GPL-2.0 */
/* Functions that touch the page at r3 in a known state */
	.abiversion 2
	.text

.macro function name
	.globl	\name
	.type	\name, @function
\name:
.endm

/* touch_on_stack(page, sp): with r1 at sp */
function touch_on_stack
	mr	%r5, %r1
	mr	%r1, %r4
	stb	%r3, 0(%r3)
	mr	%r1, %r5
	blr

/* touch_unsaved(page): with a frame, and 0 where the link register would be saved */
function touch_unsaved
	li	%r0, 0
	std	%r0, 16(%r1)
	stdu	%r1, -32(%r1)
	stb	%r3, 0(%r3)
	addi	%r1, %r1, 32
	blr

/* touch_framed(page, word): with a frame whose own save word is left over from a callee */
function touch_framed
	mflr	%r0
	std	%r0, 16(%r1)
	stdu	%r1, -32(%r1)
	std	%r4, 16(%r1)
	stb	%r3, 0(%r3)
	addi	%r1, %r1, 32
	ld	%r0, 16(%r1)
	mtlr	%r0
	blr

	.section .note.GNU-stack, "", @progbits
