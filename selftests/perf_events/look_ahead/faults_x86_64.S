/* SPDX-License-Identifier: GPL-2.0 */
#include "workload.h"

/* Each routine keeps its stack pointer in %r8. */
	.text
FUNCTION touch
	mov	%rsp,%r8
	movzbl	(%rdi),%eax
	movb	$1,(%rdi)
	incq	(%rsi)
	movzbl	(%rdx),%ecx
	test	%eax,%eax
LABEL past_the_guard
	jnz	1f
	nop
1:	ret

FUNCTION leap_by_jump
	mov	%rsp,%r8
	jmp	*(%rdi)

FUNCTION leap_by_call
	mov	%rsp,%r8
	call	*(%rdi)

FUNCTION leap_by_return
	mov	%rsp,%r8
	push	(%rdi)
	ret
LABEL leaps_end

LABEL escape
	mov	%r8,%rsp
	ret

	.section .note.GNU-stack, "", @progbits
