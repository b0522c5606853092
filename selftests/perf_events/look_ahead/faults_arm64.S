/* SPDX-License-Identifier: GPL-2.0 */
#include "workload.h"

#define MAX_PAGE_SIZE	65536

	.arch	armv8.5-a

/* Each routine keeps its return address in x15. */
	.text
	.balign	4
FUNCTION touch
	mov	x15, x30
	ldrb	w3, [x0]
	mov	w4, 1
	strb	w4, [x0]
	ldr	x4, [x1]
	add	x4, x4, 1
	str	x4, [x1]
	ldrb	w4, [x2]
LABEL past_the_guard
	cbnz	w3, 1f
	nop
1:	ret

FUNCTION leap_by_jump
	mov	x15, x30
	ldr	x0, [x0]
	br	x0

FUNCTION leap_by_call
	mov	x15, x30
	ldr	x0, [x0]
	blr	x0

FUNCTION leap_by_return
	mov	x15, x30
	ldr	x30, [x0]
	ret

FUNCTION leap_by_forged_return
	mov	x15, x30
	ldr	x30, [x0]
	paciasp
	eor	x30, x30, 1 << 54
	retaa
LABEL leaps_end

LABEL escape
	ret	x15

	.balign	MAX_PAGE_SIZE
LABEL no_landing_pad
	b	escape
	.balign	MAX_PAGE_SIZE

	.section .note.GNU-stack, "", @progbits
