/* SPDX-License-Identifier: GPL-2.0 */
/* Forms that the C library may lack */
	.machine z14
	bal	%r14,0(%r1)
	bas	%r14,0(%r1)
	balr	%r14,%r1
	balr	%r14,%r0
	basr	%r14,%r0
	bcr	15,%r0
	bc	15,0(%r1)
	bc	8,0(%r1)
	bic	15,0(%r1)
	bic	8,0(%r1)
	lg	%r15,0(%r1)
	bras	%r14,.
	brct	%r15,.
	larl	%r15,.
