/* SPDX-License-Identifier: GPL-2.0 */
#include "race.h"

#define MAX_PAGE_SIZE	65536

/* x0 is the round, x1 its log, x2 the flag, x3 the cells and x4 the rseq_cs field. */
	.text
	.balign	4
FUNCTION race_loop
	mov	x15, x30
	mov	w5, 1
.Ltop:	and	x6, x0, TICKETS - 1
	adr	x9, race_low_tickets
	add	x9, x9, x6, lsl 3
	lsr	x6, x0, TICKET_BITS
	adr	x10, race_high_tickets
	add	x10, x10, x6, lsl 3
LABEL race_dispatch
	br	x9
LABEL race_choices
.Lchoices:
	ldrb	w6, [x2]
	tst	w6, FLAG_BIT
.Lflag:	b.eq	.Lafter_flag
	strb	w5, [x1, FLAG_SET]
.Lafter_flag:
	ldr	x6, [x3]
	ldrb	w6, [x6]
.Lpointer:
	cbz	w6, .Lafter_pointer
	strb	w5, [x1, POINTER_SET]
.Lafter_pointer:
	ldr	x6, [x3, 8]
.Lcall:	blr	x6
.Lcall_site:
	bl	.Lsite
.Lafter_site:
	adrp	x6, .Lrseq_cs
	add	x6, x6, :lo12:.Lrseq_cs
	str	x6, [x4]
.Lenter: b	.Lrseq_start		/* An emulator may stop only at a branch's target. */
.Lrseq_start:
	.rept	8
	nop
	.endr
.Lrseq_end:
	add	x1, x1, LOG_SIZE
	add	x0, x0, 1
	tst	x0, RACE_LAP - 1
.Lloop:	b.ne	.Ltop
LABEL race_return
	ret	x15

	.inst	0xd428bc00		/* glibc's RSEQ_SIG */
.Lrseq_abort:
	strb	w5, [x1, RSEQ_ABORTED]
.Lresume:
	b	.Lrseq_end

.Lfunction_0:
	ret
.Lfunction_1:
	strb	w5, [x1, FUNCTION_SET]
.Lreturn_1:
	ret

.macro TICKET_TABLE name, jump:vararg
	.balign	TICKET_SIZE
LABEL \name
	.rept	TICKETS
	\jump
	udf	0
	.endr
.endm

	TICKET_TABLE race_low_tickets, br x10
	TICKET_TABLE race_high_tickets, b .Lchoices

	.balign	MAX_PAGE_SIZE
LABEL race_patch_site
.Lsite:	b	.+8
	strb	w5, [x1, CODE_PATCHED]
.Lsite_return:
	ret
	.balign	MAX_PAGE_SIZE
LABEL race_end

	.data
	.balign	32
.Lrseq_cs:
	.quad	0, .Lrseq_start, .Lrseq_end - .Lrseq_start, .Lrseq_abort
LABEL race_functions
	.quad	.Lfunction_0, .Lfunction_1
LABEL race_patches
	b	.+8
	nop
LABEL race_turns
	TURN .Lflag, .Lafter_flag, COND, FLAG_SET, 0
	TURN .Lpointer, .Lafter_pointer, COND, POINTER_SET, 0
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
