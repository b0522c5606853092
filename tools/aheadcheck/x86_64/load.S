/* SPDX-License-Identifier: GPL-2.0 */
	.text
	.globl	load_word, load_failed, memcpy
	.hidden	load_word, load_failed, memcpy

load_word:
	mov	(%rsi), %rax
	mov	%rax, (%rdi)
	mov	$1, %eax
	ret

load_failed:
	xor	%eax, %eax
	ret

/* As the kernel copies. The C library's function may have the program's stop in it. */
memcpy:
	mov	%rdi, %rax
	mov	%rdx, %rcx
	rep movsb
	ret

	.section .note.GNU-stack, "", @progbits
