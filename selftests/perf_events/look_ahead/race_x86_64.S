/* SPDX-License-Identifier: GPL-2.0 */
#include "race.h"

#define PAGE_SIZE	4096

/* %rdi is the round, %rsi its log, %rdx the flag, %rcx the cells and %r8 the rseq_cs field. */
	.text
	.balign	PAGE_SIZE
FUNCTION race_loop
.Ltop:	mov	%edi,%eax
	and	$TICKETS - 1,%eax
	lea	race_low_tickets(%rip),%r9
	lea	(%r9,%rax,TICKET_SIZE),%r9
	mov	%edi,%eax
	shr	$TICKET_BITS,%eax
	lea	race_high_tickets(%rip),%r10
	lea	(%r10,%rax,TICKET_SIZE),%r10
LABEL race_dispatch
	jmp	*%r9
LABEL race_choices
.Lchoices:
	testb	$FLAG_BIT,(%rdx)
.Lflag:	jz	.Lafter_flag
	movb	$1,FLAG_SET(%rsi)
.Lafter_flag:
	mov	(%rcx),%rax
	cmpb	$0,(%rax)
	mov	$0,%eax
.Lpointer:
	je	.Lcall
	movb	$1,POINTER_SET(%rsi)
.Lcall:	call	*8(%rcx)
.Lcall_site:
	call	.Lsite
.Lafter_site:
	lea	.Lrseq_cs(%rip),%rax
	mov	%rax,(%r8)
.Lenter: jmp	.Lrseq_start		/* An emulator may stop only at a branch's target. */
.Lrseq_start:
	.nops	8, 1
.Lrseq_end:
	add	$LOG_SIZE,%rsi
	inc	%edi
	test	$RACE_LAP - 1,%edi
.Lloop:	jnz	.Ltop
LABEL race_return
	ret

	.long	0x53053053		/* glibc's RSEQ_SIG */
.Lrseq_abort:
	movb	$1,RSEQ_ABORTED(%rsi)
.Lresume:
	jmp	.Lrseq_end

.Lfunction_0:
	ret
.Lfunction_1:
	movb	$1,FUNCTION_SET(%rsi)
.Lreturn_1:
	ret

.macro TICKET_TABLE name, jump:vararg
	.balign	TICKET_SIZE
LABEL \name
	.rept	TICKETS
	\jump
	.balign	TICKET_SIZE
	.endr
.endm

	TICKET_TABLE race_low_tickets, jmp *%r10
	TICKET_TABLE race_high_tickets, jmp .Lchoices

.macro SITE_AS_BUILT
	jmp	.+8
	.nops	2
.endm

	.balign	PAGE_SIZE
LABEL race_patch_site
.Lsite:	SITE_AS_BUILT
	movb	$1,CODE_PATCHED(%rsi)
.Lsite_return:
	ret
	.balign	PAGE_SIZE
LABEL race_end

	.data
	.balign	32
.Lrseq_cs:
	.quad	0, .Lrseq_start, .Lrseq_end - .Lrseq_start, .Lrseq_abort
LABEL race_functions
	.quad	.Lfunction_0, .Lfunction_1
LABEL race_patches
	SITE_AS_BUILT
	.nops	2
	.nops	2
LABEL race_turns
	TURN .Lflag, .Lafter_flag, COND, FLAG_SET, 0
	TURN .Lpointer, .Lcall, COND, POINTER_SET, 0
	TURN .Lcall, .Lfunction_0, IND_CALL, FUNCTION_SET, 0
	TURN .Lfunction_0, .Lcall_site, RET, FUNCTION_SET, 0
	TURN .Lcall, .Lfunction_1, IND_CALL, FUNCTION_SET, 1
	TURN .Lreturn_1, .Lcall_site, RET, FUNCTION_SET, 1
	TURN .Lcall_site, .Lsite, CALL, NEVER_SET, 0
	TURN .Lsite, .Lsite_return, UNCOND, CODE_PATCHED, 0
	TURN .Lsite_return, .Lafter_site, RET, NEVER_SET, 0
	TURN .Lenter, .Lrseq_start, UNCOND, NEVER_SET, 0
	TURN 0, 0, 0, RSEQ_ABORTED, 1
	TURN .Lresume, .Lrseq_end, UNCOND, RSEQ_ABORTED, 1
	TURN .Lloop, .Ltop, COND, NEVER_SET, 0
LABEL race_turns_end

	.section .note.GNU-stack, "", @progbits
