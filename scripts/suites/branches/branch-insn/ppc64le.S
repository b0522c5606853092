/* SPDX-License-Identifier: GPL-2.0 */
/* Forms that the C library may lack */
	.machine power10
	pld	3,8(4)
	paddi	3,4,0x12345678
	ba	0x100
	bla	0x100
	blrl
	btar
	btarl
	beqctr
	bdnzlr
	bcl	20,31,.+4
	crxor	20,20,20
