/* SPDX-License-Identifier: GPL-2.0 */
#define LINK		65
#define QUANTUM		4
#define FRAME		32
#define SLOT		16	/* of the return address, in the caller's frame */
#define CFA_BIAS	0
#define CALL(name)	bl name
#define CALL_POINTER	bctrl
#define JUMP_POINTER	bctr
#define POP		addi 1, 1, FRAME
#define WORK		li 3, 1
#define RETURN		blr
