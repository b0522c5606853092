/* SPDX-License-Identifier: GPL-2.0 */
#include "workload.h"

	.text
LABEL known_start
FUNCTION known_loop
	mov	%rdi,%rsi
.Ltop:
.Ljmp:	jmp	.Lcall
	ud2
.Lcall:	call	.Lcallee
.Lback1: lea	.Lcallee_rep(%rip),%rax
.Lcall_reg: call *%rax
.Lback2: lea	.Lafter_reg(%rip),%rax
.Ljmp_reg: jmp	*%rax
	ud2
.Lafter_reg:
	test	%rsi,%rsi
	jz	.Ltop			/* not taken */
.Ljnz:	jnz	.Ljmp_memory
	ud2
.Ljmp_memory:
	jmp	*.Lslot(%rip)		/* as in a PLT stub */
	ud2
.Lafter_memory:
	push	%rax
.Lcall_pop: call .Lcallee_pop
.Lback3: dec	%rsi
.Lloop:	jnz	.Ltop
LABEL known_return
	ret
.Lcallee:
	ret
.Lcallee_rep:
	rep ret
.Lcallee_pop:
	ret	$8
LABEL known_end

FUNCTION odds_loop
	movabs	$0x5851f42d4c957f2d,%r8
	mov	%rsi,%rax
1:	imul	%r8,%rax
	inc	%rax
	mov	%rax,%rdx
	shr	$48,%rdx
	test	$0xe0,%dh
LABEL odds_eighth
	jz	2f
	nop
2:	test	$0x10,%dh
LABEL odds_half
	jz	3f
	nop
3:	test	$0x0e,%dh
LABEL odds_seven_eighths
	jnz	4f
	nop
4:	dec	%rdi
	jnz	1b
	ret

FUNCTION rseq_increment
	lea	.Lrseq_cs(%rip),%rax
	mov	%rax,(%rsi)
.Lrseq_start:
	mov	(%rdi),%rax
	mov	$20,%ecx
1:	dec	%ecx
	jnz	1b
	inc	%rax
	mov	%rax,(%rdi)
.Lrseq_end:
	mov	$1,%eax
	ret
	.long	0x53053053		/* glibc's RSEQ_SIG */
.Lrseq_abort:
	xor	%eax,%eax
	ret

.macro STEPS name, steps, branch:vararg
FUNCTION \name
	push	%rbp
	mov	%rsp,%rbp
	sub	$MARK_OFFSET + 16,%rsp
	mov	%rdi,MARK_OFFSET(%rsp)
LABEL \name\()_first
	.rept	\steps
	add	$1,%rsi
	\branch
	.endr
LABEL \name\()_end
	leave
	mov	(%rsp),%rax
	ret
.endm

	STEPS	stairs, STAIRS_STEPS, jmp .+2
	STEPS	ramp, RAMP_STEPS

/* The obstacle finds the memory in %r9, and the stride in %rdx. */
.macro CROSSING name
.L\name\()_start:
	mov	%rdi,%r8
	mov	%rsi,%r9
.L\name\()_top:
.endm

.macro END_CROSSING name
	dec	%r8
.L\name\()_jump:
	jmp	.L\name\()_back
.L\name\()_back:
	jnz	.L\name\()_top
.L\name\()_return:
	ret
	CROSSING_DATA \name
.endm

CROSSING across_a_system_call
	mov	(%r9),%rax
	mov	8(%r9),%rdi
	mov	16(%r9),%rsi
	syscall
END_CROSSING across_a_system_call

CROSSING across_memory
	mov	(%r9),%rax
	mov	%rax,(%r9)
	add	%rdx,%r9
END_CROSSING across_memory

CROSSING across_an_atomic_add
	mov	$1,%eax
	lock xadd %rax,(%r9)
END_CROSSING across_an_atomic_add

CROSSING across_a_compare_and_swap
	mov	(%r9),%rax
1:	lea	1(%rax),%rcx
	lock cmpxchg %rcx,(%r9)
	jne	1b
END_CROSSING across_a_compare_and_swap

CROSSING across_straight_code
	.rept	RAMP_STEPS
	add	$1,%rax
	.endr
END_CROSSING across_straight_code

	.data
	.balign	32
.Lrseq_cs:
	.quad	0, .Lrseq_start, .Lrseq_end - .Lrseq_start, .Lrseq_abort
.Lslot:	.quad	.Lafter_memory
LABEL known_edges
	EDGE .Ljmp, .Lcall, UNCOND
	EDGE .Lcall, .Lcallee, CALL
	EDGE .Lcallee, .Lback1, RET
	EDGE .Lcall_reg, .Lcallee_rep, IND_CALL
	EDGE .Lcallee_rep, .Lback2, RET
	EDGE .Ljmp_reg, .Lafter_reg, IND
	EDGE .Ljnz, .Ljmp_memory, COND
	EDGE .Ljmp_memory, .Lafter_memory, IND
	EDGE .Lcall_pop, .Lcallee_pop, CALL
	EDGE .Lcallee_pop, .Lback3, RET
LABEL known_way_back
	EDGE .Lloop, .Ltop, COND
LABEL known_edges_end

	.section .note.GNU-stack, "", @progbits
