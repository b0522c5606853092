/* SPDX-License-Identifier: GPL-2.0 */
	.globl	own_restorer, frameless_handler, frameless_store, frameless_page
	.hidden	frameless_page

	.text
	.machine z10
own_restorer:
	svc	173			/* rt_sigreturn */

frameless_handler:
	lgrl	%r1,frameless_page
frameless_store:
	mvi	0(%r1),1
	br	%r14

	.data
	.balign	8
frameless_page:
	.quad	0

	.section .note.GNU-stack, "", @progbits
