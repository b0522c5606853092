/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Code that resembles what scancheck amends a table for. At each label wrong_*, the code
 * does not return with the caller's values. At each label right_*, it does. Never run.
 */
#define F0	16

	.text
	.machine z10

/* %r14 is loaded, but not from where it was saved. */
	.cfi_startproc
	stmg	%r14,%r15,112(%r15)
	.cfi_offset 14,-48
	.cfi_offset 15,-40
	aghi	%r15,-176
	.cfi_def_cfa_offset 336
	lg	%r14,160(%r15)
wrong_after_another_load:
	aghi	%r15,176
	br	%r14
	.cfi_endproc

/* %r15 is loaded, but not from where it was saved. */
	.cfi_startproc
	stmg	%r14,%r15,112(%r15)
	.cfi_offset 14,-48
	.cfi_offset 15,-40
	aghi	%r15,-176
	.cfi_def_cfa_offset 336
	lmg	%r14,%r15,160(%r15)
wrong_after_another_epilogue:
	br	%r14
	.cfi_endproc

/* %r11 is not reloaded, which is right only on the way that never changes it. */
	.cfi_startproc
	ldgr	%f0,%r11
	.cfi_register 11,F0
	cgije	%r2,0,right_with_r11_unchanged
	cgije	%r2,1,wrong_where_two_ways_meet
	lghi	%r11,0
wrong_where_two_ways_meet:
	br	%r14
right_with_r11_unchanged:
	br	%r14
	.cfi_endproc

/* A frame pointer equals the stack pointer until either moves. */
	.cfi_startproc
	stmg	%r11,%r15,88(%r15)
	.cfi_offset 11,-72
	.cfi_offset 14,-48
	.cfi_offset 15,-40
	aghi	%r15,-160
	.cfi_def_cfa_offset 320
	lgr	%r11,%r15
right_with_equal_registers:
	cgije	%r2,0,1f
	lgr	%r11,%r2
wrong_with_unequal_registers:
1:	lmg	%r11,%r15,248(%r11)
	br	%r14
	.cfi_endproc

/* The table has the frame's size wrong. */
	.cfi_startproc
	stmg	%r14,%r15,112(%r15)
	.cfi_offset 14,-48
	.cfi_offset 15,-40
	aghi	%r15,-320
	.cfi_def_cfa_offset 320
	basr	%r14,%r1
wrong_after_a_call:
	lmg	%r14,%r15,432(%r15)
	br	%r14
	.cfi_endproc

/* No table describes this. */
	.rept	20
	lghi	%r2,0
	.endr

	.cfi_startproc
	br	%r14
	.cfi_endproc

	.section .note.GNU-stack, "", @progbits
