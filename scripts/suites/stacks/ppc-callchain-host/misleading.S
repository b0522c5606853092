/* SPDX-License-Identifier: GPL-2.0 */
/* Breaks the ABI, by a call with no frame, so that walkcheck has something to find. */
	.text
	.type	no_frame, @function
no_frame:
	.cfi_startproc
	mflr	%r0
	std	%r0, 16(%r1)
	mtctr	%r12
	bctrl
	trap
	.cfi_endproc
	.size	no_frame, . - no_frame
