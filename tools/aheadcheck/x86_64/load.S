/* SPDX-License-Identifier: GPL-2.0 */
	.text
	.globl	load_word, load_failed
	.hidden	load_word, load_failed

load_word:
	mov	(%rsi), %rax
	mov	%rax, (%rdi)
	mov	$1, %eax
	ret

load_failed:
	xor	%eax, %eax
	ret

	.section .note.GNU-stack, "", @progbits
