/* SPDX-License-Identifier: GPL-2.0 */
/* A function for each local entry point that the ELFv2 ABI can describe */
	.abiversion 2
	.text

	.irp	distance, 0, 1, 4, 8, 16, 32, 64
	.globl	entry_\distance
	.type	entry_\distance, @function
entry_\distance:
	.localentry entry_\distance, \distance
	.rept	16
	nop
	.endr
	blr
	.size	entry_\distance, . - entry_\distance
	.endr
