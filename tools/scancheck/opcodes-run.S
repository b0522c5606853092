/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A template for opcodes.c, which copies it to writable memory: load every
 * general register, execute one instruction, and trap.
 */
	.section .rodata
	.balign	8
	.globl	run_start, run_insn, run_end
run_start:
	lmg	%r0,%r15,0(%r2)
run_insn:
	.fill	8,1,0
run_end:

	.section .note.GNU-stack,"",@progbits
