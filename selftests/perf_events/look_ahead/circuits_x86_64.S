/* SPDX-License-Identifier: GPL-2.0 */
#include "circuit_macros.S"

.macro ILLEGAL
	ud2
.endm

/* A round finds the memory in %r9, and adds to the result in %r10. */
.macro CIRCUIT name
	CIRCUIT_DATA \name
	mov	%rdi,%r8
	mov	%rsi,%r9
	xor	%r10d,%r10d
.L\name\()_top:
.endm

.macro END_CIRCUIT name
	dec	%r8
.L\name\()_back:
	jnz	.L\name\()_top
	mov	%r10,%rax
.L\name\()_return:
	ret
	TAKES	.L\name\()_back, .L\name\()_top, COND
	TAKES	0, 0, 0
.endm

/* A call and a jump through the memory, with @probe at each target */
.macro THROUGH_POINTERS probe:vararg
	lea	.Lcallee\@(%rip),%rax
	mov	%rax,(%r9)
	lea	.Lonward\@(%rip),%rax
	mov	%rax,8(%r9)
.Lcall\@: call	*(%r9)
.Ljump\@: jmp	*8(%r9)
.Lcallee\@:
	\probe
.Lreturn\@:
	ret
.Lonward\@:
	\probe
	TAKES	.Lcall\@, .Lcallee\@, IND_CALL
	TAKES	.Lreturn\@, .Ljump\@, RET
	TAKES	.Ljump\@, .Lonward\@, IND
.endm

	.text
CIRCUIT a_tight_loop
END_CIRCUIT a_tight_loop

CIRCUIT over_a_word
	mov	(%r9),%r10
	inc	%r10
	HOP	COND, jnz
	mov	%r10,(%r9)
	HOP	UNCOND, jmp
END_CIRCUIT over_a_word

CIRCUIT over_a_long_block
	.rept	LONG_BLOCK
	inc	%r10
	.endr
END_CIRCUIT over_a_long_block

CIRCUIT over_floating_point
	cvtsi2sd %r8,%xmm0
	movapd	%xmm0,%xmm1
	addsd	%xmm0,%xmm1
	ucomisd	%xmm0,%xmm1
	HOP	COND, ja
	cvttsd2si %xmm1,%rax
	add	%rax,%r10
	cmp	%r8,%rax
	je	.Lover_floating_point_top	/* not taken */
END_CIRCUIT over_floating_point

CIRCUIT over_x87
	mov	%r8,(%r9)
	fildq	(%r9)
	fldz
	fcomip
	HOP	COND, jb
	fistpq	8(%r9)
	add	8(%r9),%r10
END_CIRCUIT over_x87

.macro OPERANDS count
	mov	%r9,%rsi
	lea	1024(%r9),%rdi
	mov	$\count,%ecx
.endm

CIRCUIT over_strings
	lea	1(%r10),%eax
	mov	%r9,%rdi
	mov	$100,%ecx
	rep stosb
	HOP	UNCOND, jmp
	OPERANDS 100
	rep movsb
	HOP	UNCOND, jmp
	OPERANDS 2
	rep movsq
	HOP	UNCOND, jmp
	OPERANDS 100
	repe cmpsb
	HOP	COND, je
	OPERANDS 200
	not	%eax
	repne scasb
	add	%rcx,%r10
	inc	%r10
END_CIRCUIT over_strings

CIRCUIT over_a_branch_to_itself
	mov	$3,%ecx
.Lself:	loop	.Lself
	TAKES	.Lself, .Lself, COND
	TAKES	.Lself, .Lself, COND
	HOP	COND, jrcxz
END_CIRCUIT over_a_branch_to_itself

CIRCUIT over_counted_branches
	xor	%ecx,%ecx
	HOP	COND, jrcxz
	mov	$2,%ecx
	HOP	COND, loop
	add	%rcx,%r10
END_CIRCUIT over_counted_branches

CIRCUIT over_rare_instructions
	crc32	%r8,%r10
	HOP	UNCOND, jmp
	stc
	HOP	COND, jc
	enter	$16,$0
	leave
	HOP	UNCOND, jmp
	mov	(%r9),%rax
	mov	8(%r9),%rdx
	mov	%rdx,%rcx
	push	%rbx
	lea	1(%rax),%rbx
	lock cmpxchg16b (%r9)
	pop	%rbx
	HOP	COND, je
	stmxcsr	16(%r9)
	add	(%r9),%r10
END_CIRCUIT over_rare_instructions

CIRCUIT over_avx2
	mov	%r8d,(%r9)
	vpxor	%ymm1,%ymm1,%ymm1
	vpcmpeqd %ymm2,%ymm2,%ymm2
	vpgatherdd %ymm2,(%r9,%ymm1,4),%ymm0
	HOP	UNCOND, jmp
	vptest	%ymm0,%ymm0
	HOP	COND, jnz
	vmovd	%xmm0,%eax
	add	%rax,%r10
	vzeroupper
END_CIRCUIT over_avx2

CIRCUIT over_pointers
	THROUGH_POINTERS inc %r10
END_CIRCUIT over_pointers

.macro NOTE_FLAGS
	pushf
	pop	%rax
	or	%rax,%r10
.endm

/* The system call is the very target of a branch through memory, and copies the flags to %r11. */
CIRCUIT over_copies_of_the_flags
	THROUGH_POINTERS NOTE_FLAGS
	lea	.Lsyscall(%rip),%rax
	mov	%rax,16(%r9)
	mov	$__NR_getppid,%eax
.Lto_syscall:
	jmp	*16(%r9)
	TAKES	.Lto_syscall, .Lsyscall, IND
.Lsyscall:
	syscall
	or	%r11,%r10
END_CIRCUIT over_copies_of_the_flags

/* The straight code attracts ticks, whose bursts run into the first popf. */
CIRCUIT over_its_own_traps
	.rept	RAMP_STEPS
	inc	%r10
	.endr
	THROUGH_POINTERS nop
	pushf
	orl	$TRAP_FLAG,(%rsp)
	popf
	nop
	HOP	UNCOND, jmp
	nop
	nop
	pushf
	andl	$~TRAP_FLAG,(%rsp)
	popf
	HOP	UNCOND, jmp
	int3
	HOP	UNCOND, jmp
	int1
END_CIRCUIT over_its_own_traps

	.section .note.GNU-stack, "", @progbits
