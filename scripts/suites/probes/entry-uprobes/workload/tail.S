/* SPDX-License-Identifier: GPL-2.0 */
/* Tail calls, which no compiler can be relied on to make. */
	.abiversion 2
	.text

	.macro	tail_to target
	.globl	tail_to_\target
	.hidden	tail_to_\target
	.type	tail_to_\target, @function
tail_to_\target:
#ifdef __PCREL__
	.localentry tail_to_\target, 1
	b	\target@notoc
#else
	b	\target
#endif
	.size	tail_to_\target, . - tail_to_\target
	.endm

	tail_to	with_toc
	tail_to	without_toc

	.section .note.GNU-stack, "", @progbits
